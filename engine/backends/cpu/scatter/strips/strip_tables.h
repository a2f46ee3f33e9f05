#pragma once

#include <vector>

#include "engine/backends/cpu/scatter/kernels.h"
#include "engine/steps/scatter/geometry.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {

/// A view of strips side by side. Each has room for whole squares, because transposing writes those, and one
/// more row, so that the same rows of different strips do not compete for a set of the cache.
struct StripPlane {
    StripPlane(Real* start, Index rows, Index lanes)
        : data(start), strip_reals((round_up(rows, lanes) + 1) * 2 * lanes) {}

    static Index reals(Index rows, Index strips, Index lanes) {
        return strips * StripPlane(nullptr, rows, lanes).strip_reals;
    }

    [[nodiscard]] Real* strip(Index index) const { return data + index * strip_reals; }

    Real* data;
    Index strip_reals;
};

/// The transforms of signals at one level.
struct StripLevel {
    StripLevel(const ScatterGeometry& geometry, Index level, Index lanes);

    /// Of a strip of a convolution, whose lanes run along y.
    [[nodiscard]] Index convolved_rows() const { return strips.count() * strips.lanes; }

    Index rows;
    Index columns;
    Index half_columns;
    Index half_spectrum_reals;
    MirroredStrips strips;
    StripFft vertical_fft;
    StripFft horizontal_fft;

    // Transposed, `strips` leave the columns out of order.
    StripFft convolution_fft;          ///< Along x, from that order.
    std::vector<RowOffset> lane_rows;  ///< Where `horizontal_fft` leaves the column of each of their lanes.

    AxisLowPass vertical_low_pass;
    AxisLowPass horizontal_low_pass;
};

/// The tables for planes in strips. The geometry and the filterings must outlive them.
struct StripTables {
    /// All but the wavelets, which are then added one by one and packed.
    StripTables(const ScatterGeometry& transform, const Filterings& used);

    /// Threads may add different wavelets at once.
    void add_wavelet(const SpectrumGrid& spectrum, Index filtering, Index l);
    void pack_wavelets(const Job& job);

    static double estimated_bytes(const ScatterGeometry& geometry, const Filterings& filterings);

    [[nodiscard]] const WaveletBank& bank(const Layer& layer) const {
        return banks[filterings.of_layer[layer.number]];
    }

    /// Rows 0 to `count` − 1.
    [[nodiscard]] Rows natural(Index count) const { return Rows(natural_rows).first(count); }

    const ScatterGeometry& geometry;
    const Filterings& filterings;
    ScatterKernels kernels;
    std::vector<StripLevel> levels;
    std::vector<std::vector<SparseWavelet>> unpacked;  ///< By filtering, until they are packed.
    std::vector<WaveletBank> banks;                    ///< By filtering.
    std::vector<Index> source_columns;                 ///< For each padded column; −1 stands for zero.
    std::vector<RowOffset> natural_rows;               ///< As far as the longest strip.
    Index scratch_rows = 0;                            ///< The most that any FFT needs.
};

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
