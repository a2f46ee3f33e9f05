// The stages of strip_forward.cpp in reverse. Gradients of spectra are kept as their conjugates.

#include <algorithm>

#include "engine/backends/cpu/scatter/strips/strip_worker.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {

Index StripWorker::sum_reals(const StripTables& tables, const Layer& layer) {
    Index blocks = 0;
    for (const Index child : layer.children) {
        blocks = std::max(blocks, tables.bank(tables.geometry.cascade.layers[child]).gathered_blocks);
    }
    return layer.children.empty()
               ? 0
               : tables.levels[layer.level].half_spectrum_reals + blocks * 2 * tables.kernels.lanes;
}

void StripWorker::differentiate(const SignalGroup& signal) {
    const Index lanes = kernels_.lanes;
    const Layer& layer = *signal.layer;
    const StripLevel& level = level_of(layer);
    const Held& held = held_[layer.number];
    const bool has_children = !layer.children.empty();
    begin_layer(layer.order, layer.scale);
    const Real* const map_gradient = planes_.map_gradients + map_offset(signal);
    if (!masked_) {
        averager_.spread(level, 1 / gradient_scale_, map_gradient);
    }
    if (has_children) {
        transform_columns(level, held.sums, level.half_columns);
    }
    if (layer.order == 0) {
        std::fill_n(planes_.input_gradient, tables_.geometry.input_size(), Real{0});
    }
    const StripPlane convolved(held.convolved, level.convolved_rows(), lanes);
    const StripFft& fft = level.convolution_fft;
    for (Index pair = 0; pair * 2 * lanes < level.rows; ++pair) {
        job_.check();
        const StripRows total = masked_ ? masked_->spread_pair(layer, pair, *map_gradient / gradient_scale_)
                                        : averager_.spread_pair(level, pair);
        if (has_children) {
            add_children(level, held.sums, pair, total);
        }
        if (layer.order == 0) {
            fold_pair(pair, total);
            continue;
        }
        for (Index index = 2 * pair; index < 2 * pair + 2 && index * lanes < level.rows; ++index) {
            Real* const strip = convolved.strip(index);
            if (!has_children) {
                kernels_.fft(fft, strip, strip, fft_scratch_);
            }
            kernels_.modulus_adjoint({strip, fft.output_rows}, {total.start + index % 2 * lanes, total.rows},
                                     {pair_, tables_.natural_rows});
            end_phase(Phase::FftAndModulus);
            kernels_.fft(level.horizontal_fft, pair_, pair_, fft_scratch_);
            transpose(pair_, level.lane_rows, index, {held.gradient, level.rows, lanes});
            end_phase(Phase::Fft);
        }
    }
    if (layer.order > 0) {
        transform_columns(level, held.gradient, level.convolved_rows());
    }
}

void StripWorker::add_to_parent(const SignalGroup& signal) {
    const Index lanes = kernels_.lanes;
    const Layer& layer = *signal.layer;
    const StripLevel& level = level_of(layer);
    const StripLevel& parent_level = level_of(cascade_.parent(layer));
    const WaveletBank& bank = tables_.bank(layer);
    const Index l = signal.first % layer.wavelets.count;
    const StripPlane sums(held_[layer.parent].sums, parent_level.rows, lanes);
    Real* const blocks = sums.data + parent_level.half_spectrum_reals;
    if (cascade_.is_last_child(layer, signal.first)) {
        std::fill(sums.data, blocks, Real{0});
    }
    // Orientations come last first. They add up in the blocks, which then go back to the spectrum together.
    if (l == layer.wavelets.count - 1) {
        std::fill_n(blocks, bank.gathered_blocks * 2 * lanes, Real{0});
    }
    const StripPlane gradient(held_[layer.number].gradient, level.rows, lanes);
    for (Index strip = 0; strip < level.strips.direct; ++strip) {
        // Lanes that hold nothing of a strip's image have no gains.
        const Index mirror =
            level.strips.mirrored > 0 ? level.strips.direct + strip % level.strips.mirrored : strip;
        kernels_.filter_adjoint(bank.wavelets[l], strip,
                                {gradient.strip(strip), level.vertical_fft.output_rows},
                                gradient.strip(mirror), blocks);
    }
    if (l == 0) {
        kernels_.gather_adjoint(bank, blocks, sums.strip_reals, sums.data);
    }
    end_phase(Phase::Filter);
}

void StripWorker::add_children(const StripLevel& level, Real* sums, Index pair, StripRows target) {
    const Index lanes = kernels_.lanes;
    const StripPlane source(sums, level.rows, lanes);
    const StripPlane halves(strips_, level.half_columns, lanes);
    for (Index half = 0; half < 2; ++half) {
        const Rows rows =
            Rows(level.vertical_fft.output_rows).subspan(std::min((2 * pair + half) * lanes, level.rows));
        for (Index strip = 0; strip * lanes < level.half_columns; ++strip) {
            for (const Index part : {Index{0}, lanes}) {
                kernels_.transpose_square(source.strip(strip) + part, rows.data(), std::ssize(rows),
                                          halves.strip(half) + row_offset(strip * lanes, lanes) + part);
            }
        }
    }
    std::fill_n(pair_, row_offset(level.columns, lanes), Real{0});
    kernels_.separate_pair_adjoint(halves.strip(0), halves.strip(1), level.half_columns,
                                   {pair_, tables_.natural(level.columns)});
    kernels_.fft(level.horizontal_fft, pair_, pair_, fft_scratch_);
    kernels_.add_rows({pair_, level.horizontal_fft.output_rows}, target);
    end_phase(Phase::Fft);
}

/// The adjoint of padding adds each mirrored sample to its source.
void StripWorker::fold_pair(Index index, StripRows pair) const {
    const ScatterGeometry& geometry = tables_.geometry;
    const Index width = 2 * kernels_.lanes;
    for (Index y = index * width; y < std::min((index + 1) * width, geometry.rows.padded); ++y) {
        const Index row = geometry.rows.source(y);
        for (Index x = 0; row >= 0 && x < geometry.columns.padded; ++x) {
            if (const Index column = tables_.source_columns[x]; column >= 0) {
                planes_.input_gradient[row * geometry.columns.inputs + column] +=
                    pair.start[pair.rows[x] + y - index * width] * gradient_scale_;
            }
        }
    }
    end_phase(Phase::Pad);
}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
