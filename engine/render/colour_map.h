#pragma once

#include <algorithm>
#include <complex>
#include <optional>

#include "engine/core/picture.h"
#include "engine/core/tensor.h"

namespace scatterscope {

/// `Signed` is blue below the middle and red above it.
enum class ColourMap : std::uint8_t { Viridis, Magma, Cividis, Grey, Signed };

/// Those that a user can choose, in the order of the enumerators.
inline constexpr std::array colour_map_names{"viridis", "magma", "cividis", "grey"};

/// From 0 to 1. NaN is grey.
Rgb colour_at(ColourMap map, double fraction);

struct ValueRange {
    double low = 0;
    double high = 0;

    /// Where `value` lies, from 0 to 1. A flat range puts everything at 0.
    [[nodiscard]] double fraction(double value) const {
        return (value - low) / (high > low ? high - low : 1);
    }
    [[nodiscard]] ValueRange joined(const ValueRange& other) const {
        return {std::min(low, other.low), std::max(high, other.high)};
    }

    bool operator==(const ValueRange&) const = default;
};

/// How values become colours.
struct ColourScale {
    ValueRange range;
    ColourMap map = ColourMap::Viridis;
    bool log = false;

    /// The values of the first colour and the last. A log scale that reaches zero shows four decades.
    [[nodiscard]] ValueRange ends() const;
    [[nodiscard]] double fraction(double value) const;
    [[nodiscard]] Rgb colour(double value) const { return colour_at(map, fraction(value)); }
};

/// Hue for the phase, and strength for the magnitude, which is at most 1.
Rgb complex_colour(std::complex<double> value);

/// Of the finite values of `count` planes.
ValueRange plane_range(const Tensor& tensor, Index plane, Index count = 1);

/// One plane, colour-mapped over its own range.
Picture map_picture(const Tensor& tensor, Index plane);

/// Of every `step`th row and column.
Picture map_picture(const Tensor& tensor, Index plane, const ColourScale& scale, Index step = 1);

/// From black to white: 0 to 1 for values that lie within that, and otherwise their own range.
inline ValueRange display_range(const ValueRange& values) {
    return values.low >= 0 && values.high <= 1 ? ValueRange{0, 1} : values;
}

/// One image of a [B,C,H,W] batch: in colour if it has three channels, else its first channel in grey. By
/// default it spans its own `display_range`.
Picture image_picture(const Tensor& images, Index image, const std::optional<ValueRange>& shown = {});

}  // namespace scatterscope
