#include "engine/backends/cpu/covariance/masked_products.h"

#include "engine/steps/scatter/mask_flags.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {
namespace {

Index most_filtered_reals(const CovarianceTables& tables) {
    Index most = 0;
    for (Index wavelet = 0; wavelet < tables.moments.wavelets; ++wavelet) {
        most = std::max<Index>(
            most, tables.moments.by_wavelet[wavelet].signals * std::ssize(tables.filters[wavelet].strips));
    }
    return most * tables.across.strip_reals;
}

}  // namespace

MaskedProducts::MaskedProducts(const ImageState& image, Pass pass, Workspace& memory)
    : tables_(image.tables),
      layout_(tables_.moments),
      plane_reals_(tables_.space_strips * tables_.down.strip_reals + row_offset(5, tables_.lanes)),
      moduli_(memory.take<Real>(layout_.moduli * plane_reals_)),
      modulus_gradients_(memory.take<Real>(pass == Pass::Backward ? layout_.moduli * plane_reals_ : 0)),
      weights_(memory.take<Real>(plane_reals_)),
      ones_(memory.take<Real>(tables_.down.strip_reals)),
      filtered_(memory.take<Real>(most_filtered_reals(tables_))),
      scratch_(make_workers(std::ssize(image.transformers), memory, [&] {
          const Index signals = tables_.layout.signal_count();
          return Scratch{memory.take<Real>(signals * tables_.down.strip_reals),
                         memory.take<Real>(pass == Pass::Backward ? signals * tables_.down.strip_reals : 0)};
      })) {}

Index MaskedProducts::estimated_reals(const PlanKey& key, int threads) {
    const CovarianceLayout layout(key.settings, key.input[1]);
    const Index rows = key.input[2] + 32;
    const Index columns = key.input[3] + 24;
    Index filtered = 0;
    for (Index j = 0; j < layout.bank.scales; ++j) {
        // A wavelet reaches no further than this share of the frequencies.
        const double reach =
            (1 + 3 * std::max(1.0, layout.bank.slant)) / static_cast<double>(power_of_two(j));
        const auto kept = static_cast<Index>(std::min(reach, 1.0) * static_cast<double>(key.input[2])) + 32;
        filtered = std::max(filtered, layout.signal_count(j) * 2 * kept * columns);
    }
    const Index signals = layout.signal_count();
    return filtered + (key.backward ? 2 : 1) * signals * 2 * rows * (columns + Index{16} * threads);
}

void MaskedProducts::keep_modulus(Index modulus, Index strip, const Real* half_pair) const {
    const Index lanes = tables_.lanes;
    const auto scale = static_cast<Real>(1 / tables_.spectrum_scale());
    Real* const kept = planes(moduli_, strip, 0).start + modulus * plane_reals_;
    for (const RowOffset row : tables_.down.there.output_rows) {
        std::transform(half_pair, half_pair + lanes, kept + row,
                       [scale](Real value) { return value * scale; });
        half_pair += 2 * lanes;
    }
    tables_.strip_kernels.clear_half(tables_.down.length, kept + lanes);
}

void MaskedProducts::add_modulus_gradient(Index modulus, Index strip, StripRows half_pair) const {
    const auto scale = static_cast<Real>(1 / tables_.spectrum_scale());
    const Real* const own = planes(modulus_gradients_, strip, 0).start + modulus * plane_reals_;
    for (const RowOffset row : half_pair.rows) {
        std::transform(own + row, own + row + tables_.lanes, half_pair.start + row, half_pair.start + row,
                       [scale](Real value, Real sum) { return sum + value * scale; });
    }
}

void MaskedProducts::measure(const ImageState& image, const Real* flags) {
    const int fields = layout_.fields;
    for_each_wavelet(image, flags, [&](int wavelet, double share) {
        const Index signals = layout_.by_wavelet[wavelet].signals;
        const Index products = signals * signals;
        Turns turns;
        image.share_out(tables_.space_strips, [&](Index strip, int thread) {
            convolve(image, wavelet, strip, thread);
            Real* const convolved = scratch_[thread].convolved;
            ComplexPair<double>* const sums = image.sums[thread];
            const Strips of_fields = strips(convolved, 0, fields);
            const Strips of_moduli = strips(convolved, fields, signals - fields);
            const auto add = [&](Strips firsts, Strips seconds, Index first_sum, Index stride) {
                tables_.kernels.add_products(weights_of(strip), firsts, seconds, {sums + first_sum, stride});
            };
            std::fill_n(sums, products + 2 * Index{fields}, ComplexPair<double>{});
            add(of_fields, of_fields, 0, signals);
            add(of_fields, planes(moduli_, strip, of_moduli.count), fields, signals);
            add(of_moduli, of_moduli, fields * (signals + 1), signals);
            add(own_planes(moduli_, strip, wavelet), {ones_, 0, 1}, products, 2);
            add(of_fields, {ones_, 0, 1}, products + 1, 2);
            end_phase(Phase::Products);
            turns.take(strip, [&] {
                ComplexPair<double>* const totals = image.moments.values;
                for (Index at = 0; at < products; ++at) {
                    totals[layout_.product(wavelet, 0, 0) + at] += sums[at] * share;
                }
                for (int field = 0; field < fields; ++field) {
                    const ComplexPair<double>* const means = sums + products + 2 * Index{field};
                    totals[layout_.modulus_mean(layout_.modulus(field, wavelet))] += means[0] * share;
                    totals[layout_.transform_mean(layout_.modulus(field, wavelet))] += means[1] * share;
                }
            });
        });
    });
}

void MaskedProducts::differentiate(const ImageState& image, const Real* flags) {
    const int fields = layout_.fields;
    ComplexPair<Real>* const factors = image.moment_gradients;
    image.share_out(layout_.moduli, [&](Index modulus, int /*thread*/) {
        std::fill_n(modulus_gradients_ + modulus * plane_reals_, plane_reals_, Real{0});
    });
    for_each_wavelet(image, flags, [&](int wavelet, double share) {
        const Index signals = layout_.by_wavelet[wavelet].signals;
        const Real scale = std::isfinite(share) ? static_cast<Real>(share) : 0;
        const auto means = [&](int first) { return ComplexMatrix<Real>{factors + first, layout_.angles}; };
        const auto weigh = [scale](ComplexMatrix<Real> matrix, Index count) {
            for (Index at = 0; at < count; ++at) {
                matrix.start[at * matrix.stride] = matrix.start[at * matrix.stride] * scale;
            }
            return matrix;
        };
        weigh({factors + layout_.product(wavelet, 0, 0), 1}, signals * signals);
        const auto of_modulus_means = weigh(means(layout_.modulus_mean(layout_.modulus(0, wavelet))), fields);
        const auto of_transform_means =
            weigh(means(layout_.transform_mean(layout_.modulus(0, wavelet))), fields);
        image.share_out(tables_.space_strips, [&](Index strip, int thread) {
            convolve(image, wavelet, strip, thread);
            const auto& [convolved, gradients] = scratch_[thread];
            const Index moduli = signals - fields;
            const auto add = [&](Strips targets, Strips seconds, ComplexMatrix<Real> by) {
                tables_.kernels.add_gradients(weights_of(strip), targets, seconds, by);
            };
            const auto of = [&](int first, int second) {
                return image.products(factors, wavelet, first, second);
            };
            std::fill_n(gradients, signals * tables_.down.strip_reals, Real{0});
            add(strips(gradients, 0, fields), strips(convolved, 0, fields), of(0, 0));
            add(strips(gradients, 0, fields), planes(moduli_, strip, moduli), of(0, fields));
            add(strips(gradients, 0, fields), {ones_, 0, 1}, of_transform_means);
            add(strips(gradients, fields, moduli), strips(convolved, fields, moduli), of(fields, fields));
            add(planes(modulus_gradients_, strip, moduli), strips(convolved, 0, fields), of(fields, 0));
            add(own_planes(modulus_gradients_, strip, wavelet), {ones_, 0, 1}, of_modulus_means);
            end_phase(Phase::Products);
            for (Index signal = 0; signal < signals; ++signal) {
                image.transformers[thread].convolve_adjoint(filtered_of(wavelet, signal), strip,
                                                            strips(gradients, signal, 1).start);
            }
            end_phase(Phase::Fft);
        });
        image.share_out(signals, [&](Index signal, int thread) {
            image.transformers[thread].transform_back(filtered_of(wavelet, signal));
            image.transformers[thread].unfilter_strips(filtered_of(wavelet, signal), tables_.filters[wavelet],
                                                       1, image.gradient(signal));
        });
    });
}

/// Convolutions are conjugates. So the weights stand as the gains of opposite frequencies, which undoes that.
double MaskedProducts::find_weights(const Real* flags, Index scale) {
    const Index lanes = tables_.lanes;
    const Index columns = tables_.across.length;
    std::fill_n(weights_, plane_reals_, Real{0});
    Index count = 0;
    for (Index strip = 0; strip < tables_.space_strips; ++strip) {
        const Index width = std::min(lanes, columns - strip * lanes);
        for (Index y = 0; y < tables_.down.length; ++y) {
            Real* const row = weights_ + strip * tables_.down.strip_reals + row_offset(y, lanes) + lanes;
            for (Index lane = 0; lane < width; ++lane) {
                const bool usable = usable_for(flags[y * columns + strip * lanes + lane], scale);
                row[lane] = usable ? 1 : 0;
                count += usable ? 1 : 0;
            }
        }
    }
    end_phase(Phase::Pad);
    return 1 / static_cast<double>(count);
}

template <class Visit>
void MaskedProducts::for_each_wavelet(const ImageState& image, const Real* flags, const Visit& visit) {
    for (Index at = 0; at < tables_.down.spare_row; ++at) {
        ones_[at] = at / tables_.lanes % 2 == 0 ? 1 : 0;
    }
    double share = 0;
    for (int wavelet = 0; wavelet < layout_.wavelets; ++wavelet) {
        share = wavelet % layout_.angles == 0 ? find_weights(flags, wavelet / layout_.angles) : share;
        image.share_out(layout_.by_wavelet[wavelet].signals, [&](Index signal, int thread) {
            image.transformers[thread].filter_strips(image.spectrum(signal), tables_.filters[wavelet], 1,
                                                     filtered_of(wavelet, signal));
        });
        visit(wavelet, share);
    }
}

FilteredStrips MaskedProducts::filtered_of(Index wavelet, Index signal) const {
    const std::vector<FilteredStrip>& list = tables_.filters[wavelet].strips;
    return {list, filtered_ + signal * std::ssize(list) * tables_.across.strip_reals,
            tables_.across.strip_reals};
}

WeightedRows MaskedProducts::weights_of(Index strip) const {
    return {tables_.down.there.output_rows, weights_ + strip * tables_.down.strip_reals};
}

Strips MaskedProducts::strips(Real* first, Index skipped, Index count) const {
    return {first + skipped * tables_.down.strip_reals, tables_.down.strip_reals, count};
}

Strips MaskedProducts::planes(Real* first, Index strip, Index count) const {
    return {first + strip * tables_.down.strip_reals, plane_reals_, count};
}

Strips MaskedProducts::own_planes(Real* first, Index strip, Index wavelet) const {
    return {planes(first, strip, 0).start + layout_.by_wavelet[wavelet].first_modulus * plane_reals_,
            layout_.angles * plane_reals_, layout_.fields};
}

void MaskedProducts::convolve(const ImageState& image, Index wavelet, Index strip, int thread) const {
    image.transformers[thread].clear_strip();
    for (Index signal = 0; signal < layout_.by_wavelet[wavelet].signals; ++signal) {
        image.transformers[thread].convolve(filtered_of(wavelet, signal), strip,
                                            strips(scratch_[thread].convolved, signal, 1).start);
    }
    end_phase(Phase::Fft);
}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
