#pragma once

#include "engine/io/input.h"

namespace scatterscope {

/// Reads a file's images a region at a time. Only `.npy` and TIFF files need not fit in memory.
class RegionReader {
public:
    /// `options` must not ask for a mask. Refusals name the file.
    RegionReader(std::filesystem::path path, InputOptions options);

    [[nodiscard]] const Shape& shape() const { return shape_; }
    [[nodiscard]] double held_bytes() const { return static_cast<double>(first_.values.bytes().size()); }

    /// Of the whole file, as far as it has been read.
    [[nodiscard]] Signature signature() const;

    Tensor read(const Region& region);

    /// Once all has been read: refuses a file whose values were all too small for their type.
    void finish();

private:
    std::filesystem::path path_;
    InputOptions options_;
    Image first_;  ///< The whole file, or its first pixel and the tally of the regions since.
    Shape shape_;
    std::filesystem::file_time_type modified_;
};

}  // namespace scatterscope
