#include "engine/backends/cpu/covariance/kernels.h"

#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/backends/cpu/covariance/kernels.cpp"
#include <hwy/foreach_target.h>

#include "engine/backends/cpu/fft/transpose-inl.h"

HWY_BEFORE_NAMESPACE();
namespace scatterscope::cpu::SCATTERSCOPE_PRECISION::HWY_NAMESPACE {
namespace {

/// The weight of a product's real part, and as the imaginary part that of its imaginary one.
HWY_INLINE Complex weights_at(const WeightedRows& weights, Index row) {
    Complex gains{hn::LoadU(tag, weights.gains + row * row_reals),
                  hn::LoadU(tag, weights.gains + row * row_reals + lanes)};
    if (weights.squared) {
        gains = {gains.re * gains.re, gains.im * gains.im};
    }
    return {gains.re + gains.im, gains.re - gains.im};
}

/// One first against `Count` seconds, whose sums stay in registers.
template <Index Count>
HWY_INLINE void add_block(Rows rows, const Real* weights, const Real* first, Strips seconds,
                          ComplexPair<double>* sums) {
    std::array<Complex, Count> block;
    block.fill(zero_row());
    for (const RowOffset row : rows) {
        const Complex a = load_row(first + row);
        const Complex weight = load_row(weights);
        const Complex even{a.re * weight.re, a.im * weight.re};
        const Complex odd{a.re * weight.im, a.im * weight.im};
        const Real* second = seconds.start + row;
        SCATTERSCOPE_UNROLL
        for (Index at = 0; at < Count; ++at, second += seconds.stride) {
            const Complex b = load_row(second);
            block[at] = {hn::MulAdd(even.im, b.im, hn::MulAdd(even.re, b.re, block[at].re)),
                         hn::NegMulAdd(odd.re, b.im, hn::MulAdd(odd.im, b.re, block[at].im))};
        }
        weights += row_reals;
    }
    SCATTERSCOPE_UNROLL
    for (Index at = 0; at < Count; ++at) {
        sums[at] +=
            {hn::GetLane(hn::SumOfLanes(tag, block[at].re)), hn::GetLane(hn::SumOfLanes(tag, block[at].im))};
    }
}

void add_products(const WeightedRows& weights, Strips firsts, Strips seconds, ComplexMatrix<double> sums) {
    // A piece of four seconds stays in the first-level cache while the firsts pass.
    constexpr Index block = 4;
    constexpr Index piece_rows = reals_in(4096) / row_reals;
    alignas(64) std::array<Real, piece_rows * row_reals> piece_weights;
    for (Index start = 0; start < std::ssize(weights.rows); start += piece_rows) {
        const Rows rows = weights.rows.subspan(start, std::min(piece_rows, std::ssize(weights.rows) - start));
        for (Index row = 0; row < std::ssize(rows); ++row) {
            store_row(weights_at(weights, start + row), &piece_weights[row * row_reals]);
        }
        for (Index second = 0; second < seconds.count; second += block) {
            const Strips some{seconds.start + second * seconds.stride, seconds.stride,
                              std::min(block, seconds.count - second)};
            const Index wanted = firsts.start == seconds.start ? second + some.count : firsts.count;
            with_short_count(some.count, [&](auto count) SCATTERSCOPE_INLINED {
                if constexpr (!std::is_integral_v<decltype(count)>) {
                    for (Index first = 0; first < wanted; ++first) {
                        add_block<count>(rows, piece_weights.data(), firsts.start + first * firsts.stride,
                                         some, sums.start + first * sums.stride + second);
                    }
                }
            });
        }
    }
}

/// One row of `Count` targets.
template <Index Count>
HWY_INLINE void add_row_gradients(Complex weight, Strips targets, Strips seconds,
                                  ComplexMatrix<Real> factors) {
    std::array<Complex, Count> by_real;
    std::array<Complex, Count> by_imaginary;
    by_real.fill(zero_row());
    by_imaginary.fill(zero_row());
    for (Index second = 0; second < seconds.count; ++second) {
        const Complex b = load_row(seconds.start + second * seconds.stride);
        SCATTERSCOPE_UNROLL
        for (Index at = 0; at < Count; ++at) {
            const ComplexPair<Real>& factor = factors.start[at * factors.stride + second];
            by_real[at] = add_scaled(by_real[at], splat(factor.re), b);
            by_imaginary[at] = add_scaled(by_imaginary[at], splat(factor.im), b);
        }
    }
    SCATTERSCOPE_UNROLL
    for (Index at = 0; at < Count; ++at) {
        Real* const target = targets.start + at * targets.stride;
        const Complex sum = add_conjugate(load_row(target), weight.re, by_real[at]);
        store_row(subtract_scaled(sum, weight.im, {by_imaginary[at].im, by_imaginary[at].re}), target);
    }
}

void add_gradients(const WeightedRows& weights, Strips targets, Strips seconds, ComplexMatrix<Real> factors) {
    for (Index row = 0; row < std::ssize(weights.rows); ++row) {
        const Complex weight = weights_at(weights, row);
        const Strips sources{seconds.start + weights.rows[row], seconds.stride, seconds.count};
        Strips rest{targets.start + weights.rows[row], targets.stride, targets.count};
        ComplexMatrix<Real> own = factors;
        for (; rest.count >= 2; rest.count -= 2, rest.start += 2 * rest.stride, own.start += 2 * own.stride) {
            add_row_gradients<2>(weight, rest, sources, own);
        }
        if (rest.count > 0) {
            add_row_gradients<1>(weight, rest, sources, own);
        }
    }
}

template <bool Adds>
void filter_rows(std::span<const int> frequencies, const Real* gains, Real scale, StripRows source,
                 StripRows target) {
    for (const int k : frequencies) {
        Real* const row = target.start + target.rows[k];
        store_row(add_conjugate(Adds ? load_row(row) : zero_row(), hn::LoadU(tag, gains) * splat(scale),
                                load_row(source.start + source.rows[k])),
                  row);
        gains += row_reals;
    }
}

HWY_INLINE void transpose_rows(const Real* source, const RowOffset* from, bool conjugate, Real* target,
                               const RowOffset* to) {
    const std::array addresses = square_rows(source, from, lanes);
    transpose([&](Index row) SCATTERSCOPE_INLINED { return addresses[row]; },
              [&](Index k, Vector column) SCATTERSCOPE_INLINED { hn::Store(column, tag, target + to[k]); });
    const Vector sign = splat(conjugate ? -0.0F : 0.0F);
    transpose([&](Index row) SCATTERSCOPE_INLINED { return addresses[row] + lanes; },
              [&](Index k, Vector column)
                  SCATTERSCOPE_INLINED { hn::Store(hn::Xor(column, sign), tag, target + to[k] + lanes); });
}

void gather_strips(const FilteredStrips& filtered, const RowOffset* rows, Real* strip) {
    for (const Real* values = filtered.start; const FilteredStrip& each : filtered.list) {
        transpose_rows(std::exchange(values, values + filtered.stride), rows, each.mirrored, strip,
                       each.rows);
    }
}

void scatter_strips(const FilteredStrips& filtered, const RowOffset* rows, const Real* strip) {
    for (Real* values = filtered.start; const FilteredStrip& each : filtered.list) {
        transpose_rows(strip, each.gradient_rows, each.mirrored,
                       std::exchange(values, values + filtered.stride), rows);
    }
}

CovarianceKernels target_kernels() {
    return {add_products,       add_gradients, filter_rows<true>,
            filter_rows<false>, gather_strips, scatter_strips};
}

}  // namespace
}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {

HWY_EXPORT(target_kernels);

CovarianceKernels covariance_kernels() {
    return HWY_DYNAMIC_DISPATCH(target_kernels)();
}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
#endif
