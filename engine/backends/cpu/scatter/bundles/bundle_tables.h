#pragma once

#include <vector>

#include "engine/backends/cpu/scatter/kernels.h"
#include "engine/steps/scatter/geometry.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {

/// The transforms of bundles at one level.
struct BundleLevel {
    BundleLevel(const ScatterGeometry& geometry, Index level, Index lanes);

    BundleGrid grid;
    StripFft fft;
    std::vector<RowOffset> point_rows;      ///< Each point's, in C order, as the FFT takes them.
    std::vector<RowOffset> frequency_rows;  ///< Where the FFT leaves the frequency that each row stands for.

    // The half spectrum's rows, and then their mirror images backwards, as the FFT leaves and takes them.
    std::vector<RowOffset> mirrored_rows;
    std::vector<RowOffset> natural_mirrored_rows;

    BandedLowPass horizontal_low_pass;
    BandedLowPass vertical_low_pass;
    BandedLowPass horizontal_adjoint;
    BandedLowPass vertical_adjoint;
};

/// The tables for bundles of planes. The geometry and the filterings must outlive them.
struct BundleTables {
    /// All but the wavelets, which are then added one by one.
    BundleTables(const ScatterGeometry& transform, const Filterings& used);

    /// Threads may add different wavelets at once.
    void add_wavelet(const SpectrumGrid& spectrum, Index filtering, Index l);

    // Bundles pay where they stay near the core and fill most lanes.
    static bool fit(const ScatterGeometry& geometry);
    static bool filled(Index planes, Index lanes) { return 4 * planes >= 3 * round_up(planes, lanes); }

    static double estimated_bytes(const ScatterGeometry& geometry, const Filterings& filterings);

    [[nodiscard]] const BundleWavelet& wavelet(const Layer& layer, Index signal) const {
        return wavelets[filterings.of_layer[layer.number]][signal % layer.wavelets.count];
    }

    const ScatterGeometry& geometry;
    const Filterings& filterings;
    ScatterKernels kernels;
    std::vector<BundleLevel> levels;
    std::vector<std::vector<BundleWavelet>> wavelets;  ///< By filtering, then by orientation.
    std::vector<RowOffset> input_rows;                 ///< One for each sample of a plane.
    std::vector<Index> sources;      ///< The input sample of each padded point; −1 stands for zero.
    std::vector<RowOffset> outputs;  ///< Where the low-pass leaves each sample of a map.
    Index scratch_rows = 0;          ///< The most that any FFT needs.
};

/// The rows that a banded product writes for one line or column of `count`: whole blocks, and an odd number
/// as in `BundleGrid`.
inline Index banded_pitch(Index count) {
    return round_up(count, BandedLowPass::block) + 1;
}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
