#include "engine/backends/cpu/scatter/bundles/bundle_worker.h"

#include <algorithm>

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {

BundleWorker::BundleWorker(const BundleTables& tables, Pass pass, Workspace& memory, const Job& job)
    : tables_(tables), cascade_(tables.geometry.cascade), kernels_(tables.kernels), job_(job) {
    const ScatterGeometry& geometry = tables.geometry;
    const BundleGrid& top = tables.levels.front().grid;
    const auto rows = [&](Index count) { return memory.take<Real>(row_offset(count, kernels_.lanes)); };
    work_ = rows(top.lines * top.pitch());
    pair_ = rows(top.lines * top.pitch() + BandedLowPass::block);
    narrowed_ = rows(pass == Pass::Forward ? top.lines * banded_pitch(geometry.columns.outputs)
                                           : geometry.columns.outputs * banded_pitch(top.lines));
    averaged_ = rows(geometry.columns.outputs * banded_pitch(geometry.rows.outputs));
    fft_scratch_ = rows(tables.scratch_rows);
    // The first layer of each order is its largest.
    for (const Layer& layer : cascade_.layers) {
        if (layer.order < std::ssize(held_)) {
            continue;
        }
        const Index half_spectrum = sum_reals(tables, layer);
        for (Held& held : std::span(held_.emplace_back()).first(layer.order > 0 ? 2 : 1)) {
            held.spectrum = memory.take<Real>(half_spectrum);
            if (layer.order > 0 && pass == Pass::Backward) {
                held.convolved = memory.take<Real>(tables.levels[layer.level].grid.reals());
                held.sums = memory.take<Real>(half_spectrum);
            }
        }
    }
}

double BundleWorker::estimated_bytes(const ScatterGeometry& geometry) {
    // Two half spectra for each order with children, and at most four whole strips.
    const Index points =
        (geometry.rows.padded + BandedLowPass::block) * (geometry.columns.padded + BandedLowPass::block);
    return static_cast<double>((4 + geometry.paths.order) * row_offset(points, scatter_kernels().lanes)) *
           sizeof(Real);
}

Index BundleWorker::sum_reals(const BundleTables& tables, const Layer& layer) {
    const BundleGrid& grid = tables.levels[layer.level].grid;
    return layer.children.empty() ? 0 : row_offset(grid.lines * grid.half_columns(), grid.lanes);
}

void BundleWorker::take(const Planes& planes) {
    const Index input_size = tables_.geometry.input_size();
    const Index output_size = tables_.geometry.output_size();
    planes_ = planes;
    held_[0][0].sums = planes.root_sums;
    plane_scales_.clear();
    gradient_gains_.clear();
    for (Index lane = 0; lane < planes.count; ++lane) {
        plane_scales_.push_back(magnitude_of(planes.input + lane * input_size, input_size));
        if (planes.map_gradients != nullptr) {
            gradient_gains_.push_back(1 /
                                      magnitude_of(planes.map_gradients + lane * output_size, output_size));
        }
    }
}

void BundleWorker::propagate(const SignalGroup& group) {
    const BundleLevel& level = tables_.levels[group.layer->level];
    fill_pair(group, [&](const BundleWavelet& wavelet, const Real* parent, Index half) {
        kernels_.filter_bundle(wavelet, parent, work_);
        end_phase(Phase::Filter);
        kernels_.fft_modulus(level.fft, work_, work_, pair_ + half * kernels_.lanes, fft_scratch_);
    });
    average(group);
    keep_spectra(*group.layer);
}

void BundleWorker::recompute(const SignalGroup& group) {
    const Layer& layer = *group.layer;
    const BundleLevel& level = tables_.levels[layer.level];
    fill_pair(group, [&](const BundleWavelet& wavelet, const Real* parent, Index half) {
        Real* const convolved = held_[layer.order][half].convolved;
        kernels_.filter_bundle(wavelet, parent, convolved);
        end_phase(Phase::Filter);
        kernels_.fft(level.fft, convolved, convolved, fft_scratch_);
        if (!layer.children.empty()) {
            kernels_.modulus({convolved, level.fft.output_rows},
                             {pair_ + half * kernels_.lanes, level.point_rows});
        }
    });
    keep_spectra(layer);
}

void BundleWorker::differentiate(const SignalGroup& group) {
    const Layer& layer = *group.layer;
    const BundleLevel& level = tables_.levels[layer.level];
    begin_layer(layer.order, layer.scale);
    spread(group);
    if (!layer.children.empty()) {
        add_children(group);
    }
    if (layer.order == 0) {
        fold();
        return;
    }
    for (Index half = 0; half < group.count; ++half) {
        Real* const gradient = gradient_of(layer, half);
        kernels_.modulus_adjoint({held_[layer.order][half].convolved, level.fft.output_rows},
                                 {pair_ + half * kernels_.lanes, level.point_rows},
                                 {gradient, level.point_rows});
        kernels_.fft(level.fft, gradient, gradient, fft_scratch_);
        end_phase(Phase::FftAndModulus);
    }
}

void BundleWorker::add_to_parent(const SignalGroup& group) {
    const Layer& layer = *group.layer;
    for (Index half = group.count - 1; half >= 0; --half) {
        const Index signal = group.first + half;
        Real* const sums = parent_of(layer, signal).sums;
        if (cascade_.is_last_child(layer, signal)) {
            std::fill_n(sums, sum_reals(tables_, cascade_.parent(layer)), Real{0});
        }
        kernels_.filter_bundle_adjoint(tables_.wavelet(layer, signal),
                                       {gradient_of(layer, half), tables_.levels[layer.level].frequency_rows},
                                       sums);
    }
    end_phase(Phase::Filter);
}

template <class FillHalf>
void BundleWorker::fill_pair(const SignalGroup& group, const FillHalf& fill_half) {
    const Layer& layer = *group.layer;
    job_.check();
    begin_layer(layer.order, layer.scale);
    if (layer.order == 0) {
        pad();
        return;
    }
    for (Index half = 0; half < group.count; ++half) {
        const Index signal = group.first + half;
        fill_half(tables_.wavelet(layer, signal), parent_of(layer, signal).spectrum, half);
        end_phase(Phase::FftAndModulus);
    }
    if (const BundleGrid& grid = tables_.levels[layer.level].grid; group.count == 1) {
        kernels_.clear_half(grid.lines * grid.pitch(), pair_ + kernels_.lanes);
    }
}

void BundleWorker::pad() {
    const Index size = tables_.geometry.input_size();
    std::vector<Real> gains;
    std::vector<Real> backgrounds(kernels_.lanes);
    for (Index lane = 0; lane < planes_.count; ++lane) {
        gains.push_back(1 / plane_scales_[lane]);
        backgrounds[lane] = tables_.geometry.background(planes_.input + lane * size) * gains.back();
    }
    kernels_.load_bundle(planes_.input, size, gains, {work_, tables_.input_rows});
    kernels_.pad_bundle(work_, tables_.sources, backgrounds.data(),
                        {pair_, tables_.levels.front().point_rows});
    end_phase(Phase::Pad);
}

void BundleWorker::average(const SignalGroup& group) {
    const ScatterGeometry& geometry = tables_.geometry;
    const BundleLevel& level = tables_.levels[group.layer->level];
    const Index lanes = kernels_.lanes;
    for (Index y = 0; y < level.grid.lines; ++y) {
        kernels_.banded_low_pass(level.horizontal_low_pass, pair_ + level.grid.row(y, 0), group.count,
                                 narrowed_ + row_offset(y * banded_pitch(geometry.columns.outputs), lanes));
    }
    for (Index x = 0; x < geometry.columns.outputs; ++x) {
        kernels_.banded_low_pass(level.vertical_low_pass, narrowed_ + row_offset(x, lanes), group.count,
                                 averaged_ + row_offset(x * banded_pitch(geometry.rows.outputs), lanes));
    }
    for (Index half = 0; half < group.count; ++half) {
        const Index map = group.layer->maps[group.first + half];
        kernels_.store_bundle(averaged_ + half * lanes, tables_.outputs, plane_scales_,
                              planes_.maps + map * geometry.map_size(), geometry.output_size());
    }
    end_phase(Phase::LowPass);
}

void BundleWorker::keep_spectra(const Layer& layer) {
    if (layer.children.empty()) {
        return;
    }
    const BundleLevel& level = tables_.levels[layer.level];
    const auto& [first, second] = held_[layer.order];
    kernels_.fft(level.fft, pair_, pair_, fft_scratch_);
    kernels_.separate_pair(pair_, level.mirrored_rows, level.grid.lines * level.grid.half_columns(),
                           first.spectrum, layer.order > 0 ? second.spectrum : work_);
    end_phase(Phase::Fft);
}

void BundleWorker::spread(const SignalGroup& group) {
    const ScatterGeometry& geometry = tables_.geometry;
    const BundleLevel& level = tables_.levels[group.layer->level];
    const Index lanes = kernels_.lanes;
    for (Index half = 0; half < group.count; ++half) {
        const Index map = group.layer->maps[group.first + half];
        kernels_.load_bundle(planes_.map_gradients + map * geometry.map_size(), geometry.output_size(),
                             gradient_gains_, {averaged_ + half * lanes, tables_.outputs});
    }
    for (Index x = 0; x < geometry.columns.outputs; ++x) {
        kernels_.banded_low_pass(
            level.vertical_adjoint, averaged_ + row_offset(x * banded_pitch(geometry.rows.outputs), lanes),
            group.count, narrowed_ + row_offset(x * banded_pitch(level.grid.lines), lanes));
    }
    // A line's last block may run into the next line, which is written after it.
    for (Index y = 0; y < level.grid.lines; ++y) {
        kernels_.banded_low_pass(level.horizontal_adjoint, narrowed_ + row_offset(y, lanes), group.count,
                                 pair_ + level.grid.row(y, 0));
    }
    end_phase(Phase::LowPass);
}

void BundleWorker::add_children(const SignalGroup& group) {
    const BundleLevel& level = tables_.levels[group.layer->level];
    const auto& [first, second] = held_[group.layer->order];
    std::fill_n(work_, level.grid.reals(), Real{0});
    kernels_.separate_pair_adjoint(first.sums, group.count == 2 ? second.sums : nullptr,
                                   level.grid.lines * level.grid.half_columns(),
                                   {work_, level.natural_mirrored_rows});
    kernels_.fft(level.fft, work_, work_, fft_scratch_);
    kernels_.add_rows({work_, level.fft.output_rows}, {pair_, level.point_rows});
    end_phase(Phase::Fft);
}

/// The adjoint of padding adds each mirrored sample to its source.
void BundleWorker::fold() const {
    const std::vector<RowOffset>& rows = tables_.levels.front().point_rows;
    const Index size = tables_.geometry.input_size();
    std::fill_n(planes_.input_gradient, planes_.count * size, Real{0});
    for (Index lane = 0; lane < planes_.count; ++lane) {
        const Real scale = 1 / gradient_gains_[lane];
        for (std::size_t point = 0; point < rows.size(); ++point) {
            if (const Index source = tables_.sources[point]; source >= 0) {
                planes_.input_gradient[lane * size + source] += pair_[rows[point] + lane] * scale;
            }
        }
    }
    end_phase(Phase::Pad);
}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
