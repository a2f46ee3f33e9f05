#pragma once

#include <array>

#include "engine/core/tensor.h"

namespace scatterscope {

/// Of a volume's depth, rows and columns, the two that are the rows and the columns of a slice through
/// `axis`.
constexpr std::array<Index, 2> axes_of_slice(Index axis) {
    return {axis == 0 ? 1 : 0, axis == 2 ? 1 : 2};
}

/// As [1,1,H,W], from float32 volumes. `number` counts through their batch and their channels.
inline Tensor slice_of(const Tensor& volumes, Index number, Index axis, Index position) {
    const auto [down, across] = axes_of_slice(axis);
    const Shape& strides = volumes.strides();
    return copy_of({&volumes.values<float>()[number * strides[1] + position * strides[2 + axis]],
                    volumes.dtype(), Shape{1, 1, volumes.shape()[2 + down], volumes.shape()[2 + across]},
                    Shape{0, 0, strides[2 + down], strides[2 + across]}});
}

}  // namespace scatterscope
