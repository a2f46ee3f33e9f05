#include "engine/backends/cpu/scatter/strips/strip_tables.h"

#include <algorithm>
#include <cmath>

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {
namespace {

AliasGrid alias_grid(const ScatterGeometry& geometry, const Filtering& filtering, Index lanes) {
    return {geometry.rows.length(filtering.from_level), geometry.columns.length(filtering.from_level),
            filtering.stride(), lanes};
}

std::vector<RowOffset> lanes_of_columns(const MirroredStrips& strips) {
    std::vector<RowOffset> lanes(strips.columns);
    for (Index column = 0; column < strips.columns; ++column) {
        lanes[column] = static_cast<RowOffset>(strips.lane_of(column));
    }
    return lanes;
}

}  // namespace

StripLevel::StripLevel(const ScatterGeometry& geometry, Index level, Index lanes)
    : rows(geometry.rows.length(level)),
      columns(geometry.columns.length(level)),
      half_columns(half_spectrum_columns(columns, lanes)),
      half_spectrum_reals(StripPlane::reals(rows, ceil_div(half_columns, lanes), lanes)),
      strips(columns, lanes),
      vertical_fft(rows, lanes),
      horizontal_fft(columns, lanes),
      convolution_fft(lanes_of_columns(strips), lanes),
      lane_rows(convolved_rows()),
      vertical_low_pass(geometry, geometry.rows, level, lanes),
      horizontal_low_pass(geometry, geometry.columns, level, lanes) {
    for (Index column = 0; column < columns; ++column) {
        lane_rows[strips.lane_of(column)] = horizontal_fft.output_rows[column];
    }
}

StripTables::StripTables(const ScatterGeometry& transform, const Filterings& used)
    : geometry(transform),
      filterings(used),
      kernels(scatter_kernels()),
      unpacked(filterings.all.size()),
      source_columns(geometry.columns.sources()),
      natural_rows(consecutive_rows(std::max(geometry.rows.padded, geometry.columns.padded), kernels.lanes)) {
    for (Index number = 0; number < geometry.level_count(); ++number) {
        const StripLevel& level = levels.emplace_back(geometry, number, kernels.lanes);
        scratch_rows =
            std::max({scratch_rows, level.vertical_fft.scratch_rows, level.horizontal_fft.scratch_rows});
        for (const AxisLowPass* axis : {&level.vertical_low_pass, &level.horizontal_low_pass}) {
            scratch_rows =
                std::max({scratch_rows, axis->forward.scratch_rows(), axis->adjoint.scratch_rows()});
        }
    }
    for (std::vector<SparseWavelet>& wavelets : unpacked) {
        wavelets.resize(geometry.bank().orientations);
    }
}

void StripTables::add_wavelet(const SpectrumGrid& spectrum, Index filtering, Index l) {
    unpacked[filtering][l] =
        SparseWavelet(spectrum, alias_grid(geometry, filterings.all[filtering], kernels.lanes));
}

void StripTables::pack_wavelets(const Job& job) {
    for (const Filtering& filtering : filterings.all) {
        job.check();
        banks.emplace_back(std::move(unpacked[banks.size()]), alias_grid(geometry, filtering, kernels.lanes),
                           levels[filtering.from_level].vertical_fft.output_rows);
    }
}

double StripTables::estimated_bytes(const ScatterGeometry& geometry, const Filterings& filterings) {
    constexpr double bytes_per_gain = 1.125 * sizeof(Real);  // With its share of the tables of terms.
    const Index lanes = scatter_kernels().lanes;
    double gains = 0;
    for (const Filtering& filtering : filterings.all) {
        // The share of the frequency plane under the ellipses where the wavelet or its mirror image is not
        // negligible.
        const Gabor gabor = geometry.bank().gabor(filtering.scale, 0);
        const double support = -0.25 * std::log(negligible.gain) * gabor.slant / (gabor.sigma * gabor.sigma) *
                               static_cast<double>(geometry.points(0));
        const auto dense =
            static_cast<double>(alias_grid(geometry, filtering, lanes).block_count() * 2 * lanes);
        const auto ragged_ends = static_cast<double>(4 * lanes * geometry.rows.length(filtering.to_level));
        gains += static_cast<double>(geometry.bank().orientations) * std::min(dense, support + ragged_ends);
    }
    return gains * bytes_per_gain;
}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
