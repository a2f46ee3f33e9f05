// X[k] = Σ x[t]·exp(−2πi·kt/N) for small N, in registers. A butterfly calls `in(t)` for each x[t] as late as
// it can and `out(k, X[k])` as early as it can, which keeps few values alive. The last `in` precedes the
// first `out`.

#if defined(SCATTERSCOPE_BUTTERFLIES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SCATTERSCOPE_BUTTERFLIES_INL_H
#undef SCATTERSCOPE_BUTTERFLIES_INL_H
#else
#define SCATTERSCOPE_BUTTERFLIES_INL_H
#endif

#include <numeric>

#include "engine/backends/cpu/fft/complex-inl.h"
#include "engine/backends/cpu/fft/unit_roots.h"

HWY_BEFORE_NAMESPACE();
namespace scatterscope::cpu::SCATTERSCOPE_PRECISION::HWY_NAMESPACE {

template <int N>
using Points = std::array<Complex, N>;

template <std::size_t N>
HWY_INLINE auto kept_in(std::array<Complex, N>& points) {
    return [&points](int k, Complex value) SCATTERSCOPE_INLINED { points[k] = value; };
}

template <int N, class In, class Out>
HWY_INLINE void butterfly(const In& in, const Out& out);

/// With s[t] = x[t] + x[N−t] and d[t] = x[t] − x[N−t], X[±k] = x[0] + Σ cos·s[t] ∓ i·Σ sin·d[t]. The first
/// sine is factored out of its sum, so that every multiplication fuses with an addition.
template <int N, class In, class Out>
HWY_INLINE void odd_butterfly(const In& in, const Out& out) {
    constexpr int half = N / 2;
    Points<half> sums;
    Points<half> differences;
    SCATTERSCOPE_UNROLL
    for (int t = 1; t <= half; ++t) {
        const Complex near = in(t);
        const Complex far = in(N - t);
        sums[t - 1] = near + far;
        differences[t - 1] = near - far;
    }
    const Complex first = in(0);
    Complex total = first;
    SCATTERSCOPE_UNROLL
    for (int t = 1; t <= half; ++t) {
        total = total + sums[t - 1];
    }
    out(0, total);
    SCATTERSCOPE_UNROLL
    for (int k = 1; k <= half; ++k) {
        const UnitRoot first_root = unit_roots<N>[k];
        Complex even = add_scaled(first, splat(first_root.cosine), sums[0]);
        Complex odd = differences[0];
        SCATTERSCOPE_UNROLL
        for (int t = 2; t <= half; ++t) {
            const UnitRoot root = unit_roots<N>[k * t % N];
            even = add_scaled(even, splat(root.cosine), sums[t - 1]);
            odd = add_scaled(odd, splat(root.sine / first_root.sine), differences[t - 1]);
        }
        out(k, subtract_turned(even, splat(first_root.sine), odd));
        out(N - k, add_turned(even, splat(first_root.sine), odd));
    }
}

/// `odd_butterfly` for N = 5, arranged to need only four constants, so that nothing spills from 16 registers.
template <class In, class Out>
HWY_INLINE void five_point_butterfly(const In& in, const Out& out) {
    constexpr UnitRoot one = unit_roots<5>[1];
    constexpr UnitRoot two = unit_roots<5>[2];
    Points<2> outer;
    Points<2> inner;
    Points<2> sums;
    butterfly<2>([&](int t) SCATTERSCOPE_INLINED { return in(1 + 3 * t); }, kept_in(outer));
    butterfly<2>([&](int t) SCATTERSCOPE_INLINED { return in(2 + t); }, kept_in(inner));
    butterfly<2>([&](int t) SCATTERSCOPE_INLINED { return t == 0 ? outer[0] : inner[0]; }, kept_in(sums));
    const Complex first = in(0);
    out(0, first + sums[0]);
    const Complex middle = subtract_scaled(first, splat(0.25), sums[0]);
    const Vector spread = splat((one.cosine - two.cosine) / 2);
    const Vector ratio = splat(two.sine / one.sine);
    const auto out_both = [&](int k, Complex even, Complex odd) SCATTERSCOPE_INLINED {
        out(k, subtract_turned(even, splat(one.sine), odd));
        out(5 - k, add_turned(even, splat(one.sine), odd));
    };
    out_both(1, add_scaled(middle, spread, sums[1]), add_scaled(outer[1], ratio, inner[1]));
    out_both(3, subtract_scaled(middle, spread, sums[1]), subtract_scaled(inner[1], ratio, outer[1]));
}

/// value · exp(−2πi·power/N)
template <int N>
HWY_INLINE Complex rotated(Complex value, int power) {
    if (power == 0) {
        return value;
    }
    if (4 * power == N) {
        return {value.im, hn::Neg(value.re)};
    }
    return times(value, unit_roots<N>[power].cosine, -unit_roots<N>[power].sine);
}

/// A DFT as `Outer` butterflies of `Inner` points and then the reverse, with the index maps of `StripFft`.
template <int Outer, int Inner>
struct Split {
    static constexpr int length = Outer * Inner;
    static constexpr bool coprime = std::gcd(Outer, Inner) == 1;

    /// The frequency of output `high` of column `k`.
    static constexpr int frequency(int high, int k) { return frequencies[k * Outer + high]; }

    static constexpr int sample(int part, int t) {
        return (part * (coprime ? Inner : 1) + Outer * t) % length;
    }

    static HWY_INLINE Complex twiddled(Complex value, int part, int k) {
        return rotated<length>(value, coprime ? 0 : part * k);
    }

    template <class In>
    static HWY_INLINE std::array<Points<Outer>, Inner> first_stage(const In& in) {
        std::array<Points<Outer>, Inner> columns;
        SCATTERSCOPE_UNROLL
        for (int part = 0; part < Outer; ++part) {
            butterfly<Inner>([&](int t) SCATTERSCOPE_INLINED { return in(sample(part, t)); },
                             [&](int k, Complex value) SCATTERSCOPE_INLINED { columns[k][part] = value; });
        }
        return columns;
    }

private:
    static constexpr auto frequencies = [] {
        std::array<int, length> all{};
        for (int k = 0; k < length; ++k) {
            all[k % Inner * Outer + (coprime ? k % Outer : k / Inner)] = k;
        }
        return all;
    }();
};

template <int Outer, int Inner, class In, class Out>
HWY_INLINE void split_butterfly(const In& in, const Out& out) {
    using Map = Split<Outer, Inner>;
    auto columns = Map::first_stage(in);
    SCATTERSCOPE_UNROLL
    for (int k = 0; k < Inner; ++k) {
        butterfly<Outer>(
            [&](int part) SCATTERSCOPE_INLINED { return Map::twiddled(columns[k][part], part, k); },
            [&](int high, Complex value) SCATTERSCOPE_INLINED { out(Map::frequency(high, k), value); });
    }
}

template <int N, class In, class Out>
HWY_INLINE void butterfly(const In& in, const Out& out) {
    if constexpr (N == 1) {
        out(0, in(0));
    } else if constexpr (N == 2) {
        const Complex even = in(0);
        const Complex odd = in(1);
        out(0, even + odd);
        out(1, even - odd);
    } else if constexpr (N == 4) {
        Points<2> even;
        Points<2> odd;
        butterfly<2>([&](int t) SCATTERSCOPE_INLINED { return in(2 * t); }, kept_in(even));
        butterfly<2>([&](int t) SCATTERSCOPE_INLINED { return in(2 * t + 1); }, kept_in(odd));
        out(0, even[0] + odd[0]);
        out(2, even[0] - odd[0]);
        out(1, minus_i(even[1], odd[1]));
        out(3, plus_i(even[1], odd[1]));
    } else if constexpr (N == 5) {
        five_point_butterfly(in, out);
    } else if constexpr (N % 4 == 0 && N > 8) {
        split_butterfly<N / 4, 4>(in, out);
    } else if constexpr (N % 2 == 0) {
        split_butterfly<N / 2, 2>(in, out);
    } else if constexpr (N % 3 == 0 && N > 3) {
        split_butterfly<N / 3, 3>(in, out);
    } else {
        odd_butterfly<N>(in, out);
    }
}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
