#pragma once

#include <complex>

#include "engine/backends/cpu/scatter/kernels.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {

/// Some rows of a spectrum in strips, with a wavelet's gain for each of their lanes.
struct Support {
    std::span<const Index> rows;  ///< In reals from the spectrum's start.
    const Real* gains;
    bool squared;  ///< Whether the weight is the gain's square.
};

struct CovarianceKernels {
    /// Σ first · conj(second) · weight
    std::complex<Real> (*product)(const Real* first, const Real* second, const Support& support);

    /// Adds factor · weight · source to the target.
    void (*add_weighted)(std::complex<Real> factor, const Real* source, const Support& support, Real* target);

    /// Puts a strip's rows in order, with a factor for their real parts and another for the imaginary ones.
    void (*order_rows)(const Real* strip, Rows rows, Real re, Real im, Real* target);
};

/// For the instruction set that is active now.
CovarianceKernels covariance_kernels();

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
