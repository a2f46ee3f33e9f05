#pragma once

// A missing pixel is NaN. Holes are filled smoothly, and a global average then keeps away from them, since
// means over filled holes are badly biased.

#include "engine/core/tensor.h"
#include "engine/steps/scatter/geometry.h"

namespace scatterscope {

bool has_missing(const Tensor& images);

/// 1 where a pixel is missing, and 0 elsewhere.
Tensor missing_pixels(const Tensor& images);

struct HoleFilling {
    /// The images, with each hole filled from its surroundings, coarse to fine.
    [[nodiscard]] Tensor filled(const Tensor& images, const Job& job) const;

    /// The gradient of the images, from that of the filled ones. It is zero in the holes.
    [[nodiscard]] Tensor adjoint(const Tensor& images, const Tensor& gradient, const Job& job) const;

    /// Beyond the arrays.
    [[nodiscard]] double workspace_bytes(const Tensor& images) const;

    bool periodic;
    int threads;
};

/// Filled [B,C,H,W] images as `masked_scatter_step` takes them. `missing` may hold fractions, after a resize.
Tensor with_usable_flags(const Tensor& filled, const Tensor& missing, const ScatterGeometry& geometry,
                         int threads, const Job& job);

/// The first plane of each pair of such an array.
Tensor without_flags(const Tensor& flagged);

}  // namespace scatterscope
