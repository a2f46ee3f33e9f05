#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "engine/core/shape.h"

namespace scatterscope::cpu {

/// The planes that a worker has in hand. The arrays of the other pass are null.
struct Planes {
    Index count = 0;
    const float* input = nullptr;
    float* maps = nullptr;
    const float* map_gradients = nullptr;
    float* input_gradient = nullptr;
    const float* flags = nullptr;  ///< Of a masked average.

    /// Where the first order adds up the gradient of the input's spectrum. Workers that share the planes
    /// share it.
    float* root_sums = nullptr;
};

/// A power of two near the largest magnitude. Dividing by it is exact, and keeps squares and sums from
/// overflowing or vanishing, whatever the data's units.
inline float magnitude_of(const float* values, Index count) {
    constexpr std::int32_t exponent_bits = 0x7F800000;
    std::int32_t largest = 0;
    for (Index at = 0; at < count; ++at) {
        largest = std::max(largest, std::bit_cast<std::int32_t>(values[at]) & exponent_bits);
    }
    return std::clamp(std::bit_cast<float>(largest), 0x1p-126F, 0x1p126F);
}

}  // namespace scatterscope::cpu
