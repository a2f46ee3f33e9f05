#include "engine/core/shape.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/core/errors.h"

namespace scatterscope {

Index element_count(const Shape& shape) {
    constexpr Index most = power_of_two(56);
    Index count = 1;
    for (const Index length : shape) {
        if (length > 0 && count > most / length) {
            throw Refusal(fmt::format("an array of {} is larger than any memory", format_shape(shape)));
        }
        count *= length;
    }
    return count;
}

Index leading_count(const Shape& shape, Index block_axes) {
    return element_count(Shape(shape.begin(), shape.end() - block_axes));
}

std::string format_shape(const Shape& shape, std::string_view separator) {
    return fmt::to_string(fmt::join(shape, separator));
}

}  // namespace scatterscope
