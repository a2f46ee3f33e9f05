#pragma once

#include "engine/backends/cpu/scatter/kernels.h"
#include "engine/backends/cpu/signal/kernels.h"
#include "engine/steps/signal/signal_geometry.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {

/// The filters and FFTs for blocks of one length, which signals of many lengths can share.
///
/// A spectrum is held as twice its conjugate, so that the forward FFT serves in both directions. A band is
/// moved to bin 0 before that FFT, which the modulus does not see.
struct SignalTables {
    SignalTables(const SignalGeometry& geometry, Index block_length, int threads, const Job& job);

    /// The length whose blocks are the least work, which may be the whole padded signal's.
    static Index best_length(const SignalGeometry& geometry);
    static double estimated_bytes(const SignalGeometry& geometry, Index block_length);

    /// With the inverse transform's normalisation.
    struct Filter {
        Index first = 0;
        std::vector<Real> gains;
    };

    struct OfLevel {
        LineFft fft;
        Filter low_pass;  ///< Its half from bin 0, since only the real part of the result is taken.
        FrameTaps taps;   ///< Empty if it is quicker to go through the spectrum.
    };

    struct OfLayer {
        std::vector<Filter> wavelets;
        Interval bins;  ///< All that its children and its low-pass read of its spectra.
    };

    [[nodiscard]] const OfLevel& at(Index level) const { return *levels[level]; }

    ScatterKernels strips = scatter_kernels();
    SignalKernels kernels = signal_kernels();
    Index length;
    std::vector<std::unique_ptr<OfLevel>> levels;  ///< Null for a level that no signal has.
    std::vector<OfLayer> layers;
};

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
