// Butterflies of 11, 13 and 17 points, for where `odd_butterfly` runs out of registers and spills badly.

#if defined(SCATTERSCOPE_PRIME_BUTTERFLIES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SCATTERSCOPE_PRIME_BUTTERFLIES_INL_H
#undef SCATTERSCOPE_PRIME_BUTTERFLIES_INL_H
#else
#define SCATTERSCOPE_PRIME_BUTTERFLIES_INL_H
#endif

#include "engine/backends/cpu/fft/butterflies-inl.h"
#include "engine/backends/cpu/fft/strip_fft.h"

HWY_BEFORE_NAMESPACE();
namespace scatterscope::cpu::SCATTERSCOPE_PRECISION::HWY_NAMESPACE {

/// Calls `out(k, start + Σ weight(kt)·terms[t])` for each k up to N/2, where the weights are the cosines, or
/// the sines with no start. The weights stay in registers, and three outputs share each load.
template <int N, bool Sines, class Out>
HWY_INLINE void weighted_sums(const Real* terms, const Out& out) {
    constexpr int half = N / 2;
    constexpr int block = 3;
    const UnitRoot* roots = unit_roots<N>.data();
    asm("" : "+r"(roots) : : "memory");
    std::array<Vector, half + 1> weights;
    SCATTERSCOPE_UNROLL
    for (int angle = 1; angle <= half; ++angle) {
        weights[angle] = splat(Sines ? roots[angle].sine : roots[angle].cosine);
    }
    SCATTERSCOPE_UNROLL
    for (int first = 1; first <= half; first += block) {
        asm("" : : "r"(terms) : "memory");  // Or else the compiler keeps what it has loaded, and spills it.
        const int count = std::min(block, half + 1 - first);
        Points<block> sums;
        sums.fill(Sines ? zero_row() : load_row(terms));
        SCATTERSCOPE_UNROLL
        for (int t = 1; t <= half; ++t) {
            const Complex term = load_row(terms + t * row_reals);
            SCATTERSCOPE_UNROLL
            for (int k = 0; k < count; ++k) {
                const int angle = (first + k) * t % N;
                const Vector weight = weights[std::min(angle, N - angle)];
                sums[k] = Sines && angle > half ? subtract_scaled(sums[k], weight, term)
                                                : add_scaled(sums[k], weight, term);
            }
        }
        SCATTERSCOPE_UNROLL
        for (int k = 0; k < count; ++k) {
            out(first + k, sums[k]);
        }
    }
}

/// `odd_butterfly` with its points waiting in memory, for where the registers cannot hold them.
template <int N, class In, class Out>
HWY_INLINE void spilled_butterfly(const In& in, const Out& out) {
    alignas(Vector) std::array<Real, (N / 2 + 1) * row_reals> sums;
    alignas(Vector) std::array<Real, (N / 2 + 1) * row_reals> differences;
    Complex total = in(0);
    store_row(total, sums.data());
    SCATTERSCOPE_UNROLL
    for (Index t = 1; t <= N / 2; ++t) {
        const Complex near = in(t);
        const Complex far = in(N - t);
        store_row(near - far, &differences[t * row_reals]);
        store_row(near + far, &sums[t * row_reals]);
        total = total + (near + far);
    }
    out(0, total);
    Points<N / 2 + 1> evens;
    weighted_sums<N, false>(sums.data(), kept_in(evens));
    weighted_sums<N, true>(differences.data(), [&](int k, Complex odd) SCATTERSCOPE_INLINED {
        out(k, minus_i(evens[k], odd));
        out(N - k, plus_i(evens[k], odd));
    });
}

/// Rader's method for a prime N, with both of its DFTs split. The second runs its stages in
/// the opposite order, so each column goes through the product and back before the next is touched.
template <int N, class In, class Out>
HWY_INLINE void rader_butterfly(const In& in, const Out& out, const Real* kernel) {
    constexpr int outer = 4;
    static_assert((N - 1) % outer == 0);
    constexpr int inner = (N - 1) / outer;
    using Map = Split<outer, inner>;
    static constexpr auto powers = [] {
        std::array<int, N - 1> all{1};
        for (int t = 1; t < N - 1; ++t) {
            all[t] = all[t - 1] * smallest_generator(N) % N;
        }
        return all;
    }();
    auto columns = Map::first_stage([&](int t) SCATTERSCOPE_INLINED { return in(powers[t]); });
    SCATTERSCOPE_UNROLL
    for (int k = 0; k < inner; ++k) {
        Points<outer> spectrum;
        butterfly<outer>([&](int part)
                             SCATTERSCOPE_INLINED { return Map::twiddled(columns[k][part], part, k); },
                         kept_in(spectrum));
        const auto product = [&](int high) SCATTERSCOPE_INLINED {
            const Index frequency = Map::frequency(high, k);
            if (frequency > 0) {
                return times(spectrum[high], kernel[2 * frequency], kernel[2 * frequency + 1]);
            }
            const Complex first = in(0);
            out(0, first + spectrum[0]);
            return add_scaled(first, splat(kernel[0]), spectrum[0]);
        };
        butterfly<outer>(product, [&](int part, Complex value) SCATTERSCOPE_INLINED {
            columns[k][part] = Map::twiddled(value, part, k);
        });
    }
    SCATTERSCOPE_UNROLL
    for (int part = 0; part < outer; ++part) {
        butterfly<inner>([&](int k) SCATTERSCOPE_INLINED { return columns[k][part]; },
                         [&](int t, Complex value)
                             SCATTERSCOPE_INLINED { out(powers[Map::sample(part, t)], value); });
    }
}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
