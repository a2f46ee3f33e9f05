// The stages of u ↦ |u∗ψ| between the FFTs, on strips. Because ψ's spectrum is real,
// |IDFT(û·ψ̂)| = |DFT(conj(û)·ψ̂)| / n, so the forward FFT serves in both directions.

#if defined(SCATTERSCOPE_WAVELET_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SCATTERSCOPE_WAVELET_INL_H
#undef SCATTERSCOPE_WAVELET_INL_H
#else
#define SCATTERSCOPE_WAVELET_INL_H
#endif

#include "engine/backends/cpu/fft/complex-inl.h"
#include "engine/backends/cpu/scatter/kernels.h"

HWY_BEFORE_NAMESPACE();
namespace scatterscope::cpu::SCATTERSCOPE_PRECISION::HWY_NAMESPACE {

/// With Z = DFT(a + ib): 2A[k] = Z[k] + conj(Z[−k]) and 2B[k] = −i·(Z[k] − conj(Z[−k])).
inline void separate_pair(const Real* pair, Rows rows, Index count, Real* first, Real* second) {
    for (Index k = 0; k < count; ++k) {
        const Complex ahead = load_row(pair + rows[k]);
        const Complex behind = load_row(pair + rows[k == 0 ? 0 : rows.size() - k]);
        store_row({ahead.re + behind.re, ahead.im - behind.im}, first + k * row_reals);
        store_row({ahead.im + behind.im, behind.re - ahead.re}, second + k * row_reals);
    }
}

inline void gather(const WaveletBank& bank, const Real* half_spectrum, Index strip_reals, Real* blocks) {
    for (const AliasColumn& column : bank.columns) {
        const Strip low(half_spectrum + column.low_strip * strip_reals);
        const Strip high(half_spectrum + column.high_strip * strip_reals);
        // The rows are as an FFT left them, in an order that the processor cannot foresee.
        const auto for_each_row = [&](const auto& block_at) SCATTERSCOPE_INLINED {
            constexpr Index lead = 24;
            const Rows rows = column.rows;
            for (Index at = 0; at < std::ssize(rows); ++at, blocks += row_reals) {
                const RowOffset ahead = rows[std::min<Index>(at + lead, std::ssize(rows) - 1)];
                low.prefetch(ahead);
                high.prefetch(ahead);
                store_row(block_at(rows[at]), blocks);
            }
        };
        const Vector sign = splat(column.mirrored ? 0.0F : -0.0F);  // A mirror image is already conjugate.
        if (!column.mirrored && column.high_lanes == 0) {
            for_each_row([&](RowOffset row)
                             SCATTERSCOPE_INLINED { return with_imaginary_sign(low.load(row), sign); });
            continue;
        }
        const auto from_high = hn::FirstN(tag, column.high_lanes);
        const auto order = hn::SetTableIndices(tag, column.lane_order.data());
        for_each_row([&](RowOffset row) SCATTERSCOPE_INLINED {
            const Complex a = low.load(row);
            const Complex b = high.load(row);
            return with_imaginary_sign({hn::TableLookupLanes(hn::IfThenElse(from_high, b.re, a.re), order),
                                        hn::TableLookupLanes(hn::IfThenElse(from_high, b.im, a.im), order)},
                                       sign);
        });
    }
}

inline void filter_and_periodize(const SparseWavelet& wavelet, Index strip, const Real* gathered,
                                 Real* target, Real* mirror_target) {
    const SparseWavelet::StripTerms& terms = wavelet.strips[strip];
    const Strip blocks(gathered);
    const std::uint32_t* block = wavelet.blocks.data() + terms.first;
    const Real* gains = wavelet.gains.data() + terms.first * row_reals;
    Real* const wrapped = mirror_target + wavelet.rows * row_reals;
    Real* mirror_row = wrapped;
    constexpr Index gains_lead = reals_in(1024);  // The gains are too many to stay in the cache.
    for (const SparseWavelet::Run run : terms.runs) {
        with_short_count(run.terms, [&](auto count) SCATTERSCOPE_INLINED {
            for (const Real* const end = target + run.rows * row_reals; target != end;
                 target += row_reals, mirror_row -= row_reals) {
                Complex sum = zero_row();
                Complex mirror = zero_row();
                for (Index left = count; left > 0; --left, ++block, gains += row_reals) {
                    prefetch_rows(gains + gains_lead, 1);
                    const Complex value = blocks.load(*block);
                    sum = add_scaled(sum, hn::Load(tag, gains), value);
                    mirror = add_conjugate(mirror, hn::Load(tag, gains + lanes), value);
                }
                store_row(sum, target);
                store_row(mirror, mirror_row);
            }
        });
    }
    store_row(load_row(wrapped), mirror_target);
}

inline void clear_half(Index rows, Real* half_pair) {
    for (Index row = 0; row < rows; ++row) {
        hn::Store(hn::Zero(tag), tag, half_pair + row * row_reals);
    }
}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
