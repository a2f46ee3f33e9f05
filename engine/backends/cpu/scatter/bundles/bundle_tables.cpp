#include "engine/backends/cpu/scatter/bundles/bundle_tables.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {
namespace {

/// `rows` has one for each point, in C order.
std::vector<RowOffset> half_and_mirror(const BundleGrid& grid, const std::vector<RowOffset>& rows) {
    std::vector<RowOffset> mirrored(2 * grid.lines * grid.half_columns() - 1);
    for (Index k = 0; k < grid.lines * grid.half_columns(); ++k) {
        const Index y = k / grid.half_columns();
        const Index x = k % grid.half_columns();
        mirrored[k] = rows[y * grid.columns + x];
        mirrored[wrap(-k, std::ssize(mirrored))] =
            rows[wrap(-y, grid.lines) * grid.columns + wrap(-x, grid.columns)];
    }
    return mirrored;
}

}  // namespace

BundleLevel::BundleLevel(const ScatterGeometry& geometry, Index level, Index lanes)
    : grid{geometry.rows.length(level), geometry.columns.length(level), lanes},
      fft(grid.lines, grid.columns, grid.pitch(), lanes),
      frequency_rows(grid.lines * grid.pitch()) {
    for (Index y = 0; y < grid.lines; ++y) {
        for (Index x = 0; x < grid.columns; ++x) {
            frequency_rows[y * grid.pitch() + x] = fft.output_rows[y * grid.columns + x];
            point_rows.push_back(grid.row(y, x));
        }
    }
    mirrored_rows = half_and_mirror(grid, fft.output_rows);
    natural_mirrored_rows = half_and_mirror(grid, point_rows);

    const Index stride = geometry.output_stride(level);
    const LowPassKernel across(geometry, geometry.columns, level, negligible);
    const LowPassKernel down(geometry, geometry.rows, level, negligible);
    const auto rows_apart = [lanes](Index count) { return row_offset(count, lanes); };
    horizontal_low_pass = BandedLowPass::forward(across, geometry.columns, stride, rows_apart(1));
    vertical_low_pass = BandedLowPass::forward(down, geometry.rows, stride,
                                               rows_apart(banded_pitch(geometry.columns.outputs)));
    vertical_adjoint = BandedLowPass::adjoint(down, geometry.rows, stride, rows_apart(1));
    horizontal_adjoint =
        BandedLowPass::adjoint(across, geometry.columns, stride, rows_apart(banded_pitch(grid.lines)));
}

BundleTables::BundleTables(const ScatterGeometry& transform, const Filterings& used)
    : geometry(transform),
      filterings(used),
      kernels(scatter_kernels()),
      wavelets(filterings.all.size(), std::vector<BundleWavelet>(geometry.bank().orientations)),
      input_rows(consecutive_rows(geometry.input_size(), kernels.lanes)) {
    for (Index level = 0; level < geometry.level_count(); ++level) {
        scratch_rows =
            std::max(scratch_rows, levels.emplace_back(geometry, level, kernels.lanes).fft.scratch_rows);
    }
    for (Index point = 0; point < geometry.points(0); ++point) {
        sources.push_back(geometry.source(point / geometry.columns.padded, point % geometry.columns.padded));
    }
    for (Index sample = 0; sample < geometry.map_size(); ++sample) {
        const Index y = sample / geometry.columns.outputs;
        const Index x = sample % geometry.columns.outputs;
        outputs.push_back(row_offset(x * banded_pitch(geometry.rows.outputs) + y, kernels.lanes));
    }
}

void BundleTables::add_wavelet(const SpectrumGrid& spectrum, Index filtering, Index l) {
    const Filtering& made = filterings.all[filtering];
    wavelets[filtering][l] =
        BundleWavelet(spectrum, levels[made.from_level].grid, levels[made.to_level].grid);
}

bool BundleTables::fit(const ScatterGeometry& geometry) {
    constexpr Index longest_side = 96;
    return scatter_kernels().lanes > 1 && geometry.average != Average::Masked &&
           std::max(geometry.rows.padded, geometry.columns.padded) <= longest_side;
}

double BundleTables::estimated_bytes(const ScatterGeometry& geometry, const Filterings& filterings) {
    // No wavelet has more terms than half its points, and the few that are their own mirror images.
    double points = 0;
    for (const Filtering& filtering : filterings.all) {
        points += static_cast<double>(geometry.points(filtering.from_level) * geometry.bank().orientations);
    }
    return points * (0.6 * sizeof(BundleWavelet::Term) + sizeof(RowOffset));
}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
