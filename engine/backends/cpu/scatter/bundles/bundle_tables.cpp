#include "engine/backends/cpu/scatter/bundles/bundle_tables.h"

namespace scatterscope::cpu {
namespace {

BundleGrid grid_at(const ScatterGeometry& geometry, Index level, Index lanes) {
    return {geometry.rows.length(level), geometry.columns.length(level), lanes};
}

BandedLowPass low_pass(const ScatterGeometry& geometry, const ScatterAxis& axis, Index level,
                       RowOffset pitch) {
    return {LowPassKernel(geometry, axis, level), axis, geometry.output_stride(level), pitch};
}

}  // namespace

BundleLevel::BundleLevel(const ScatterGeometry& geometry, Index level, Index lanes)
    : grid(grid_at(geometry, level, lanes)),
      fft(grid.lines, grid.columns, grid.pitch(), lanes),
      mirrored_rows(2 * grid.lines * grid.half_columns() - 1),
      horizontal_low_pass(low_pass(geometry, geometry.columns, level, row_offset(1, lanes))),
      vertical_low_pass(
          low_pass(geometry, geometry.rows, level, row_offset(averaged_pitch(geometry.columns), lanes))) {
    for (Index k = 0; k < grid.lines * grid.half_columns(); ++k) {
        const Index y = k / grid.half_columns();
        const Index x = k % grid.half_columns();
        mirrored_rows[k] = fft.output_rows[y * grid.columns + x];
        mirrored_rows[wrap(-k, std::ssize(mirrored_rows))] =
            fft.output_rows[wrap(-y, grid.lines) * grid.columns + wrap(-x, grid.columns)];
    }
}

BundleTables::BundleTables(const ScatterGeometry& transform, int threads, const Job& job)
    : geometry(transform), kernels(scatter_kernels()) {
    for (Index level = 0; level <= geometry.deepest_level(); ++level) {
        levels.emplace_back(geometry, level, kernels.lanes);
    }
    wavelets = wavelet_table<BundleWavelet>(
        geometry, threads, job, [&](const SpectrumGrid& spectrum, Index j, Index level) {
            return BundleWavelet(spectrum, levels[level].grid, levels[geometry.level(j)].grid);
        });
    for (Index point = 0; point < geometry.points(0); ++point) {
        sources.push_back(geometry.source(point / geometry.columns.padded, point % geometry.columns.padded));
    }
    for (Index sample = 0; sample < geometry.map_size(); ++sample) {
        const Index y = sample / geometry.columns.outputs;
        const Index x = sample % geometry.columns.outputs;
        outputs.push_back(row_offset(x * averaged_pitch(geometry.rows) + y, kernels.lanes));
    }
}

bool BundleTables::suit(const ScatterGeometry& geometry) {
    constexpr Index longest_side = 96;
    const Index lanes = scatter_kernels().lanes;
    return lanes > 1 && 4 * geometry.planes >= 3 * round_up(geometry.planes, lanes) &&
           std::max(geometry.rows.padded, geometry.columns.padded) <= longest_side;
}

double BundleTables::estimated_bytes(const ScatterGeometry& geometry) {
    // No wavelet has more terms than points, and all its levels together have under twice the first's.
    constexpr Index bytes_per_point = 2 * (sizeof(BundleWavelet::Term) + sizeof(RowOffset));
    return static_cast<double>(geometry.points(0)) *
           static_cast<double>(geometry.paths.first_order_count() * bytes_per_point);
}

}  // namespace scatterscope::cpu
