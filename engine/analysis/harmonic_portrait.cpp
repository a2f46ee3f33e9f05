#include "engine/analysis/harmonic_portrait.h"

#include <numbers>

namespace scatterscope {
namespace {

constexpr double most_portrait_steps = 24;

/// In widths of its Gaussian. It peaks at √ℓ.
double harmonic_reach(const HarmonicFilter& filter) {
    return std::sqrt(filter.degree) + 2.8;
}

HarmonicPortrait sampled(const HarmonicFilter& filter, Index steps, double spacing, std::string_view unit) {
    const Index side = 2 * steps + 1;
    const Placement placement{-spacing * static_cast<double>(steps), spacing};
    HarmonicPortrait portrait{Tensor({1, 1, side, side, side}), {1, 1, side, side, side}};
    std::ranges::fill(std::span(portrait.signature.axes).last(3),
                      Axis{Axis::Role::Space, side, placement, unit});
    const auto place = [&](Index count) { return spacing * static_cast<double>(count % side - steps); };
    for (Index at = 0; float& value : portrait.values.values<float>()) {
        value = static_cast<float>(filter.gain(place(at / side / side), place(at / side), place(at)));
        ++at;
    }
    return portrait;
}

}  // namespace

/// A Gaussian times a harmonic polynomial keeps its form under the Fourier transform.
HarmonicPortrait HarmonicPortrait::in_space(const HarmonicFilter& filter) {
    const double radius = harmonic_reach(filter) * filter.width;
    const double spacing = std::ceil(radius / most_portrait_steps);
    HarmonicFilter transformed = filter;
    transformed.width = 1 / filter.width;
    transformed.factor /= std::pow(std::sqrt(2 * std::numbers::pi) * filter.width, 3);
    return sampled(transformed, std::lround(std::ceil(radius / spacing)), spacing, "voxels");
}

HarmonicPortrait HarmonicPortrait::in_frequency(const HarmonicFilter& filter) {
    const double radius = std::min(harmonic_reach(filter) / filter.width, std::numbers::pi);
    return sampled(filter, std::lround(most_portrait_steps), radius / most_portrait_steps, "rad");
}

}  // namespace scatterscope
