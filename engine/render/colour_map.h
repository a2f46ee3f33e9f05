#pragma once

#include <algorithm>
#include <complex>
#include <vector>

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

/// `Auto` is a wish, which a `Contrast` settles. A `ColourScale` takes it as linear.
enum class Stretch : std::uint8_t { Auto, Linear, Log, Asinh };

/// In the order of the enumerators.
inline constexpr std::array stretch_names{"auto", "linear", "log", "asinh"};

/// How values become colours.
struct ColourScale {
    ValueRange range;
    ColourMap map = ColourMap::Viridis;
    Stretch stretch = Stretch::Linear;
    double gamma = 1;        ///< The power of the stretched fraction.
    double softening = 0.1;  ///< The share of the range over which asinh is nearly linear.

    /// The values of the first colour and the last. A log scale that reaches zero shows four decades.
    [[nodiscard]] ValueRange ends() const;

    [[nodiscard]] double fraction(double value) const;
    [[nodiscard]] double value_at(double fraction) const;
    [[nodiscard]] Rgb colour(double value) const { return colour_at(map, fraction(value)); }

    /// A range with nothing above zero has no logarithm.
    [[nodiscard]] bool is_log() const { return stretch == Stretch::Log && range.high > 0; }

    bool operator==(const ColourScale&) const = default;
};

/// Hue for the phase, and strength for the magnitude, which is at most 1.
Rgb complex_colour(std::complex<double> value);

/// Of the finite values of `count` planes.
ValueRange plane_range(const Tensor& tensor, Index plane, Index count = 1);

/// One plane, colour-mapped over its own range.
Picture map_picture(const Tensor& tensor, Index plane);

/// Of every `step`th row and column.
Picture map_picture(const Tensor& tensor, Index plane, const ColourScale& scale, Index step = 1);

/// One plane in 16 bits, with `range` from black to white. NaN is black.
std::vector<std::uint16_t> grey_levels(const Tensor& tensor, Index plane, const ValueRange& range);

/// From black to white: 0 to 1 for a picture that covers a good part of that, and otherwise its own range.
inline ValueRange display_range(const ValueRange& values) {
    const double span = values.high - values.low;
    return values.low >= 0 && values.high <= 1 && (span == 0 || span > 0.25) ? ValueRange{0, 1} : values;
}

/// The planes of an image that its picture shows: three in colour, or else the first in grey.
inline Index shown_planes(const Tensor& images) {
    return images.plane_count() / images.shape()[0] == 3 ? 3 : 1;
}

/// Every `step`th row and column of one image of a [B,C,H,W] batch. `levels` runs from black to white.
Picture image_picture(const Tensor& images, Index image, const ColourScale& levels, Index step = 1);

}  // namespace scatterscope
