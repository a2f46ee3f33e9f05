#pragma once

#include <map>

#include "engine/backends/cuda/scatter/method.h"

namespace scatterscope::cuda {

/// The passes of an FFT: large primes first, then the fewest radices, as even as can be and the largest
/// first. It is empty for a length that the fused kernels leave to cuFFT.
Shape line_radices(Index length);

/// Which sample each position holds after such an inverse FFT.
Shape digit_reversal(Index length);

/// What the fused kernels read, in device memory that the session owns.
struct FusedTables {
    FusedTables(Session& session, const ScatterGeometry& geometry, const WaveletTables& gains);

    std::map<Index, LineFft> ffts;  ///< By length.
    Filterings filterings;
    std::vector<WaveletAliases> wavelets;   ///< By filtering.
    std::vector<LowPassSpectrum> vertical;  ///< By level.
    std::vector<LowPassSpectrum> horizontal;

private:
    const LineFft& fft_of(Session& session, Index length);
    std::vector<LowPassSpectrum> store_axis(Session& session, const ScatterGeometry& geometry,
                                            const ScatterAxis& axis);
};

}  // namespace scatterscope::cuda
