#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace scatterscope {

using Index = std::int64_t;
using Shape = std::vector<Index>;

/// Refuses a shape whose size in bytes would overflow.
Index element_count(const Shape& shape);

/// The number of blocks made of the last `block_axes` axes.
Index leading_count(const Shape& shape, Index block_axes);

/// As in "3x224x224".
std::string format_shape(const Shape& shape, std::string_view separator = "x");

constexpr Index ceil_div(Index value, Index divisor) {
    return (value + divisor - 1) / divisor;
}

constexpr Index round_up(Index value, Index multiple) {
    return ceil_div(value, multiple) * multiple;
}

/// `value` modulo `period`, never negative.
constexpr Index wrap(Index value, Index period) {
    const Index rest = value % period;
    return rest < 0 ? rest + period : rest;
}

constexpr Index floor_div(Index value, Index divisor) {
    return (value - wrap(value, divisor)) / divisor;
}

constexpr Index power_of_two(Index exponent) {
    return Index{1} << exponent;
}

}  // namespace scatterscope
