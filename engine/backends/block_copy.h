#pragma once

// nvcc reads this header too, as C++17.

#include <cstdint>

namespace scatterscope {

/// A number for each axis of a block.
struct BlockAxes {
    std::int64_t plane;
    std::int64_t row;
    std::int64_t column;
};

/// A weight along an axis: min(first + slope · index, 1).
struct Ramp {
    double first = 1;
    double slope = 0;
};

/// As wide as its neighbours, so that a kernel's argument has no padding.
enum class Write : std::int64_t { Replace, Add };  // NOLINT(performance-enum-size)

/// target = gain · ramps · source, over a block of values. No two of them share a place in the target.
struct BlockCopy {
    BlockAxes counts;
    const void* source;  ///< Null stands for ones.
    BlockAxes source_strides;
    void* target;
    BlockAxes target_strides;
    double gain = 1;
    Write write = Write::Replace;
    Ramp down = {};
    Ramp across = {};
};

}  // namespace scatterscope
