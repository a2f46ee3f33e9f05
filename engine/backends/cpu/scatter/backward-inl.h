// The adjoints of the stages between the FFTs. With w = DFT(Y), the gradient of Y is conj(DFT(conj(w̄))), so
// carrying conjugates lets the forward FFT serve here too.

#if defined(SCATTERSCOPE_BACKWARD_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SCATTERSCOPE_BACKWARD_INL_H
#undef SCATTERSCOPE_BACKWARD_INL_H
#else
#define SCATTERSCOPE_BACKWARD_INL_H
#endif

#include "engine/backends/cpu/fft/transpose-inl.h"
#include "engine/backends/cpu/scatter/kernels.h"

HWY_BEFORE_NAMESPACE();
namespace scatterscope::cpu::SCATTERSCOPE_PRECISION::HWY_NAMESPACE {

HWY_INLINE void add_to_row(Complex value, Real* row) {
    store_row(load_row(row) + value, row);
}

inline void modulus(StripRows values, StripRows half_pair) {
    const Strip source(values.start);
    const Strip target(half_pair.start);
    for (std::size_t k = 0; k < values.rows.size(); ++k) {
        target.store_modulus(half_pair.rows[k], source.load(values.rows[k]));
    }
}

inline void modulus_adjoint(StripRows values, StripRows half_pair, StripRows target) {
    const Strip source(values.start);
    const Strip result(target.start);
    for (std::size_t k = 0; k < values.rows.size(); ++k) {
        result.store(target.rows[k], through_modulus(source.load(values.rows[k]),
                                                     hn::Load(tag, half_pair.start + half_pair.rows[k])));
    }
}

inline void add_rows(StripRows source, StripRows target) {
    for (std::size_t k = 0; k < source.rows.size(); ++k) {
        add_to_row(load_row(source.start + source.rows[k]), target.start + target.rows[k]);
    }
}

/// W[k] gains A[k] + i·B[k], and W[−k] gains conj(A[k]) + i·conj(B[k]). The DFT of W is the pair's gradient.
inline void separate_pair_adjoint(const Real* first, const Real* second_or_null, Index count,
                                  StripRows pair) {
    for (Index k = 0; k < count; ++k) {
        const Complex a = load_row(first + k * row_reals);
        const Complex b = second_or_null != nullptr ? load_row(second_or_null + k * row_reals) : zero_row();
        add_to_row(plus_i(a, b), pair.start + pair.rows[k]);
        add_to_row({a.re + b.im, b.re - a.im}, pair.start + pair.rows[k == 0 ? 0 : pair.rows.size() - k]);
    }
}

inline void gather_adjoint(const WaveletBank& bank, const Real* blocks, Index strip_reals,
                           Real* half_spectrum) {
    for (const AliasColumn& column : bank.columns) {
        Real* const low = half_spectrum + column.low_strip * strip_reals;
        Real* const high = half_spectrum + column.high_strip * strip_reals;
        const auto to_high = hn::FirstN(tag, column.high_lanes);
        const auto order = hn::SetTableIndices(tag, column.inverse_lane_order.data());
        const Vector sign = splat(column.mirrored ? 0.0F : -0.0F);
        for (const RowOffset row : column.natural_rows) {
            const Complex block = load_row(blocks);
            const Vector re = hn::TableLookupLanes(block.re, order);
            const Vector im = hn::Xor(hn::TableLookupLanes(block.im, order), sign);
            add_to_row({hn::IfThenZeroElse(to_high, re), hn::IfThenZeroElse(to_high, im)}, low + row);
            if (column.high_lanes > 0) {
                add_to_row({hn::IfThenElseZero(to_high, re), hn::IfThenElseZero(to_high, im)}, high + row);
            }
            blocks += row_reals;
        }
    }
}

inline void filter_adjoint(const SparseWavelet& wavelet, Index strip, StripRows source,
                           const Real* mirror_source, Real* gathered) {
    const SparseWavelet::StripTerms& terms = wavelet.strips[strip];
    const Strip values(source.start);
    const Strip mirror_values(mirror_source);
    const Strip blocks(gathered);
    const std::uint32_t* block = wavelet.blocks.data() + terms.first;
    const Real* gains = wavelet.gains.data() + terms.first * row_reals;
    const Index length = std::ssize(source.rows);
    Index row = 0;
    for (const SparseWavelet::Run run : terms.runs) {
        with_short_count(run.terms, [&](auto count) SCATTERSCOPE_INLINED {
            for (const Index end = row + run.rows; row != end; ++row) {
                const Complex value = values.load(source.rows[row]);
                const Complex mirror = mirror_values.load(source.rows[row > 0 ? length - row : 0]);
                for (Index left = count; left > 0; --left, ++block, gains += row_reals) {
                    const Complex sum = add_scaled(blocks.load(*block), hn::Load(tag, gains), value);
                    blocks.store(*block, add_conjugate(sum, hn::Load(tag, gains + lanes), mirror));
                }
            }
        });
    }
}

inline void filter_bundle_adjoint(const BundleWavelet& wavelet, StripRows source, Real* half_spectrum) {
    const Strip values(source.start);
    const Strip sums(half_spectrum);
    const BundleWavelet::Term* term = wavelet.terms.data();
    for (Index count = 1; count < std::ssize(wavelet.points_by_count); ++count) {
        with_short_count(count, [&](auto known) SCATTERSCOPE_INLINED {
            for (const auto [row, mirror_row] : wavelet.points_by_count[count]) {
                const Complex value = values.load(source.rows[static_cast<std::size_t>(row) / row_reals]);
                const Complex mirror =
                    values.load(source.rows[static_cast<std::size_t>(mirror_row) / row_reals]);
                for (Index left = known; left > 0; --left, ++term) {
                    const auto [kept, gain, mirror_gain, sign] = *term;
                    const Complex sum =
                        add_conjugate(add_scaled(zero_row(), splat(gain), value), splat(mirror_gain), mirror);
                    sums.store(kept, sums.load(kept) + with_imaginary_sign(sum, splat(sign)));
                }
            }
        });
    }
}

inline void load_pair(const Real* map, Index stride, Index width, Real scale, StripRows pair) {
    for (Index y = 0; y < std::ssize(pair.rows); ++y) {
        const Real* const line = map + y * stride;
        store_row({load_first(line, std::min(width, lanes)) * splat(scale),
                   width > lanes ? load_first(line + lanes, std::min(width - lanes, lanes)) * splat(scale)
                                 : hn::Zero(tag)},
                  pair.start + pair.rows[y]);
    }
}

inline void load_bundle(const Real* map, Index stride, std::span<const Real> scales, StripRows half_pair) {
    alignas(64) std::array<Real, lanes * lanes> square{};  // A transpose loads aligned rows.
    for (Index first = 0; first < std::ssize(half_pair.rows); first += lanes) {
        const Index count = std::min(std::ssize(half_pair.rows) - first, lanes);
        for (Index plane = 0; plane < std::ssize(scales); ++plane) {
            hn::Store(load_first(map + plane * stride + first, count) * splat(scales[plane]), tag,
                      &square[plane * lanes]);
        }
        transpose([&](Index plane) SCATTERSCOPE_INLINED { return &square[plane * lanes]; },
                  [&](Index sample, Vector planes) SCATTERSCOPE_INLINED {
                      if (sample < count) {
                          hn::Store(planes, tag, half_pair.start + half_pair.rows[first + sample]);
                      }
                  });
    }
}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
