#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "engine/io/decoders/raster.h"

namespace scatterscope {

/// Of numbers that a file stores one after another, with no coding.
struct SampleType {
    char kind = 'f';  ///< NumPy's letter: b, i, u or f.
    Index bytes = 4;
    bool big_endian = false;

    /// What they are divided by, where the file declares no rescale.
    [[nodiscard]] double white() const { return kind == 'u' ? std::pow(256, bytes) - 1 : 1; }

    /// As `Image` has it.
    [[nodiscard]] std::string storage() const;

    /// As in "NumPy, 16-bit signed".
    [[nodiscard]] std::string description(std::string_view format) const;

    /// Fills `values` with the stored numbers.
    void convert(const std::byte* source, std::span<double> values) const;
};

/// The pages that follow a header: by columns first, then by rows, pages and channels.
struct PlainPages {
    /// `read` fills what it is given, unless the file ends, and returns the count. Refuses a file of another
    /// length than this.
    Image decode(const std::function<Index(std::span<char>)>& read, const InputOptions& options) const;

    std::string_view format;
    Raster::Size size;
    SampleType type;
    std::optional<Rescale> rescale;
    Index gap_bytes = 0;  ///< Before the first sample.
};

}  // namespace scatterscope
