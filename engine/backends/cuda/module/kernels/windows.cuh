#pragma once

// The rules that every kernel of pooling and resizing follows.

#include <cmath>

#include "engine/backends/cuda/module/kernels/grid.cuh"

namespace scatterscope::cuda {

/// A sample whose weight is zero adds nothing, even if it is infinite.
__device__ __forceinline__ float weighted(float value, float weight) {
    return (weight == 0 ? 0 : value) * weight;
}

/// Of equal values the first is the maximum, and the last NaN is above all.
__device__ __forceinline__ bool displaces(float later, float earlier) {
    return later > earlier || isnan(later);
}

}  // namespace scatterscope::cuda
