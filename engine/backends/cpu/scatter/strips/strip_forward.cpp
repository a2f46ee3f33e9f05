#include <algorithm>

#include "engine/backends/cpu/scatter/strips/strip_worker.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {
namespace {

/// The most reals that a layer and those below it hold at once, with room for ragged edges.
double estimated_reals(const ScatterGeometry& geometry, const Layer& layer) {
    const auto points = [&](const Layer& of) {
        constexpr Index margin = 32;
        return static_cast<double>(geometry.rows.length(of.level) + margin) *
               static_cast<double>(geometry.columns.length(of.level) + margin);
    };
    double passing = layer.order > 0 ? 2 * points(layer) : 0;
    for (const Index child : layer.children) {
        passing = std::max(passing, estimated_reals(geometry, geometry.cascade.layers[child]));
    }
    return (layer.order > 0 ? points(geometry.cascade.parent(layer)) : 0) +
           (layer.children.empty() ? 0 : points(layer)) + passing;
}

}  // namespace

StripWorker::StripWorker(const StripTables& tables, Pass pass, Workspace& memory, const Job& job)
    : tables_(tables),
      cascade_(tables.geometry.cascade),
      kernels_(tables.kernels),
      job_(job),
      averager_(tables, pass, memory),
      held_(cascade_.layers.size()),
      gathered_(tables.geometry.paths.order + 1) {
    const Index lanes = kernels_.lanes;
    const StripLevel& top = tables.levels.front();
    strips_ = memory.take<Real>(StripPlane::reals(std::max(top.rows, top.half_columns), 3, lanes));
    pair_ = memory.take<Real>(row_offset(top.columns, lanes));
    fft_scratch_ = memory.take<Real>(row_offset(tables.scratch_rows, lanes));
    if (tables.geometry.average == Average::Masked) {
        masked_.emplace(tables, memory);
    }
    lay_out(cascade_.layers.front(), pass, memory);
}

void StripWorker::lay_out(const Layer& layer, Pass pass, Workspace& memory) {
    const Index lanes = kernels_.lanes;
    const StripLevel& level = level_of(layer);
    const Index convolved_reals =
        StripPlane::reals(level.convolved_rows(), ceil_div(level.rows, lanes), lanes);
    Held& held = held_[layer.number];
    if (!layer.children.empty()) {
        held.spectrum = memory.take<Real>(level.half_spectrum_reals);
    }
    if (layer.order > 0) {
        held.blocks = memory.take<Real>(tables_.bank(layer).gathered_blocks * 2 * lanes);
    }
    if (layer.order > 0 && pass == Pass::Backward) {
        held.convolved = memory.take<Real>(convolved_reals);
        held.sums = memory.take<Real>(sum_reals(tables_, layer));
    }
    // The rest serves each child in turn, and this layer before or after them.
    const Workspace rest = memory;
    if (layer.order > 0 && pass == Pass::Backward) {
        held.gradient = memory.take<Real>(StripPlane::reals(level.rows, level.strips.count(), lanes));
    } else if (layer.order > 0) {
        held.convolved = memory.take<Real>(convolved_reals);
    }
    for (const Index child : layer.children) {
        Workspace shared = rest;
        lay_out(cascade_.layers[child], pass, shared);
        memory.cover(shared);
    }
}

double StripWorker::estimated_bytes(const ScatterGeometry& geometry) {
    constexpr double strip_reals = 7 * 32;  // A few single strips, of the widest vectors.
    const auto rows = static_cast<double>(geometry.rows.padded);
    const Index regions = geometry.average == Average::Masked ? MaskedAverager::reals(geometry, 16) : 0;
    return sizeof(Real) *
           (static_cast<double>(regions) + estimated_reals(geometry, geometry.cascade.layers.front()) +
            (rows + 32) * static_cast<double>(geometry.columns.outputs + 32) +
            strip_reals * (std::max(rows, static_cast<double>(geometry.columns.padded)) + 32));
}

void StripWorker::take(const Planes& planes) {
    planes_ = planes;
    held_.front().sums = planes.root_sums;
    plane_scale_ = magnitude_of(planes.input, tables_.geometry.input_size());
    if (planes.map_gradients != nullptr) {
        gradient_scale_ = magnitude_of(planes.map_gradients, tables_.geometry.output_size());
    }
    if (masked_) {
        masked_->take(planes.flags);
    }
    std::ranges::fill(gathered_, Gathered{});
}

void StripWorker::propagate(const SignalGroup& signal) {
    const StripLevel& level = level_of(*signal.layer);
    convolve(signal);
    pass_on(*signal.layer, planes_.maps + map_offset(signal), [&](const Real* strip, Real* half_pair) {
        kernels_.fft_modulus(level.convolution_fft, strip, strips_, half_pair, fft_scratch_);
    });
}

void StripWorker::recompute(const SignalGroup& signal) {
    const StripLevel& level = level_of(*signal.layer);
    convolve(signal);
    // A leaf is transformed along x only as it is differentiated, while each strip is in the cache.
    if (!signal.layer->children.empty()) {
        pass_on(*signal.layer, nullptr, [&](Real* strip, Real* half_pair) {
            kernels_.fft(level.convolution_fft, strip, strip, fft_scratch_);
            kernels_.modulus({strip, level.convolution_fft.output_rows}, {half_pair, tables_.natural_rows});
        });
    }
}

Index StripWorker::map_offset(const SignalGroup& signal) const {
    return signal.layer->maps[signal.first] * tables_.geometry.map_size();
}

void StripWorker::convolve(const SignalGroup& signal) {
    const Layer& layer = *signal.layer;
    begin_layer(layer.order, layer.scale);
    if (layer.order == 0) {
        return;
    }
    const Index lanes = kernels_.lanes;
    const StripLevel& level = level_of(layer);
    const WaveletBank& bank = tables_.bank(layer);
    const Held& held = held_[layer.number];
    if (const Gathered wanted{&layer, signal.first / layer.wavelets.count};
        std::exchange(gathered_[layer.order], wanted) != wanted) {
        const StripPlane parent(held_[layer.parent].spectrum, level_of(cascade_.parent(layer)).rows, lanes);
        kernels_.gather(bank, parent.data, parent.strip_reals, held.blocks);
    }
    const SparseWavelet& wavelet = bank.wavelets[signal.first % layer.wavelets.count];
    const StripPlane convolved(held.convolved, level.convolved_rows(), lanes);
    const auto transform = [&](Real* strip, Index index) {
        kernels_.fft(level.vertical_fft, strip, strip, fft_scratch_);
        transpose(strip, level.vertical_fft.output_rows, index, convolved);
    };
    const MirroredStrips& strips = level.strips;
    const StripPlane filtered(strips_, level.rows, lanes);
    const Rows rows = tables_.natural(level.rows);
    for (Index strip = 0; strip < strips.direct; ++strip) {
        job_.check();
        const bool waits = strip == 0 && strips.wraps();  // For the lane that a later strip fills.
        Real* const mirror = filtered.strip(waits ? 2 : 1);
        kernels_.filter_and_periodize(wavelet, strip, held.blocks, filtered.strip(0), mirror);
        end_phase(Phase::Filter);
        transform(filtered.strip(0), strip);
        if (strips.wraps() && strip == strips.mirrored) {
            kernels_.add_rows({filtered.strip(2), rows}, {mirror, rows});
            transform(mirror, strips.direct);
        } else if (strip < strips.mirrored && !waits) {
            transform(mirror, strips.direct + strip);
        }
        end_phase(Phase::Fft);
    }
}

template <class FillHalf>
void StripWorker::fill_pair(const Layer& layer, Index index, const FillHalf& fill_half) {
    if (layer.order == 0) {
        pad_pair(index);
        return;
    }
    const Index lanes = kernels_.lanes;
    const StripLevel& level = level_of(layer);
    const StripPlane convolved(held_[layer.number].convolved, level.convolved_rows(), lanes);
    fill_half(convolved.strip(2 * index), pair_);
    if ((2 * index + 1) * lanes < level.rows) {
        fill_half(convolved.strip(2 * index + 1), pair_ + lanes);
    } else {
        kernels_.clear_half(level.columns, pair_ + lanes);
    }
    end_phase(Phase::FftAndModulus);
}

template <class FillHalf>
void StripWorker::pass_on(const Layer& layer, Real* map, const FillHalf& fill_half) {
    const Index lanes = kernels_.lanes;
    const StripLevel& level = level_of(layer);
    const Held& held = held_[layer.number];
    const bool shares_fft =
        map != nullptr && held.spectrum != nullptr && level.horizontal_low_pass.forward.is_spectral();
    for (Index pair = 0; pair * 2 * lanes < level.rows; ++pair) {
        job_.check();
        fill_pair(layer, pair, fill_half);
        if (map != nullptr && !shares_fft) {
            masked_ ? masked_->add(layer, pair, pair_) : averager_.add(level, pair, pair_);
        }
        if (held.spectrum != nullptr) {
            begin_spectrum(level, pair, held.spectrum);
        }
        if (shares_fft) {
            averager_.add(level, pair, pair_, true);
        }
    }
    if (map != nullptr && masked_) {
        *map = plane_scale_ * masked_->mean(layer);
    } else if (map != nullptr) {
        averager_.finish(level, plane_scale_, map);
    }
    if (held.spectrum != nullptr) {
        transform_columns(level, held.spectrum, level.half_columns);
    }
}

void StripWorker::pad_pair(Index index) {
    const ScatterGeometry& geometry = tables_.geometry;
    const Index width = 2 * kernels_.lanes;
    const Real gain = 1 / plane_scale_;
    const Real background = geometry.background(planes_.input);
    std::fill_n(pair_, geometry.columns.padded * width, Real{0});
    for (Index y = index * width; y < std::min((index + 1) * width, geometry.rows.padded); ++y) {
        const Index row = geometry.rows.source(y);
        if (row < 0) {
            continue;
        }
        const Real* const line = planes_.input + row * geometry.columns.inputs;
        Index at = y - index * width;
        for (const Index column : tables_.source_columns) {
            if (column >= 0) {
                pair_[at] = (line[column] - background) * gain;
            }
            at += width;
        }
    }
    end_phase(Phase::Pad);
}

void StripWorker::begin_spectrum(const StripLevel& level, Index pair, Real* half_spectrum) {
    const Index lanes = kernels_.lanes;
    Real* const first = strips_;
    Real* const second = first + row_offset(level.half_columns, lanes);
    kernels_.fft(level.horizontal_fft, pair_, pair_, fft_scratch_);
    kernels_.separate_pair(pair_, level.horizontal_fft.output_rows, level.half_columns, first, second);
    const Rows rows = tables_.natural(level.half_columns);
    const StripPlane spectrum(half_spectrum, level.rows, lanes);
    transpose(first, rows, 2 * pair, spectrum);
    if ((2 * pair + 1) * lanes < level.rows) {
        transpose(second, rows, 2 * pair + 1, spectrum);
    }
    end_phase(Phase::Fft);
}

void StripWorker::transform_columns(const StripLevel& level, Real* start, Index columns) const {
    const StripPlane plane(start, level.rows, kernels_.lanes);
    for (Index strip = 0; strip * kernels_.lanes < columns; ++strip) {
        job_.check();
        kernels_.fft(level.vertical_fft, plane.strip(strip), plane.strip(strip), fft_scratch_);
    }
    end_phase(Phase::Fft);
}

void StripWorker::transpose(const Real* strip, Rows rows, Index index, const StripPlane& target) const {
    kernels_.transpose_strip(strip, rows, target.data + row_offset(index * kernels_.lanes, kernels_.lanes),
                             target.strip_reals);
}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
