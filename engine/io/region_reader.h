#pragma once

#include "engine/io/decoders/raster.h"
#include "engine/io/sound.h"

namespace scatterscope {

/// Reads a file's images a region at a time. Only `.npy`, TIFF and sound files need not fit in memory.
class RegionReader {
public:
    /// `options` must not ask for a mask. Refusals name the file.
    RegionReader(std::filesystem::path path, InputOptions options)
        : path_(std::move(path)), options_(std::move(options)) {
        // Filling holes with a plane's mean needs the whole plane.
        const Format* const format =
            options_.non_finite != NonFinite::Mean && path_ == file_of(path_) ? format_of(path_) : nullptr;
        const bool pages_stay = !options_.names_depth();
        const bool fills_first = options_.fills_holes() && options_.sample_rate > 0;
        if (format != nullptr && (format->name == "npy" || (format->name == "tiff" && pages_stay) ||
                                  (format->name == "sound" && !fills_first))) {
            options_.region = {{0, 1}, {0, 1}, {0, 1}};
            modified_ = last_write_time(path_);
            sound_ = format->name == "sound"
                         ? naming_file(path_, [&] { return sound_library().open(path_, options_); })
                         : nullptr;
        }
        first_ = read_next();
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
        whole.set_sample_rate(first_.sample_rate);
        first_.voxels.place_on(whole);
        return whole;
    }

    /// The whole file, or only its first samples if it is a signal of more than `most_samples` in all its
    /// channels.
    static Image open(const std::filesystem::path& path, const InputOptions& options, Index most_samples) {
        auto reader = std::make_shared<RegionReader>(path, options);
        if (!reader->options_.region) {
            return std::move(reader->first_);
        }
        if (!reader->first_.is_signal() || reader->shape_[1] * reader->shape_[2] <= most_samples) {
            reader->options_.region.reset();
            return reader->read_next();
        }
        Image start = reader->read_next();
        start.whole = reader->shape_;
        start.unread = std::move(reader);
        return start;
    }

    Tensor read(const Region& region) {
        if (!options_.region) {
            return copy_of_region(first_.values, region);
        }
        options_.region = region;
        Image image = read_next();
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
    Image read_next() {
        if (!sound_) {
            return read_image(path_, options_);
        }
        return naming_file(path_, [&] {
            Image image =
                sound_->read(options_.region ? std::optional(options_.region->columns) : std::nullopt);
            finish_reading(image, path_, options_);
            return image;
        });
    }

    std::unique_ptr<SoundReader> sound_;
    std::filesystem::path path_;
    InputOptions options_;
    Image first_;  ///< The whole file, or its first pixel and the tally of the regions since.
    Shape shape_;
    std::filesystem::file_time_type modified_;
};

}  // namespace scatterscope
