#pragma once

#include <algorithm>
#include <bit>
#include <limits>

#include "engine/backends/cpu/precision.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {

/// The planes that a worker has in hand. The arrays of the other pass are null.
struct Planes {
    Index count = 0;
    const Real* input = nullptr;
    Real* maps = nullptr;
    const Real* map_gradients = nullptr;
    Real* input_gradient = nullptr;
    const Real* flags = nullptr;  ///< Of a masked average.

    /// Where the first order adds up the gradient of the input's spectrum. Workers that share the planes
    /// share it.
    Real* root_sums = nullptr;
};

/// A power of two near the largest magnitude. Dividing by it is exact, and keeps squares and sums from
/// overflowing or vanishing, whatever the data's units.
inline Real magnitude_of(const Real* values, Index count) {
    using Limits = std::numeric_limits<Real>;
    constexpr auto exponent_bits = std::bit_cast<Integer>(Limits::infinity());
    Integer largest = 0;
    for (Index at = 0; at < count; ++at) {
        largest = std::max(largest, std::bit_cast<Integer>(values[at]) & exponent_bits);
    }
    return std::clamp(std::bit_cast<Real>(largest), Limits::min(), 1 / Limits::min());
}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
