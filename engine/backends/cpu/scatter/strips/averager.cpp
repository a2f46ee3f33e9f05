#include "engine/backends/cpu/scatter/strips/averager.h"

#include <algorithm>

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {

Averager::Averager(const StripTables& tables, Pass pass, Workspace& memory)
    : tables_(tables), kernels_(tables.kernels) {
    const Index lanes = kernels_.lanes;
    const ScatterAxis& rows = tables.geometry.rows;
    const ScatterAxis& columns = tables.geometry.columns;
    between_ = memory.take<Real>(
        pass == Pass::Forward ? StripPlane::reals(rows.padded, ceil_div(columns.outputs, 2 * lanes), lanes)
                              : StripPlane::reals(columns.length(tables.geometry.output_level),
                                                  ceil_div(rows.padded, 2 * lanes), lanes));
    spectrum_ = memory.take<Real>(row_offset(std::ssize(tables.natural_rows), lanes));
    filtered_ = memory.take<Real>(row_offset(std::ssize(tables.natural_rows) + BandedLowPass::block, lanes));
    fft_scratch_ = memory.take<Real>(row_offset(tables.scratch_rows, lanes));
}

void Averager::add(const StripLevel& level, Index index, const Real* pair, bool transformed) {
    const Index lanes = kernels_.lanes;
    const Index first_row = 2 * lanes * index;
    const Index halves = level.rows - first_row > lanes ? 2 : 1;
    low_pass(level.horizontal_low_pass.forward, pair, halves, transformed);

    const Rows outputs = level.horizontal_low_pass.forward.output_rows;
    const Index squares = ceil_div(std::ssize(outputs), lanes);
    const StripPlane narrowed(between_, level.rows, lanes);
    // An FFT mixes the halves of a pair, so there a half without outputs must be filled with zeros.
    const bool whole_pairs = level.vertical_low_pass.forward.is_spectral();
    for (Index square = 0; square < (whole_pairs ? round_up(squares, 2) : squares); ++square) {
        for (Index half = 0; half < halves; ++half) {
            transpose_result(outputs, square, half,
                             narrowed.strip(square / 2) + row_offset(first_row + half * lanes, lanes));
        }
    }
    end_phase(Phase::LowPass);
}

void Averager::finish(const StripLevel& level, Real scale, Real* map) {
    const Index lanes = kernels_.lanes;
    const Index width = tables_.geometry.columns.outputs;
    const StripPlane narrowed(between_, level.rows, lanes);
    const LowPassMethod& vertical = level.vertical_low_pass.forward;
    for (Index pair = 0, column = 0; column < width; ++pair, column += 2 * lanes) {
        low_pass(vertical, narrowed.strip(pair), width - column > lanes ? 2 : 1);
        kernels_.store_pair(filtered_, vertical.output_rows, width - column, scale, map + column, width);
    }
    end_phase(Phase::LowPass);
}

void Averager::spread(const StripLevel& level, Real scale, const Real* map_gradient) {
    const Index lanes = kernels_.lanes;
    const ScatterGeometry& geometry = tables_.geometry;
    const Index width = geometry.columns.outputs;
    const LowPassMethod& vertical = level.vertical_low_pass.adjoint;
    const auto clear_cut = [&](const ScatterAxis& axis, Real* pair) {
        std::fill_n(pair + row_offset(axis.outputs, lanes), row_offset(2 * axis.cut, lanes), Real{0});
    };
    const Index pairs = ceil_div(level.rows, 2 * lanes);
    for (Index column = 0; column < width; column += 2 * lanes) {
        const Index halves = width - column > lanes ? 2 : 1;
        kernels_.load_pair(map_gradient + column, width, width - column, scale,
                           {spectrum_, tables_.natural(geometry.rows.outputs)});
        clear_cut(geometry.rows, spectrum_);
        low_pass(vertical, spectrum_, halves);
        for (Index square = 0; square < 2 * pairs; ++square) {
            for (Index half = 0; half < halves; ++half) {
                transpose_result(vertical.output_rows, square, half,
                                 half_spread().strip(square / 2) + row_offset(column + half * lanes, lanes));
            }
        }
    }
    for (Index pair = 0; pair < pairs; ++pair) {
        clear_cut(geometry.columns, half_spread().strip(pair));
    }
    end_phase(Phase::LowPass);
}

StripRows Averager::spread_pair(const StripLevel& level, Index index) {
    const LowPassMethod& horizontal = level.horizontal_low_pass.adjoint;
    low_pass(horizontal, half_spread().strip(index), level.rows > (2 * index + 1) * kernels_.lanes ? 2 : 1);
    end_phase(Phase::LowPass);
    return {filtered_, horizontal.output_rows};
}

void Averager::low_pass(const LowPassMethod& method, const Real* pair, Index halves, bool transformed) {
    if (const auto* const banded = std::get_if<BandedLowPass>(&method.tables)) {
        kernels_.banded_low_pass(*banded, pair, halves, filtered_);
        return;
    }
    const auto& spectral = std::get<SpectralLowPass>(method.tables);
    if (!transformed) {
        kernels_.fft(spectral.forward, pair, spectrum_, fft_scratch_);
    }
    kernels_.periodize_low_pass(spectral, transformed ? pair : spectrum_, filtered_);
    kernels_.fft(spectral.back, filtered_, filtered_, fft_scratch_);
}

void Averager::transpose_result(Rows rows, Index square, Index half, Real* target) const {
    const Index lanes = kernels_.lanes;
    const Rows rest = rows.subspan(std::min<Index>(square * lanes, std::ssize(rows)));
    kernels_.transpose_square(filtered_ + half * lanes, rest.data(), std::ssize(rest),
                              target + square % 2 * lanes);
}

StripPlane Averager::half_spread() const {
    return {between_, tables_.geometry.columns.length(tables_.geometry.output_level), kernels_.lanes};
}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
