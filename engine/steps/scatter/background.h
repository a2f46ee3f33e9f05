#pragma once

// Wavelets do not respond to a constant, but an FFT's rounding grows with it. So every back end scatters a
// plane less its background, and gives that back to order 0. nvcc reads this too.

#include "engine/core/host_device.h"
#include "engine/core/shape.h"

namespace scatterscope {

/// A typical value of a plane whose values lie `stride` apart: the median of the medians of nine. Unlike a
/// mean, it takes no pass over the plane, ignores stars, and leaves a constant exactly zero.
template <class T>
SCATTERSCOPE_ANYWHERE T background_of(const T* values, Index count, Index stride = 1) {
    const auto median = [](T a, T b, T c) {
        const T low = a < b ? a : b;
        const T high = a < b ? b : a;
        const T capped = c < high ? c : high;
        return capped < low ? low : capped;
    };
    // Steps of the golden ratio fall in with no row or column.
    const auto sample = [&](Index number) {
        return values[count * (number * 40'503 % 65'536) / 65'536 * stride];
    };
    const auto of_three = [&](Index first) {
        return median(sample(first), sample(first + 1), sample(first + 2));
    };
    const T found = median(of_three(1), of_three(4), of_three(7));
    // Subtracting a larger one could overflow.
    constexpr T largest = 1e30F;
    return -largest < found && found < largest ? found : 0;
}

}  // namespace scatterscope
