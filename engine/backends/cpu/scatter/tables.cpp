#include "engine/backends/cpu/scatter/tables.h"

#include <algorithm>

#include "engine/backends/cpu/scatter/wavelet_table.h"

namespace scatterscope::cpu {
namespace {

AliasGrid alias_grid(const ScatterGeometry& geometry, Index j, Index level, Index lanes) {
    return {geometry.rows.length(level), geometry.columns.length(level), geometry.wavelet_stride(j, level),
            lanes};
}

}  // namespace

LevelTables::LevelTables(const ScatterGeometry& geometry, Index level, Index lanes)
    : rows(geometry.rows.length(level)),
      columns(geometry.columns.length(level)),
      half_columns(half_spectrum_columns(columns, lanes)),
      vertical_fft(rows, lanes),
      horizontal_fft(columns, lanes),
      vertical_low_pass(geometry, geometry.rows, level, lanes),
      horizontal_low_pass(geometry, geometry.columns, level, lanes) {}

ScatterTables::ScatterTables(const ScatterGeometry& transform, int threads, const Job& job)
    : geometry(transform),
      kernels(scatter_kernels()),
      source_columns(geometry.columns.sources()),
      natural_rows(consecutive_rows(std::max(geometry.rows.padded, geometry.columns.padded), kernels.lanes)) {
    for (Index level = 0; level <= geometry.deepest_level(); ++level) {
        levels.emplace_back(geometry, level, kernels.lanes);
    }
    auto wavelets = wavelet_table<SparseWavelet>(
        geometry, threads, job, [&](const SpectrumGrid& spectrum, Index j, Index level) {
            return SparseWavelet(spectrum, alias_grid(geometry, j, level, kernels.lanes));
        });
    banks.resize(wavelets.size());
    for (Index j = 0; j < std::ssize(wavelets); ++j) {
        for (Index level = 0; level < std::ssize(wavelets[j]); ++level) {
            job.check();
            banks[j].emplace_back(std::move(wavelets[j][level]),
                                  alias_grid(geometry, j, level, kernels.lanes),
                                  levels[level].vertical_fft.output_rows);
        }
    }
}

double ScatterTables::estimated_bytes(const ScatterGeometry& geometry) {
    constexpr double bytes_per_gain = 4.5;  // With its share of the tables of terms.
    const Index lanes = scatter_kernels().lanes;
    const Index orientations = geometry.paths.orientations;
    double gains = 0;
    for (Index j = 0; j < geometry.wavelet_scales(); ++j) {
        // The share of the frequency plane under the two ellipses where the wavelet is not negligible.
        const Gabor gabor = Gabor::of_wavelet(j, 0, orientations);
        const double support =
            3.3 * gabor.slant / (gabor.sigma * gabor.sigma) * static_cast<double>(geometry.points(0));
        for (Index level = 0; level <= geometry.deepest_input_level(j); ++level) {
            const auto dense =
                static_cast<double>(alias_grid(geometry, j, level, lanes).block_count() * lanes);
            const auto ragged_ends = static_cast<double>(2 * lanes * geometry.rows.length(geometry.level(j)));
            gains += static_cast<double>(orientations) * std::min(dense, support + ragged_ends);
        }
    }
    return gains * bytes_per_gain;
}

}  // namespace scatterscope::cpu
