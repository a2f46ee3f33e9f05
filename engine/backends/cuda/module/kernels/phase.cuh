#pragma once

#include "engine/backends/cuda/module/kernels/planes.cuh"

namespace scatterscope::cuda {

/// z/|z| times `gradient`, or zero where z is.
__device__ __forceinline__ Complex along(Complex z, float gradient) {
    const float modulus = hypotf(z.re, z.im);
    return modulus > 0 ? Complex{z.re / modulus * gradient, z.im / modulus * gradient} : Complex{0, 0};
}

/// Takes one sample's gradient from its average, and from its children, back through the modulus.
__device__ __forceinline__ void finish_gradient(const PhaseCall& call, Index item, float from_average) {
    const float gradient = from_average + (call.children != nullptr ? call.children[item].re : 0);
    if (call.signals == nullptr) {
        call.padded[item] = gradient;
    } else {
        call.signals[item] = along(call.signals[item], gradient);
    }
}

}  // namespace scatterscope::cuda
