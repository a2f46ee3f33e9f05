// u ↦ u∗φ down a real pair, at the kept samples only. φ is real, so the two halves never mix.

#if defined(SCATTERSCOPE_LOW_PASS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SCATTERSCOPE_LOW_PASS_INL_H
#undef SCATTERSCOPE_LOW_PASS_INL_H
#else
#define SCATTERSCOPE_LOW_PASS_INL_H
#endif

#include "engine/backends/cpu/fft/complex-inl.h"
#include "engine/backends/cpu/scatter/kernels.h"

HWY_BEFORE_NAMESPACE();
namespace scatterscope::cpu::SCATTERSCOPE_PRECISION::HWY_NAMESPACE {

template <Index Halves, bool Folded>
void banded_product(const BandedLowPass& low_pass, const Real* pair, Real* target) {
    constexpr Index block = BandedLowPass::block;
    constexpr Index rows_in_a_step = Folded ? 2 : 1;
    const RowOffset* row = low_pass.rows.data();
    const Real* weights = low_pass.weights.data();
    const Index band = low_pass.steps * rows_in_a_step;
    const Strip strip(pair);
    const auto load = [&](RowOffset at) SCATTERSCOPE_INLINED {
        return Complex{strip.load(at).re, Halves == 2 ? strip.load(at).im : hn::Zero(tag)};
    };
    for (Index left = low_pass.blocks; left > 0; --left, target += block * row_reals) {
        std::array<Complex, block> sums{zero_row(), zero_row(), zero_row(), zero_row()};
        for (const RowOffset* const end = row + band; row != end; row += rows_in_a_step, weights += block) {
            const Complex near = load(row[0]);
            const Complex even = Folded ? near + load(row[1]) : near;
            const Complex odd = Folded ? near - load(row[1]) : near;
            SCATTERSCOPE_UNROLL
            for (Index at = 0; at < block; ++at) {
                const Complex sum = add_scaled(sums[at], splat(weights[at]), at < block / 2 ? even : odd);
                sums[at] = {sum.re, Halves == 2 ? sum.im : sums[at].im};
            }
        }
        SCATTERSCOPE_UNROLL
        for (Index first = 0; first < block / 2; ++first) {
            const Index last = block - 1 - first;
            store_row(Folded ? sums[first] + sums[last] : sums[first], target + first * row_reals);
            store_row(Folded ? sums[first] - sums[last] : sums[last], target + last * row_reals);
        }
    }
}

inline void banded_low_pass(const BandedLowPass& low_pass, const Real* pair, Index halves, Real* target) {
    if (low_pass.folded) {
        (halves == 2 ? banded_product<2, true> : banded_product<1, true>)(low_pass, pair, target);
    } else {
        (halves == 2 ? banded_product<2, false> : banded_product<1, false>)(low_pass, pair, target);
    }
}

inline void periodize_low_pass(const SpectralLowPass& low_pass, const Real* spectrum, Real* target) {
    const RowOffset* row = low_pass.rows.data();
    const Real* gain = low_pass.gains.data();
    const Strip source(spectrum);
    with_short_count(low_pass.aliases, [&](auto aliases) SCATTERSCOPE_INLINED {
        for (Index left = low_pass.back.length(); left > 0; --left, target += row_reals) {
            Complex sum = zero_row();
            for (Index alias = 0; alias < aliases; ++alias) {
                sum = add_scaled(sum, splat(*gain++), source.load(*row++));
            }
            store_row(sum, target);
        }
    });
}

inline void store_pair(const Real* pair, Rows rows, Index width, Real scale, Real* map, Index stride) {
    for (const RowOffset row : rows) {
        const Complex value = load_row(pair + row);
        store_first(value.re * splat(scale), width, map);
        if (width > lanes) {
            store_first(value.im * splat(scale), width - lanes, map + lanes);
        }
        map += stride;
    }
}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
