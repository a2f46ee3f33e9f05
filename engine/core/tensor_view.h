#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <string_view>
#include <type_traits>

#include "engine/core/errors.h"
#include "engine/core/shape.h"
#include "engine/core/text.h"

namespace scatterscope {

/// `Int64` is for indices only; nothing is computed in it.
enum class DType : std::uint8_t { Float32, Float64, Int64 };

inline std::string_view dtype_name(DType dtype) {
    return std::array{"float32", "float64", "int64"}.at(static_cast<std::size_t>(dtype));
}

inline Index dtype_bytes(DType dtype) {
    return dtype == DType::Float32 ? 4 : 8;
}

template <class T>
constexpr DType dtype_of() {
    if constexpr (std::is_same_v<T, Index>) {
        return DType::Int64;
    } else {
        return std::is_same_v<T, float> ? DType::Float32 : DType::Float64;
    }
}

/// Calls `function` with a value of the floating-point type that `dtype` stands for.
template <class Function>
decltype(auto) with_type(DType dtype, Function function) {
    if (dtype == DType::Float32) {
        return function(float{});
    }
    return function(double{});
}

/// The order of axes in memory. A shape always lists the channels second.
enum class Layout : std::uint8_t { ChannelsFirst, ChannelsLast };

/// In the order of the enumerators.
inline constexpr std::array layout_names{"nchw", "nhwc"};

/// Refuses an unknown name.
inline Layout parse_layout(std::string_view name) {
    if (const auto layout = value_named<Layout>(name, layout_names)) {
        return *layout;
    }
    throw Refusal("layout must be nchw or nhwc, not '" + std::string(name) + "'");
}

/// In elements.
inline Shape dense_strides(const Shape& shape, Layout layout) {
    const bool channels_last = layout == Layout::ChannelsLast;
    Shape strides(shape.size(), 1);
    Index stride = channels_last ? shape.at(1) : 1;
    for (Index axis = std::ssize(shape) - 1; axis >= 0; --axis) {
        if (!channels_last || axis != 1) {
            strides[axis] = stride;
            stride *= shape[axis];
        }
    }
    return strides;
}

/// Someone else's values, read in place. The values, the shape and the strides must all outlive it.
struct TensorView {
    const void* start;  ///< The element whose indices are all zero.
    DType dtype;
    std::span<const Index> shape;
    std::span<const Index> strides;  ///< In elements; they may be zero or negative.

    /// Whether each element lies where `other_strides` would put it.
    [[nodiscard]] bool is_arranged_as(std::span<const Index> other_strides) const {
        for (std::size_t axis = 0; axis < shape.size(); ++axis) {
            if (shape[axis] > 1 && strides[axis] != other_strides[axis]) {
                return false;
            }
        }
        return true;
    }

    template <class T>
    [[nodiscard]] const T* data() const {
        if (dtype != dtype_of<T>()) {
            throw std::logic_error("a tensor was read as the wrong type");
        }
        return static_cast<const T*>(start);
    }
};

}  // namespace scatterscope
