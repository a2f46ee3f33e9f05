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

/// The percentiles of a distribution, from one sample that is taken when it is first needed.
class Ranking {
public:
    explicit Ranking(const Distribution& values) : range(values.range), values_(values) {}

    /// From 0 to 100. The two ends are those of `range`, and cost nothing.
    double percentile(double percent) {
        const bool between_ends = percent > 0 && percent < 100;
        if (between_ends && finite_.empty()) {
            finite_ = values_.sample();
        }
        if (!between_ends || finite_.empty()) {
            return percent < 50 ? range.low : range.high;
        }
        const auto ranked =
            finite_.begin() + std::lround(percent / 100 * static_cast<double>(finite_.size() - 1));
        std::ranges::nth_element(finite_, ranked);
        return *ranked;
    }

    bool is_faint() {
        // An impulse or a mask is flat nearly everywhere, and has nothing to bring out.
        const double floor = percentile(5);
        const double bulk = percentile(95) - floor;
        return bulk > 0 && bulk < 0.05 * (range.high - floor);
    }

    ValueRange range;

private:
    const Distribution& values_;
    std::vector<double> finite_;
};

ColourScale scale_of(const Contrast& wanted, Ranking& values, ColourMap map, bool faint) {
    using Limits = Contrast::Limits;
    ColourScale scale{wanted.limits == Limits::Fixed ? wanted.fixed : values.range, map, wanted.stretch,
                      wanted.gamma};
    if (wanted.limits == Limits::Percentiles) {
        const ValueRange between{values.percentile(wanted.percentiles.low),
                                 values.percentile(wanted.percentiles.high)};
        scale.range = between.low < between.high ? between : values.range;
    }
    if (wanted.stretch == Stretch::Auto) {
        scale.stretch = faint ? Stretch::Asinh : Stretch::Linear;
    }
    if (scale.stretch == Stretch::Asinh) {
        // A median at or below the lower limit says nothing of what lies above it.
        const double median = scale.range.fraction(values.percentile(50));
        scale.softening = median > 0 ? softening_for(median) : 0.01;
    }
    return scale;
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

bool Distribution::is_faint() const {
    return Ranking(*this).is_faint();
}

ColourScale Contrast::scale(const Distribution& values, ColourMap map, bool faint) const {
    Ranking ranking(values);
    return scale_of(*this, ranking, map, faint);
}

ColourScale Contrast::levels(const Distribution& values) const {
    Ranking shown(values);
    const bool faint = shown.is_faint();
    if (limits == Limits::Auto && faint) {
        shown.range.low = shown.percentile(0.5);
    } else if (limits == Limits::Auto) {
        shown.range = display_range(values.range);
    }
    return scale_of(*this, shown, ColourMap::Grey, faint);
}

}  // namespace scatterscope
