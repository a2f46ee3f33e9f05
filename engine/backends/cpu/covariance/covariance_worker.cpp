#include "engine/backends/cpu/covariance/covariance_worker.h"

#include <numeric>

#include "engine/steps/covariance/edge_jumps.h"
#include "engine/steps/scatter/mask_flags.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {
namespace {

Spread spread_of(std::span<const Real> field, const Real* flags) {
    // Several sums, so that no addition waits for the one before it.
    constexpr std::size_t ways = 4;
    std::array<std::array<double, ways>, 3> sums{};
    const auto add = [&](std::size_t at, std::size_t way) {
        const double weight = flags == nullptr || usable_for(flags[at], -1) ? 1 : 0;
        const double offset = weight * (static_cast<double>(field[at]) - field.front());
        sums[0][way] += offset;
        sums[1][way] += offset * offset;
        sums[2][way] += weight;
    };
    std::size_t at = 0;
    for (; at + ways <= field.size(); at += ways) {
        for (std::size_t way = 0; way < ways; ++way) {
            add(at + way, way);
        }
    }
    for (; at < field.size(); ++at) {
        add(at, 0);
    }
    const auto total = [&](std::size_t kind) {
        return std::reduce(sums.at(kind).begin(), sums.at(kind).end());
    };
    return Spread::of(field.front(), total(0), total(1), total(2));
}

/// Calls `visit(y, x)` for each pixel on the image's edges whose column is from `first` up to `end`.
template <class Visit>
void for_each_edge_pixel(Index rows, Index columns, Index first, Index end, const Visit& visit) {
    for (Index x = first; x < end; ++x) {
        for (Index y = 0; y < rows; y += x == 0 || x == columns - 1 ? 1 : rows - 1) {
            visit(y, x);
        }
    }
}

}  // namespace

CovarianceWorker::CovarianceWorker(const CovarianceTables& tables, Pass pass, int threads, Workspace& memory,
                                   const Job& job)
    : tables_(tables),
      layout_(tables.moments),
      image_(tables, pass, threads, memory, job),
      jumps_(memory.take<Real>(layout_.fields * std::ssize(tables.edge_gains))),
      jump_gradients_(memory.take<Real>(
          pass == Pass::Backward && tables.layout.smooth_border ? layout_.fields * tables.pixels() : 0)) {
    if (tables.masked) {
        masked_.emplace(image_, pass, memory);
    }
}

Index CovarianceWorker::estimated_reals(const PlanKey& key, int threads) {
    const CovarianceLayout layout(key.settings, key.input[1]);
    const Index spectra = (layout.signal_count() + layout.fields) * (key.backward ? 2 : 1);
    return spectra * (key.input[2] + 32) * (key.input[3] + 24) +
           (6 + 4 * threads) * (layout.product_count() + 2 * spectra) +
           threads * Transformer::estimated_reals(key.input[2], key.input[3]) +
           (key.masked ? MaskedProducts::estimated_reals(key, threads) : 0);
}

void CovarianceWorker::forward(const Real* fields, const Real* flags, Real* entries) {
    measure(fields, flags);
    constexpr int each = 1024;
    image_.share_out(ceil_div(layout_.entry_count, each), [&](Index task, int /*thread*/) {
        const int first = static_cast<int>(task) * each;
        for (int entry = first; entry < std::min(first + each, layout_.entry_count); ++entry) {
            entries[entry] = static_cast<Real>(image_.moments.entry(entry));
        }
        end_phase(Phase::Rest);
    });
}

void CovarianceWorker::backward(const Real* fields, const Real* flags, const Real* entry_gradients,
                                Real* field_gradients) {
    measure(fields, flags);
    find_moment_gradients(entry_gradients);
    image_.share_out(tables_.half_strips, [this](Index strip, int /*thread*/) { gather_gradients(strip); });
    if (masked_) {
        masked_->differentiate(image_, flags);
    }
    Turns turns;
    image_.share_out(layout_.moduli, [&](Index modulus, int thread) {
        differentiate_modulus(static_cast<int>(modulus), image_.transformers[thread], turns);
    });
    differentiate_fields(fields, flags, entry_gradients, field_gradients);
}

void CovarianceWorker::measure(const Real* fields, const Real* flags) {
    std::fill_n(image_.moments.values, layout_.moment_count(), ComplexPair<double>{});
    transform_fields(fields, flags);
    image_.share_out(layout_.moduli, [this](Index modulus, int thread) {
        transform_modulus(static_cast<int>(modulus), image_.transformers[thread]);
    });
    if (masked_) {
        masked_->measure(image_, flags);
    } else {
        Turns turns;
        image_.share_out(std::ssize(tables_.product_tasks),
                         [&](Index task, int thread) { take_products(task, image_.sums[thread], turns); });
    }
}

void CovarianceWorker::transform_fields(const Real* fields, const Real* flags) {
    const Index rows = tables_.down.length;
    const Index columns = tables_.across.length;
    const Index lanes = tables_.lanes;
    for (Index field = 0; field < layout_.fields; ++field) {
        image_.moments.spreads[field] =
            spread_of({fields + field * rows * columns, fields + (field + 1) * rows * columns}, flags);
    }
    end_phase(Phase::Pad);
    image_.share_out(
        Index{layout_.fields} * (tables_.layout.smooth_border ? 2 : 1), [&](Index task, int thread) {
            const Index field = task % layout_.fields;
            const bool of_jumps = task != field;
            const Real* const values = fields + field * rows * columns;
            const double mean = image_.moments.spreads[field].mean;
            const double scale = tables_.spectrum_scale() / image_.moments.spreads[field].deviation;
            const auto fill = [&](Index strip, Real* half_pair) {
                const Index first = strip * lanes;
                const Index width = std::min(lanes, columns - first);
                tables_.strip_kernels.clear_half(of_jumps || width < lanes ? rows : 0, half_pair);
                for (Index y = 0; !of_jumps && y < rows; ++y) {
                    const Real* const row = values + y * columns + first;
                    std::transform(row, row + width, half_pair + row_offset(y, lanes),
                                   [=](Real value) { return static_cast<Real>((value - mean) * scale); });
                }
                for_each_edge_pixel(
                    rows, columns, first, of_jumps ? first + width : first, [&](Index y, Index x) {
                        const double jump =
                            edge_jump([&](Index at) { return values[at]; }, y * columns + x, rows, columns);
                        half_pair[row_offset(y, lanes) + x - first] = static_cast<Real>(jump * scale);
                    });
            };
            image_.transformers[thread].to_frequency(
                fill, tables_.half_strips,
                of_jumps ? jumps_ + field * tables_.spectrum_reals : image_.spectrum(field), Phase::Fft);
        });
    for (Index field = 0; tables_.layout.smooth_border && field < layout_.fields; ++field) {
        add_through_edges(jumps_ + field * tables_.spectrum_reals, image_.spectrum(field));
    }
}

/// The spectrum's scale goes in with the wavelet, where it costs nothing.
void CovarianceWorker::transform_modulus(int modulus, const Transformer& transformer) const {
    const SparseFilter& filter = tables_.filters[layout_.wavelet_of(modulus)];
    const FilteredStrips filtered = transformer.own_strips(filter);
    const Index signal = layout_.fields + modulus;
    transformer.filter_strips(image_.spectrum(layout_.field_of(modulus)), filter,
                              static_cast<Real>(tables_.spectrum_scale()), filtered);
    transformer.clear_strip();
    const auto fill = [&](Index strip, Real* half_pair) {
        transformer.take_modulus(filtered, strip, half_pair);
        if (masked_) {
            masked_->keep_modulus(modulus, strip, half_pair);
        }
    };
    transformer.to_frequency(fill, image_.kept_strips(signal), image_.spectrum(signal), Phase::FftAndModulus);
    if (!masked_) {
        image_.moments.values[layout_.modulus_mean(modulus)].re =
            image_.spectrum(signal)[tables_.across.there_rows.front()];
    }
}

/// The strip of each signal stays in the cache while a scale's wavelets pass.
void CovarianceWorker::take_products(Index task, ComplexPair<double>* sums, Turns& turns) const {
    const auto [scale, strip] = tables_.product_tasks[task];
    const int count = layout_.fields;
    const WaveletMoments& first = layout_.by_wavelet[scale * layout_.angles];
    const Index signals = first.signals;
    const Index offset = strip * tables_.across.strip_reals;
    const Strips fields{image_.spectra + offset, tables_.spectrum_reals, count};
    const Strips moduli{image_.spectrum(count) + offset, tables_.spectrum_reals, signals - count};
    const std::span all(sums, layout_.angles * signals * signals);
    std::ranges::fill(all, ComplexPair<double>{});
    for (Index angle = 0; angle < layout_.angles; ++angle, sums += signals * signals) {
        if (const StripSupport* const support =
                tables_.filters[scale * layout_.angles + angle].support_in(strip)) {
            tables_.kernels.add_products(support->all(true), fields, fields, {sums, signals});
            tables_.kernels.add_products(support->all(false), fields, moduli, {sums + count, signals});
            tables_.kernels.add_products(support->strongest(), moduli, moduli,
                                         {sums + count * (signals + 1), signals});
        }
    }
    end_phase(Phase::Products);
    ComplexPair<double>* const totals = image_.moments.values + first.first_product;
    turns.take(task, [&] { std::transform(all.begin(), all.end(), totals, totals, std::plus()); });
}

void CovarianceWorker::find_moment_gradients(const Real* entry_gradients) const {
    const auto of_entry = [entry_gradients](int entry) { return entry_gradients[entry]; };
    image_.share_out(layout_.wavelets, [&](Index task, int /*thread*/) {
        const int wavelet = layout_.wavelets - 1 - static_cast<int>(task);  // The largest come first.
        for (int first = 0; first < layout_.by_wavelet[wavelet].signals; ++first) {
            for (int second = 0; second <= first; ++second) {
                const auto gradient =
                    image_.moments.product_gradient(wavelet, first, second, of_entry).as<Real>();
                image_.moment_gradients[layout_.product(wavelet, first, second)] = gradient;
                // NOLINTNEXTLINE(readability-suspicious-call-argument)
                image_.moment_gradients[layout_.product(wavelet, second, first)] = gradient.conjugate();
            }
        }
        end_phase(Phase::Rest);
    });
    image_.share_out(layout_.moduli, [&](Index modulus, int /*thread*/) {
        image_.moments.finish_gradients(static_cast<int>(modulus), of_entry, image_.moment_gradients);
        end_phase(Phase::Rest);
    });
}

/// With a mask no product is over frequencies, so it only clears them.
void CovarianceWorker::gather_gradients(Index strip) const {
    const int count = layout_.fields;
    const Index offset = strip * tables_.across.strip_reals;
    for (Index signal = 0; signal < count + layout_.moduli && strip < image_.kept_strips(signal); ++signal) {
        std::fill_n(image_.gradient(signal) + offset, tables_.across.strip_reals, Real{0});
    }
    for (Index wavelet = 0; !masked_ && wavelet < layout_.wavelets; ++wavelet) {
        const StripSupport* const support = tables_.filters[wavelet].support_in(strip);
        if (support == nullptr) {
            continue;
        }
        const auto add = [&](const WeightedRows& weights, int first, int second) {
            const auto from = [&](Real* all, int signal) -> Strips {
                return {all + signal * tables_.spectrum_reals + offset, tables_.spectrum_reals,
                        signal == 0 ? count : layout_.by_wavelet[wavelet].signals - count};
            };
            tables_.kernels.add_gradients(weights, from(image_.gradients, first),
                                          from(image_.spectra, second),
                                          image_.products(image_.moment_gradients, wavelet, first, second));
        };
        add(support->all(true), 0, 0);
        add(support->all(false), 0, count);
        add(support->all(false), count, 0);
        add(support->strongest(), count, count);
    }
    end_phase(Phase::Products);
}

void CovarianceWorker::differentiate_modulus(int modulus, const Transformer& transformer,
                                             Turns& turns) const {
    const SparseFilter& filter = tables_.filters[layout_.wavelet_of(modulus)];
    const FilteredStrips filtered = transformer.own_strips(filter);
    const Index signal = layout_.fields + modulus;
    const auto scale = static_cast<Real>(tables_.spectrum_scale());
    if (!masked_) {
        image_.gradient(signal)[tables_.across.there_rows.front()] +=
            image_.moment_gradients[layout_.modulus_mean(modulus)].re;
    }
    transformer.filter_strips(image_.spectrum(layout_.field_of(modulus)), filter, scale, filtered);
    transformer.clear_strip();
    const auto take = [&](Index strip, StripRows half_pair) {
        if (masked_) {
            masked_->add_modulus_gradient(modulus, strip, half_pair);
        }
        const StripRows values{transformer.spare_strip(), half_pair.rows};
        transformer.convolve(filtered, strip, values.start);
        tables_.strip_kernels.modulus_adjoint(values, half_pair, values);
        transformer.convolve_adjoint(filtered, strip, values.start);
    };
    transformer.to_space(image_.gradient(signal), image_.kept_strips(signal), take, Phase::FftAndModulus);
    transformer.transform_back(filtered);
    turns.take(modulus, [&] {
        transformer.unfilter_strips(filtered, filter, scale, image_.gradient(layout_.field_of(modulus)));
    });
}

void CovarianceWorker::differentiate_fields(const Real* fields, const Real* flags,
                                            const Real* entry_gradients, Real* field_gradients) const {
    const Index rows = tables_.down.length;
    const Index columns = tables_.across.length;
    const bool smooth = tables_.layout.smooth_border;
    for (Index field = 0; smooth && field < layout_.fields; ++field) {
        std::fill_n(jumps_ + field * tables_.spectrum_reals, tables_.spectrum_reals, Real{0});
        add_through_edges(image_.gradient(field), jumps_ + field * tables_.spectrum_reals);
    }
    image_.share_out(Index{layout_.fields} * (smooth ? 2 : 1), [&](Index task, int thread) {
        const Index field = task % layout_.fields;
        const bool of_jumps = task != field;
        Real* const plane = (of_jumps ? jump_gradients_ : field_gradients) + field * rows * columns;
        const auto take = [&](Index strip, StripRows half_pair) {
            const Index first = strip * tables_.lanes;
            tables_.strip_kernels.store_pair(
                half_pair.start, half_pair.rows, std::min(tables_.lanes, columns - first),
                static_cast<Real>(tables_.spectrum_scale()), plane + first, columns);
        };
        image_.transformers[thread].to_space(
            of_jumps ? jumps_ + field * tables_.spectrum_reals : image_.gradient(field), tables_.half_strips,
            take, Phase::Fft);
    });
    image_.share_out(layout_.fields, [&](Index field, int /*thread*/) {
        const Index start = field * rows * columns;
        Real* const gradient = field_gradients + start;
        for_each_edge_pixel(rows, columns, 0, smooth ? columns : 0, [&](Index y, Index x) {
            gradient[y * columns + x] += static_cast<Real>(edge_jump(
                [&](Index at) { return jump_gradients_[start + at]; }, y * columns + x, rows, columns));
        });
        const Spread spread = image_.moments.spreads[field];
        const double of_ratio = entry_gradients[field * layout_.field_entries];
        for (Index at = 0; at < rows * columns; ++at) {
            const bool valid = flags == nullptr || usable_for(flags[at], -1);
            gradient[at] = static_cast<Real>(
                spread.pixel_gradient(fields[start + at], gradient[at], valid ? of_ratio : 0));
        }
        end_phase(Phase::Pad);
    });
}

void CovarianceWorker::add_through_edges(const Real* source, Real* target) const {
    const Real* const gains = tables_.edge_gains.data();
    for (Index strip = 0; strip < tables_.spectrum_reals; strip += tables_.across.strip_reals) {
        for (Index at = strip; at < strip + row_offset(tables_.across.length, tables_.lanes); ++at) {
            target[at] += gains[at] * source[at];
        }
    }
    end_phase(Phase::Filter);
}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
