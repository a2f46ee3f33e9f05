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
namespace scatterscope::cpu::PRECISION::HWY_NAMESPACE {

template <Index Halves>
HWY_INLINE void banded_product(const BandedLowPass& low_pass, const Real* pair, Real* target) {
    constexpr Index block = BandedLowPass::block;
    const RowOffset* row = low_pass.rows.data();
    const Real* weights = low_pass.weights.data();
    const Index band = low_pass.band;
    const Strip strip(pair);
    for (Index left = low_pass.blocks; left > 0; --left, target += block * row_reals) {
        std::array<Complex, block> sums;
        SCATTERSCOPE_UNROLL
        for (Index output = 0; output < block; ++output) {
            sums[output] = zero_row();
        }
        for (const RowOffset* const end = row + band; row != end; ++row, weights += block) {
            const Complex value = strip.load(*row);
            SCATTERSCOPE_UNROLL
            for (Index output = 0; output < block; ++output) {
                const Complex sum = add_scaled(sums[output], splat(weights[output]), value);
                sums[output] = {sum.re, Halves == 2 ? sum.im : sums[output].im};
            }
        }
        SCATTERSCOPE_UNROLL
        for (Index output = 0; output < block; ++output) {
            store_row(sums[output], target + output * row_reals);
        }
    }
}

inline void banded_low_pass(const BandedLowPass& low_pass, const Real* pair, Index halves, Real* target) {
    if (halves == 2) {
        banded_product<2>(low_pass, pair, target);
    } else {
        banded_product<1>(low_pass, pair, target);
    }
}

inline void periodize_low_pass(const SpectralLowPass& low_pass, const Real* spectrum, Real* target) {
    const RowOffset* row = low_pass.rows.data();
    const Real* gain = low_pass.gains.data();
    const Index aliases = low_pass.aliases;
    for (Index left = low_pass.back.length(); left > 0; --left, target += row_reals) {
        Complex sum = zero_row();
        for (const RowOffset* const end = row + aliases; row != end; ++row, ++gain) {
            sum = add_scaled(sum, splat(*gain), load_row(spectrum + *row));
        }
        store_row(sum, target);
    }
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

}  // namespace scatterscope::cpu::PRECISION::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
