#pragma once

#include <span>

#include "engine/render/colour_map.h"

namespace scatterscope {

/// The values that a picture shows. Their owner must outlive this.
struct Distribution {
    /// Of the planes that `image_picture` shows, in float32.
    static Distribution of_image(const Tensor& images, Index image);

    /// The finite ones, or an even sample of many.
    [[nodiscard]] std::vector<double> sample() const;

    /// Whether nearly all values lie in a sliver far below the highest, as the sky does among stars.
    [[nodiscard]] bool is_faint() const;

    std::span<const float> values;
    ValueRange range;
};

/// How a user wants the colours spread over some values.
struct Contrast {
    enum class Limits : std::uint8_t { Auto, Percentiles, Fixed };

    /// In the order of the enumerators.
    static constexpr std::array limit_names{"auto", "percentiles", "fixed"};

    /// Automatic limits are the values' range. `faint` makes an automatic stretch asinh, which brings the
    /// median up to a dark shade.
    [[nodiscard]] ColourScale scale(const Distribution& values, ColourMap map, bool faint) const;

    /// For an input. Automatic limits are 0 and 1 for a photograph, and ignore the darkest outliers of a
    /// faint image.
    [[nodiscard]] ColourScale levels(const Distribution& values) const;

    Limits limits = Limits::Auto;
    ValueRange percentiles{0.5, 99.5};
    ValueRange fixed{0, 1};
    Stretch stretch = Stretch::Auto;
    double gamma = 1;

    bool operator==(const Contrast&) const = default;
};

}  // namespace scatterscope
