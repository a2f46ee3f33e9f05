#include "engine/render/contrast.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace scatterscope {
namespace {

/// The softening at which asinh takes the share `median` of the range to a fifth of the colours.
double softening_for(double median) {
    constexpr double wanted = 0.2;
    ValueRange exponents{-7, -1};
    for (int halving = 0; halving < 16; ++halving) {
        const double middle = std::midpoint(exponents.low, exponents.high);
        const ColourScale trial{
            .range = {0, 1}, .stretch = Stretch::Asinh, .softening = std::pow(10, middle)};
        (trial.fraction(median) > wanted ? exponents.low : exponents.high) = middle;
    }
    return std::pow(10, exponents.high);
}

}  // namespace

Distribution Distribution::of_image(const Tensor& images, Index image) {
    const Index first = image * (images.plane_count() / images.shape()[0]);
    const Index size = images.rows() * images.columns();
    return {images.values<float>().subspan(first * size, shown_planes(images) * size),
            plane_range(images, first, shown_planes(images))};
}

std::vector<double> Distribution::sample() const {
    constexpr Index most = 32'768;
    const Index count = std::ssize(values);
    std::vector<double> finite;
    finite.reserve(std::min(count, most));
    for (Index taken = 0; taken < std::min(count, most); ++taken) {
        // Steps of the golden ratio fall in with no pattern of rows or columns.
        const double turns = static_cast<double>(taken) * std::numbers::phi;
        const Index at = count > most
                             ? static_cast<Index>((turns - std::floor(turns)) * static_cast<double>(count))
                             : taken;
        if (std::isfinite(values[at])) {
            finite.push_back(values[at]);
        }
    }
    return finite;
}

double Distribution::percentile(double percent) const {
    std::vector<double> finite = percent > 0 && percent < 100 ? sample() : std::vector<double>();
    if (finite.empty()) {
        return percent < 50 ? range.low : range.high;
    }
    const auto ranked = finite.begin() + std::lround(percent / 100 * static_cast<double>(finite.size() - 1));
    std::ranges::nth_element(finite, ranked);
    return *ranked;
}

bool Distribution::is_faint() const {
    // An impulse or a mask is flat nearly everywhere, and has nothing to bring out.
    const double floor = percentile(5);
    const double bulk = percentile(95) - floor;
    return bulk > 0 && bulk < 0.05 * (range.high - floor);
}

ColourScale Contrast::scale(const Distribution& values, ColourMap map, bool faint) const {
    ColourScale scale{limits == Limits::Fixed ? fixed : values.range, map, stretch, gamma};
    if (limits == Limits::Percentiles) {
        const ValueRange between{values.percentile(percentiles.low), values.percentile(percentiles.high)};
        scale.range = between.low < between.high ? between : values.range;
    }
    if (stretch == Stretch::Auto) {
        scale.stretch = faint ? Stretch::Asinh : Stretch::Linear;
    }
    if (scale.stretch == Stretch::Asinh) {
        // A median at or below the lower limit says nothing of what lies above it.
        const double median = scale.range.fraction(values.percentile(50));
        scale.softening = median > 0 ? softening_for(median) : 0.01;
    }
    return scale;
}

ColourScale Contrast::levels(const Distribution& values) const {
    const bool faint = values.is_faint();
    Distribution shown = values;
    if (limits == Limits::Auto && faint) {
        shown.range.low = values.percentile(0.5);
    } else if (const double span = values.range.high - values.range.low;
               limits == Limits::Auto && (span == 0 || span > 0.25)) {
        shown.range = display_range(values.range);
    }
    return scale(shown, ColourMap::Grey, faint);
}

}  // namespace scatterscope
