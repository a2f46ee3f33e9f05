#include "engine/backends/cpu/signal/signal_worker.h"

#include "engine/backends/cpu/scatter/planes.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {
namespace {

/// Visits the pieces of `all` that lie in one period, with their offset in it and their place in the period.
template <class Visit>
void for_each_period(const Interval& all, Index period, const Visit& visit) {
    for (Index offset = 0, count = 0; offset < all.count; offset += count) {
        const Index first = (all.first + offset) & (period - 1);
        count = std::min(period - first, all.count - offset);
        visit(offset, first, count);
    }
}

Index farthest_of(const Interval& bins) {
    return std::max(-bins.first, bins.end() - 1);
}

}  // namespace

SignalWorker::SignalWorker(const SignalGeometry& geometry, const SignalTables& tables, Pass pass,
                           Workspace& memory, const Job& job)
    : geometry_(geometry),
      tables_(tables),
      kernels_(tables.kernels),
      job_(job),
      strip_(memory.take<Real>(Bins::reals(tables.length))),
      held_(geometry.banks.size() + 1) {
    const auto take_bins = [&](Index count) {
        Real* const start = memory.take<Real>(Bins::reals(count));
        return start != nullptr ? Bins::in(start, count) : Bins();
    };
    bins_ = take_bins(tables.length);
    Index halo = Bins::slack;
    std::vector<std::array<Index, 2>> sizes(held_.size());
    for (const Layer& layer : geometry.cascade.layers) {
        halo = std::max(halo, round_up(tables.at(layer.level).taps.taps.size(), Bins::slack));
        auto& [bins, points] = sizes[layer.order];
        bins = std::max(bins, tables.layers[layer.number].bins.count);
        points = std::max(points, fft_of(layer).length);
    }
    for (Real*& samples : samples_) {
        samples = memory.take<Real>(tables.length + 2 * halo);
        samples += samples != nullptr ? halo : 0;
    }
    for (std::size_t order = 0; order < held_.size(); ++order) {
        for (Index slot = 0; slot < (order > 0 ? width() : 1); ++slot) {
            held_[order].spectra[slot] = take_bins(sizes[order][0]);
            if (pass == Pass::Backward && order > 0) {
                held_[order].gradients[slot] = take_bins(sizes[order][0]);
                held_[order].convolved[slot] = memory.take<Real>(Bins::reals(sizes[order][1]));
            }
        }
    }
}

double SignalWorker::estimated_bytes(const SignalGeometry& geometry, Index block_length, bool backward) {
    constexpr double least_bytes = 16384;
    const double halo = std::min(static_cast<double>(block_length),
                                 2 * deviations_for(negligible.tail) * geometry.low_pass.duration());
    return least_bytes + ((backward ? 32 : 14) * static_cast<double>(block_length) + 4 * halo) * sizeof(Real);
}

void SignalWorker::take(const BlockInHand& block) {
    hand_ = block;
    if (block.root_sums != nullptr) {
        held_[0].gradients[0] = Bins::in(block.root_sums, tables_.layers.front().bins.count);
    }
}

std::pair<const SignalTables::Filter&, Index> SignalWorker::source_of(const Layer& layer,
                                                                      Index signal) const {
    return {tables_.layers[layer.number].wavelets[signal % layer.wavelets.count],
            signal / layer.wavelets.count - held_[layer.order - 1].first};
}

Interval SignalWorker::kept(const Layer& layer) const {
    return subsampled(hand_.block.kept, geometry_.global ? layer.level : geometry_.output_level);
}

double SignalWorker::gain(const Layer& layer) const {
    return geometry_.gain(layer) /
           static_cast<double>(geometry_.global ? subsampled(geometry_.kept, layer.level).count : 1);
}

void SignalWorker::begin(const SignalGroup& group) {
    job_.check();
    begin_layer(group.layer->order, group.layer->scale);
    held_[group.layer->order].first = group.first;
}

void SignalWorker::pad() {
    Real* const samples = samples_[0];
    const Real background = background_ = background_of(hand_.input, geometry_.axis.inputs);
    if (geometry_.axis.border == Border::Zero || tables_.length < tables_.strips.lanes) {
        std::fill_n(samples, std::max(tables_.length, tables_.strips.lanes), -background);
    }
    const auto less_background = [background](Real value) { return value - background; };
    for (const auto& [offset, sources, mirrored] : geometry_.runs(hand_.block.positions)) {
        const std::span run(hand_.input + sources.first, sources.count);
        mirrored ? std::transform(run.rbegin(), run.rend(), samples + offset, less_background)
                 : std::transform(run.begin(), run.end(), samples + offset, less_background);
    }
    magnitude_ = magnitude_of(samples, tables_.length);
    std::for_each_n(samples, tables_.length, [scale = 1 / magnitude_](Real& value) { value *= scale; });
    end_phase(Phase::Pad);
}

void SignalWorker::filter(Bins spectrum, const Layer& of, const SignalTables::Filter& by, const LineFft& fft,
                          Real* strip) {
    const Bins band = spectrum + (by.first - tables_.layers[of.number].bins.first);
    for_each_period({0, std::ssize(by.gains)}, fft.length, [&](Index offset, Index /*first*/, Index count) {
        kernels_.multiply(band + offset, &by.gains[offset], count, bins_, offset > 0);
    });
    kernels_.spread(fft, bins_, std::min<Index>(std::ssize(by.gains), fft.length), strip);
}

void SignalWorker::add_filtered(Bins bins, const LineFft& fft, const SignalTables::Filter& by,
                                const Layer& of, Bins sums) const {
    const Bins band = sums + (by.first - tables_.layers[of.number].bins.first);
    for_each_period({0, std::ssize(by.gains)}, fft.length, [&](Index offset, Index /*first*/, Index count) {
        kernels_.multiply(bins, &by.gains[offset], count, band + offset, true);
    });
}

void SignalWorker::filter_parent(const Layer& layer, Index signal, Real* strip) {
    const auto [wavelet, parent] = source_of(layer, signal);
    filter(held_[layer.order - 1].spectra[parent], geometry_.cascade.parent(layer), wavelet, fft_of(layer),
           strip);
    end_phase(Phase::Filter);
}

void SignalWorker::take_spectra(const SignalGroup& group) {
    const LineFft& fft = fft_of(*group.layer);
    const Interval& wanted = tables_.layers[group.layer->number].bins;
    const std::array<Bins, 2>& targets = held_[group.layer->order].spectra;
    kernels_.interleave(samples_[0], group.count > 1 ? samples_[1] : nullptr, 1, fft.rows, strip_);
    tables_.strips.fft(fft.strip, strip_, strip_, nullptr);
    kernels_.collect(fft, strip_, farthest_of(wanted), bins_);
    bins_.re[fft.length] = bins_.re[0];
    bins_.im[fft.length] = bins_.im[0];
    for_each_period(wanted, fft.length, [&](Index offset, Index bin, Index count) {
        kernels_.separate(bins_ + bin, bins_ + (fft.length - bin), count, targets[0] + offset,
                          group.count > 1 ? targets[1] + offset : Bins());
    });
    end_phase(Phase::Fft);
}

void SignalWorker::average_samples(const Layer& layer, Index signal, Real* samples) const {
    const Interval own = kept(layer);
    const double scale = gain(layer) * magnitude_;
    if (geometry_.global) {
        hand_.shares[layer.maps[signal]] = scale * kernels_.sum(samples + own.first, own.count);
        return;
    }
    const FrameTaps& kernel = tables_.at(layer.level).taps;
    const Index length = fft_of(layer).length;
    const Index first = own.first * kernel.stride - kernel.before;
    const Index end = first + (own.count - 1) * kernel.stride + kernel.taps.size();
    for (const Interval& halo : {Interval{first, -first}, Interval{length, end - length}}) {
        for_each_period(halo, length, [&](Index offset, Index source, Index count) {
            std::copy_n(samples + source, count, samples + halo.first + offset);
        });
    }
    kernels_.average(kernel, samples, own, static_cast<Real>(scale),
                     hand_.output + layer.maps[signal] * geometry_.frames() + hand_.block.first_frame);
}

void SignalWorker::average_spectrum(const Layer& layer, Index signal, Bins spectrum) {
    const LineFft& fft = tables_.at(geometry_.output_level).fft;
    filter(spectrum, layer, tables_.at(layer.level).low_pass, fft, strip_);
    tables_.strips.fft(fft.strip, strip_, strip_, nullptr);
    kernels_.real_parts(fft, strip_, samples_[0]);
    const Interval frames = kept(layer);
    std::transform(
        samples_[0] + frames.first, samples_[0] + frames.end(),
        hand_.output + layer.maps[signal] * geometry_.frames() + hand_.block.first_frame,
        [scale = static_cast<Real>(gain(layer) * magnitude_),
         background = layer.order == 0 ? background_ : 0](Real value) { return scale * value + background; });
}

void SignalWorker::propagate(const SignalGroup& group) {
    const Layer& layer = *group.layer;
    const bool in_time = geometry_.global || (layer.order > 0 && layer.children.empty() &&
                                              tables_.at(layer.level).taps.taps.size() > 0);
    const bool needs_spectra = !in_time || !layer.children.empty();
    begin(group);
    for (Index slot = 0; slot < group.count; ++slot) {
        Real* const samples = samples_[needs_spectra ? slot : 0];
        if (layer.order == 0) {
            pad();
        } else {
            filter_parent(layer, group.first + slot, strip_);
            tables_.strips.fft_modulus(fft_of(layer).strip, strip_, strip_, samples, nullptr);
            end_phase(Phase::FftAndModulus);
        }
        if (in_time) {
            average_samples(layer, group.first + slot, samples);
            end_phase(Phase::LowPass);
        }
    }
    if (needs_spectra) {
        take_spectra(group);
    }
    for (Index slot = 0; !in_time && slot < group.count; ++slot) {
        average_spectrum(layer, group.first + slot, held_[layer.order].spectra[slot]);
        end_phase(Phase::LowPass);
    }
}

void SignalWorker::recompute(const SignalGroup& group) {
    const Layer& layer = *group.layer;
    const LineFft& fft = fft_of(layer);
    begin(group);
    if (layer.order == 0) {
        pad();
    }
    for (Index slot = 0; layer.order > 0 && slot < group.count; ++slot) {
        Real* const convolved = held_[layer.order].convolved[slot];
        filter_parent(layer, group.first + slot, convolved);
        tables_.strips.fft(fft.strip, convolved, convolved, nullptr);
        if (!layer.children.empty()) {
            kernels_.modulus(fft, convolved, samples_[slot]);
        }
        end_phase(Phase::FftAndModulus);
    }
    if (!layer.children.empty()) {
        take_spectra(group);
    }
}

void SignalWorker::clear(Bins gradient, const Layer& layer) const {
    std::fill_n(gradient.re, tables_.layers[layer.number].bins.count, 0);
    std::fill_n(gradient.im, tables_.layers[layer.number].bins.count, 0);
}

void SignalWorker::sum_gradients(const Layer& layer, Index signal, Bins gradient) {
    const LineFft& fft = fft_of(layer);
    const Interval own = kept(layer);
    const Real* const given = hand_.output_gradient + layer.maps[signal] * geometry_.frames();
    Real* const samples = samples_[0];
    if (!geometry_.global) {
        const LineFft& of_frames = tables_.at(geometry_.output_level).fft;
        const SignalTables::Filter& low_pass = tables_.at(layer.level).low_pass;
        std::fill_n(samples, of_frames.rows * tables_.strips.lanes, 0);
        std::copy_n(given + hand_.block.first_frame, own.count, samples + own.first);
        kernels_.interleave(samples, nullptr, static_cast<Real>(gain(layer)), of_frames.rows, strip_);
        tables_.strips.fft(of_frames.strip, strip_, strip_, nullptr);
        kernels_.collect(of_frames, strip_, std::ssize(low_pass.gains), bins_);
        add_filtered(bins_, of_frames, low_pass, layer, gradient);
        end_phase(Phase::LowPass);
    }
    // Only the real part is wanted, so a negative frequency can stand in as its opposite.
    const Interval& held = tables_.layers[layer.number].bins;
    const Index count = std::min(farthest_of(held) + 1, fft.length);
    std::fill_n(bins_.re, count, 0);
    std::fill_n(bins_.im, count, 0);
    const Bins zero = gradient + -held.first;
    const auto fold = [&](const Interval& all, Index way) {
        for_each_period(all, fft.length, [&](Index offset, Index first, Index length) {
            kernels_.add_conjugates(zero + way * (all.first + offset), way, length, bins_ + first);
        });
    };
    fold({0, held.end()}, 1);
    fold({1, -held.first}, -1);
    kernels_.spread(fft, bins_, count, strip_);
    tables_.strips.fft(fft.strip, strip_, strip_, nullptr);
    kernels_.real_parts(fft, strip_, samples);
    end_phase(Phase::Fft);
    if (geometry_.global) {
        std::for_each_n(samples + own.first, own.count,
                        [share = static_cast<Real>(gain(layer) * *given)](Real& value) { value += share; });
        end_phase(Phase::LowPass);
    }
}

void SignalWorker::add_to_input() const {
    for (const auto& [offset, sources, mirrored] : geometry_.runs(hand_.block.positions)) {
        const std::span run(samples_[0] + offset, sources.count);
        Real* const target = hand_.input_gradient + sources.first;
        mirrored ? std::transform(run.rbegin(), run.rend(), target, target, std::plus())
                 : std::transform(run.begin(), run.end(), target, target, std::plus());
    }
    end_phase(Phase::Pad);
}

void SignalWorker::differentiate(const SignalGroup& group) {
    const Layer& layer = *group.layer;
    const LineFft& fft = fft_of(layer);
    const Held& held = held_[layer.order];
    begin(group);
    for (Index slot = 0; slot < group.count; ++slot) {
        if (layer.children.empty()) {
            clear(held.gradients[slot], layer);
        }
        sum_gradients(layer, group.first + slot, held.gradients[slot]);
        if (layer.order == 0) {
            hand_.turns->take(hand_.turn, [this] { add_to_input(); });
            return;
        }
        kernels_.modulus_adjoint(fft, held.convolved[slot], samples_[0], strip_);
        end_phase(Phase::Modulus);
        tables_.strips.fft(fft.strip, strip_, strip_, nullptr);
        kernels_.collect(fft, strip_, std::ssize(source_of(layer, group.first + slot).first.gains),
                         Bins::in(held.convolved[slot], fft.length));
        end_phase(Phase::Fft);
    }
}

void SignalWorker::add_to_parent(const SignalGroup& group) {
    const Layer& layer = *group.layer;
    const Layer& parent = geometry_.cascade.parent(layer);
    for (Index slot = group.count - 1; slot >= 0; --slot) {
        const auto [wavelet, of] = source_of(layer, group.first + slot);
        const Bins sums = held_[parent.order].gradients[of];
        if (geometry_.cascade.is_last_child(layer, group.first + slot)) {
            clear(sums, parent);
        }
        add_filtered(Bins::in(held_[layer.order].convolved[slot], fft_of(layer).length), fft_of(layer),
                     wavelet, parent, sums);
    }
    end_phase(Phase::Filter);
}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
