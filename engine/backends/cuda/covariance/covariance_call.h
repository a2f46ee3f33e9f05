#pragma once

#include "engine/backends/cuda/scatter/plane_calls.h"
#include "engine/steps/covariance/moments.h"

namespace scatterscope::cuda {

/// What all the stages of a covariance see.
struct CovarianceArrays {
    /// A long sum is shared by this many threads, whose parts are then added in order.
    static constexpr Index slices = 64;

    MomentTables tables;
    Index count;  ///< Of planes.
    Index points;
    Index columns;
    const float* gains;       ///< [wavelet][point]
    const float* edge_gains;  ///< Null for a periodic border.

    const float* input;
    float* input_gradient;
    Interleaving input_planes;
    float* entries;  ///< In a backward pass, their gradients.
    Interleaving entry_planes;

    // A signal is divided by the number of points before its FFT.
    Complex* spectrum;      ///< [plane][point]
    Complex* jumps;         ///< [plane][point]: those at the edges, and in the end their gradient.
    Complex* convolved;     ///< [plane][wavelet][point]
    Complex* moduli;        ///< Forward, this is the same array.
    double* pixel_sums;     ///< [plane][slice][2]
    Complex* product_sums;  ///< [plane][product][slice]
    double* moments;        ///< [plane][moment]

    float* moment_gradients;
    Complex* spectrum_gradient;
    Complex* modulus_gradients;
};

/// One stage of the reference's method, between cuFFT's transforms.
struct CovarianceCall {
    enum class Stage : int {  // NOLINT(performance-enum-size): a byte would only add padding.
        SumPixels,
        MeasureSpread,
        Standardise,
        AddJumps,
        Filter,
        Modulus,
        SumProducts,
        GatherMoments,
        WriteEntries,
        MomentGradients,
        SpectrumGradients,
        MultiplyByPhase,
        Unfilter,
        WriteGradient
    };

    Stage stage;
    CovarianceArrays arrays;
    Index items = 0;  ///< Of one plane. The launch fills it in.
};

}  // namespace scatterscope::cuda
