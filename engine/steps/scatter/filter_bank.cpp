#include "engine/steps/scatter/filter_bank.h"

namespace scatterscope {
namespace {

using std::numbers::pi;

/// θ of orientation l, in steps of π / `orientations`. Kymatio counts it down, through zero.
Index angle_steps(Index l, Index orientations) {
    return (orientations - 2) / 2 - l;
}

}  // namespace

Wavelet FilterBank::wavelet(Index number) const {
    const Index l = number % orientations;
    const Index steps = wrap(angle_steps(l, orientations), orientations);
    return {number / orientations, l, 180.0 * static_cast<double>(steps) / static_cast<double>(orientations)};
}

Gabor FilterBank::gabor(Index j, Index l) const {
    // Unlike a wavelet's degrees, this angle is not wrapped: a half turn would mirror the spectrum.
    const Index steps = angle_steps(l, orientations);
    const auto count = static_cast<double>(orientations);
    const auto dilation = static_cast<double>(power_of_two(j));
    return {.sigma = sigma * dilation,
            .theta = static_cast<double>(steps) * pi / count,
            .xi = xi * pi / dilation,
            .slant = slant};
}

Gabor FilterBank::low_pass() const {
    return {.sigma = 0.8 * static_cast<double>(power_of_two(scales - 1))};
}

}  // namespace scatterscope
