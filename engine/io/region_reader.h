#pragma once

#include "engine/io/decoders/raster.h"
#include "engine/io/input.h"

namespace scatterscope {

/// Reads a file's images a region at a time. Only `.npy` and TIFF files need not fit in memory.
class RegionReader {
public:
    /// `options` must not ask for a mask. Refusals name the file.
    RegionReader(std::filesystem::path path, InputOptions options)
        : path_(std::move(path)), options_(std::move(options)) {
        // Filling holes with a plane's mean needs the whole plane.
        if (const Format* const format = format_of(path_);
            format != nullptr && (format->name == "npy" || format->name == "tiff") &&
            options_.non_finite != NonFinite::Mean) {
            options_.region = {{0, 1}, {0, 1}, {0, 1}};
            modified_ = last_write_time(path_);
        }
        first_ = read_image(path_, options_);
        shape_ = options_.region ? first_.whole : first_.values.shape();
        options_.known_channels = options_.region ? first_.whole[1] : 0;
        shape_[1] = first_.values.shape()[1];
    }

    [[nodiscard]] const Shape& shape() const { return shape_; }
    [[nodiscard]] double held_bytes() const { return static_cast<double>(first_.values.bytes().size()); }

    /// Of the whole file, as far as it has been read.
    [[nodiscard]] Signature signature() const {
        Signature whole = first_.signature();
        whole.axes = Signature(shape_).axes;
        return whole;
    }

    Tensor read(const Region& region) {
        if (!options_.region) {
            return copy_of_region(first_.values, region);
        }
        options_.region = region;
        Image image = read_image(path_, options_);
        if (image.whole != first_.whole || last_write_time(path_) != modified_) {
            naming_file(path_, [] { throw Refusal("it changed while it was being read"); });
        }
        first_.filled += image.filled;
        first_.largest = std::max(first_.largest, image.largest);
        return std::move(image.values);
    }

    /// Once all has been read: refuses a file whose values were all too small for their type.
    void finish() {
        Magnitude magnitude;
        magnitude.include(first_.largest);
        naming_file(path_, [&] { magnitude.require_fits({.dtype = options_.dtype}); });
        first_.values = {};
    }

private:
    std::filesystem::path path_;
    InputOptions options_;
    Image first_;  ///< The whole file, or its first pixel and the tally of the regions since.
    Shape shape_;
    std::filesystem::file_time_type modified_;
};

}  // namespace scatterscope
