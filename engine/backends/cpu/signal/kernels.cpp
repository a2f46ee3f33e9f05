#include "engine/backends/cpu/signal/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/backends/cpu/signal/kernels.cpp"
#include <hwy/foreach_target.h>

#include "engine/backends/cpu/fft/butterflies-inl.h"
#include "engine/backends/cpu/fft/transpose-inl.h"

HWY_BEFORE_NAMESPACE();
namespace scatterscope::cpu::SCATTERSCOPE_PRECISION::HWY_NAMESPACE {
namespace {

HWY_INLINE Complex load_bins(Bins bins, Index at) {
    return {hn::LoadU(tag, bins.re + at), hn::LoadU(tag, bins.im + at)};
}

HWY_INLINE void store_bins(Complex value, Bins bins, Index at) {
    hn::StoreU(value.re, tag, bins.re + at);
    hn::StoreU(value.im, tag, bins.im + at);
}

HWY_INLINE Complex operator*(Complex a, Complex b) {
    return {hn::MulSub(a.re, b.re, a.im * b.im), hn::MulAdd(a.re, b.im, a.im * b.re)};
}

void multiply(Bins source, const Real* gains, Index count, Bins target, bool adds) {
    Index at = 0;
    for (; at + lanes <= count; at += lanes) {
        store_bins(add_scaled(adds ? load_bins(target, at) : zero_row(), hn::LoadU(tag, gains + at),
                              load_bins(source, at)),
                   target, at);
    }
    if (const Index rest = count - at; rest > 0) {
        store_bins(add_scaled(adds ? load_bins(target, at) : zero_row(), load_first(gains + at, rest),
                              {load_first(source.re + at, rest), load_first(source.im + at, rest)}),
                   target, at);
    }
}

/// Each row is the sum of its few terms.
void spread_terms(const LineFft& fft, Bins bins, Index count, Real* strip) {
    const Index rows = fft.rows;
    const Index each = std::min(rows, LineFft::chunk);
    const Index end = std::min(round_up(count, each), fft.length);
    std::fill(bins.re + count, bins.re + end, 0);
    std::fill(bins.im + count, bins.im + end, 0);
    const Real* const fine = fft.of_rows.data();
    for (Index first = 0; first < std::min(rows, count); first += each, strip += each * row_reals) {
        const Complex coarse = load_row(fft.of_chunks.data() + first / LineFft::chunk * row_reals);
        with_short_count(ceil_div(count - first, rows), [&](auto terms) SCATTERSCOPE_INLINED {
            Points<std::max<Index>(lanes, 4)> roots;
            for (Index term = 0; term < terms; ++term) {
                roots[term] = load_row(fft.of_terms.data() + term * row_reals) * coarse;
            }
            const Bins own = bins + first;
            for (Index row = 0; row < each; ++row) {
                Complex sum = times(roots[0], own.re[row], own.im[row]);
                for (Index term = 1, at = row + rows; term < terms; ++term, at += rows) {
                    sum = add_turned(add_scaled(sum, splat(own.re[at]), roots[term]), splat(own.im[at]),
                                     roots[term]);
                }
                store_row(sum * load_row(fine + row * row_reals), strip + row * row_reals);
            }
        });
    }
    std::fill_n(strip, std::max<Index>(rows - end, 0) * row_reals, 0);
}

/// Many rows at once, by butterflies across their terms and a transpose.
void spread_squares(const LineFft& fft, Bins bins, Index count, Real* strip) {
    std::fill(bins.re + count, bins.re + fft.length, 0);
    std::fill(bins.im + count, bins.im + fft.length, 0);
    const Index rows = fft.rows;
    const Real* twiddles = fft.by_lane.data();
    for (Index first = 0; first < rows; first += lanes, twiddles += lanes * row_reals) {
        alignas(64) std::array<Real, lanes * row_reals> square;
        butterfly<lanes>([&](int term) SCATTERSCOPE_INLINED { return load_bins(bins, first + term * rows); },
                         [&](int lane, Complex value) SCATTERSCOPE_INLINED {
                             store_row(lane > 0 ? value * load_row(twiddles + lane * row_reals) : value,
                                       &square[lane * row_reals]);
                         });
        SCATTERSCOPE_UNROLL
        for (Index part = 0; part < row_reals; part += lanes) {
            transpose([&](Index lane) SCATTERSCOPE_INLINED { return &square[lane * row_reals + part]; },
                      [&](Index row, Vector values) SCATTERSCOPE_INLINED {
                          hn::Store(values, tag, strip + (first + row) * row_reals + part);
                      });
        }
    }
}

void spread(const LineFft& fft, Bins bins, Index count, Real* strip) {
    constexpr Index few_terms = 4;
    (count <= few_terms * fft.rows || fft.rows < lanes ? spread_terms : spread_squares)(fft, bins, count,
                                                                                        strip);
}

void collect(const LineFft& fft, const Real* strip, Index reach, Bins bins) {
    const Index rows = fft.rows;
    const Index count = std::min(rows, lanes);
    const Index near = fft.length < lanes ? lanes : reach / rows + 1;
    const Real* twiddles = fft.by_lane.data();
    for (Index first = 0; first < rows; first += lanes, twiddles += lanes * row_reals) {
        const auto addresses = square_rows(strip, &fft.strip.output_rows[first], count);
        alignas(64) std::array<Real, lanes * row_reals> square;
        transpose_part(addresses, 0, square.data());
        transpose_part(addresses, 1, square.data() + lanes);
        butterfly<lanes>(
            [&](int lane) SCATTERSCOPE_INLINED {
                const Complex value = load_row(&square[lane * row_reals]);
                return lane > 0 ? value * load_row(twiddles + lane * row_reals) : value;
            },
            [&](int term, Complex value) SCATTERSCOPE_INLINED {
                if (count < lanes) {
                    store_first(value.re, count, bins.re + term * rows);
                    store_first(value.im, count, bins.im + term * rows);
                } else if (term < near || term >= lanes - near) {
                    store_bins(value, bins, first + term * rows);
                }
            });
    }
    // A short line was padded to a vector, which has put other bins between its own.
    for (Index bin = 1; fft.length < lanes && bin < fft.length; ++bin) {
        bins.re[bin] = bins.re[bin * lanes / fft.length];
        bins.im[bin] = bins.im[bin * lanes / fft.length];
    }
}

void separate(Bins ahead, Bins behind, Index count, Bins first, Bins second) {
    for (Index at = 0; at < count; at += lanes) {
        const Complex a = load_bins(ahead, at);
        const Complex backwards = load_bins(behind, 1 - lanes - at);
        const Complex b{hn::Reverse(tag, backwards.re), hn::Reverse(tag, backwards.im)};
        store_bins({a.re + b.re, b.im - a.im}, first, at);
        if (second.re != nullptr) {
            store_bins({a.im + b.im, a.re - b.re}, second, at);
        }
    }
}

void interleave(const Real* first, const Real* second, Real scale, Index rows, Real* strip) {
    for (Index at = 0; at < rows * lanes; at += lanes) {
        store_row({hn::Load(tag, first + at) * splat(scale),
                   second != nullptr ? hn::Load(tag, second + at) * splat(scale) : hn::Zero(tag)},
                  strip + 2 * at);
    }
}

void real_parts(const LineFft& fft, const Real* strip, Real* samples) {
    for (const RowOffset row : fft.strip.output_rows) {
        hn::Store(hn::Load(tag, strip + row), tag, std::exchange(samples, samples + lanes));
    }
}

void modulus(const LineFft& fft, const Real* strip, Real* samples) {
    for (Index at = 0; const RowOffset row : fft.strip.output_rows) {
        Strip(samples).store_modulus(lanes * at++, load_row(strip + row));
    }
}

void modulus_adjoint(const LineFft& fft, const Real* strip, const Real* gradients, Real* target) {
    for (Index at = 0; const RowOffset row : fft.strip.output_rows) {
        store_row(through_modulus(load_row(strip + row), hn::Load(tag, gradients + at)), target + 2 * at);
        at += lanes;
    }
}

void add_conjugates(Bins source, Index way, Index count, Bins target) {
    for (Index at = 0; at < count; at += lanes) {
        const Complex own = load_bins(source, way > 0 ? at : 1 - lanes - at);
        const Complex value = way > 0 ? Complex{own.re, hn::Neg(own.im)}
                                      : Complex{hn::Reverse(tag, own.re), hn::Reverse(tag, own.im)};
        const auto inside = hn::FirstN(tag, count - at);
        store_bins(add_scaled(load_bins(target, at), splat(2),
                              {hn::IfThenElseZero(inside, value.re), hn::IfThenElseZero(inside, value.im)}),
                   target, at);
    }
}

/// Long sums are taken in pieces of this many values, or their rounding would grow with their length.
constexpr Index summed_at_once = 256 * lanes;

void average(const FrameTaps& kernel, const Real* samples, Interval frames, Real scale, Real* target) {
    constexpr Index together = 4;
    const Real* const taps = kernel.taps.data();
    for (Index first = 0; first < frames.count; first += together) {
        std::array<const Real*, together> windows;
        std::array<Real, together> totals{};
        SCATTERSCOPE_UNROLL
        for (Index frame = 0; frame < together; ++frame) {
            windows[frame] = samples - kernel.before +
                             (frames.first + std::min(first + frame, frames.count - 1)) * kernel.stride;
        }
        for (Index at = 0; at < kernel.taps.size();) {
            std::array<Vector, 2 * together> sums;
            sums.fill(hn::Zero(tag));
            for (const Index end = std::min(at + 2 * summed_at_once, kernel.taps.size()); at < end;
                 at += 2 * lanes) {
                SCATTERSCOPE_UNROLL
                for (Index which = 0; which < 2 * together; ++which) {
                    const Index own = at + which / together * lanes;
                    sums[which] = hn::MulAdd(hn::Load(tag, taps + own),
                                             hn::LoadU(tag, windows[which % together] + own), sums[which]);
                }
            }
            SCATTERSCOPE_UNROLL
            for (Index frame = 0; frame < together; ++frame) {
                totals[frame] += hn::GetLane(hn::SumOfLanes(tag, sums[frame] + sums[frame + together]));
            }
        }
        SCATTERSCOPE_UNROLL
        for (Index frame = 0; frame < together; ++frame) {
            if (first + frame < frames.count) {
                target[first + frame] = scale * totals[frame];
            }
        }
    }
}

double sum(const Real* samples, Index count) {
    double total = 0;
    for (Index at = 0; at < count;) {
        Vector sums = hn::Zero(tag);
        for (const Index end = std::min(at + summed_at_once / 8, count); at < end; at += lanes) {
            sums = sums +
                   (at + lanes <= end ? hn::LoadU(tag, samples + at) : load_first(samples + at, end - at));
        }
        total += hn::GetLane(hn::SumOfLanes(tag, sums));
    }
    return total;
}

SignalKernels target_kernels() {
    return {multiply, spread,          collect,        separate, interleave, real_parts,
            modulus,  modulus_adjoint, add_conjugates, average,  sum};
}

}  // namespace
}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {

HWY_EXPORT(target_kernels);

SignalKernels signal_kernels() {
    return HWY_DYNAMIC_DISPATCH(target_kernels)();
}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
#endif
