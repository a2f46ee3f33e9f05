#pragma once

#include <complex>

#include "engine/backends/cpu/scatter/kernels.h"

namespace scatterscope::cpu {

/// Some rows of a spectrum in strips, with a wavelet's gain for each of their lanes.
struct Support {
    std::span<const Index> rows;  ///< In floats from the spectrum's start.
    const float* gains;
    bool squared;  ///< Whether the weight is the gain's square.
};

struct CovarianceKernels {
    /// Σ first · conj(second) · weight
    std::complex<float> (*product)(const float* first, const float* second, const Support& support);

    /// Adds factor · weight · source to the target.
    void (*add_weighted)(std::complex<float> factor, const float* source, const Support& support,
                         float* target);

    /// Puts a strip's rows in order, with a factor for their real parts and another for the imaginary ones.
    void (*order_rows)(const float* strip, Rows rows, float re, float im, float* target);
};

/// For the instruction set that is active now.
CovarianceKernels covariance_kernels();

}  // namespace scatterscope::cpu
