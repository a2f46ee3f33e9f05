// The two stages that differ for bundles: Y[k] = Σ ψ̂[a]·conj(X[a]) over the aliases a of k, and turning lanes
// back into planes.

#if defined(SCATTERSCOPE_BUNDLE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SCATTERSCOPE_BUNDLE_INL_H
#undef SCATTERSCOPE_BUNDLE_INL_H
#else
#define SCATTERSCOPE_BUNDLE_INL_H
#endif

#include "engine/backends/cpu/fft/transpose-inl.h"
#include "engine/backends/cpu/scatter/kernels.h"

HWY_BEFORE_NAMESPACE();
namespace scatterscope::cpu::PRECISION::HWY_NAMESPACE {

/// Returns the next term. `Count` is an `Index`, or a constant so that the sum unrolls.
template <class Count>
HWY_INLINE const BundleWavelet::Term* sum_terms(const BundleWavelet::Term* term, Count count, Rows points,
                                                Strip<const Real> half_spectrum, Strip<Real> target) {
    for (const RowOffset point : points) {
        Complex sum = zero_row();
        for (Index left = count; left > 0; --left, ++term) {
            const Complex value = half_spectrum.load(term->row);
            sum = {hn::MulAdd(splat(term->real_gain), value.re, sum.re),
                   hn::MulAdd(splat(term->imaginary_gain), value.im, sum.im)};
        }
        target.store(point, sum);
    }
    return term;
}

inline void filter_bundle(const BundleWavelet& wavelet, const Real* half_spectrum, Real* target) {
    const BundleWavelet::Term* term = wavelet.terms.data();
    for (Index count = 0; count < std::ssize(wavelet.points_by_count); ++count) {
        with_short_count(count, [&](auto known) HWY_ATTR {
            term =
                sum_terms(term, known, wavelet.points_by_count[count], Strip(half_spectrum), Strip(target));
        });
    }
}

inline void store_bundle(const Real* half_pair, Rows rows, std::span<const Real> scales, Real* map,
                         Index stride) {
    for (Index first = 0; first < std::ssize(rows); first += lanes) {
        const Index count = std::ssize(rows) - first;
        const auto addresses = square_rows(half_pair, &rows[first], count);
        transpose([&](Index row) SCATTERSCOPE_INLINED { return addresses[row]; },
                  [&](Index plane, Vector samples) SCATTERSCOPE_INLINED {
                      if (plane < std::ssize(scales)) {
                          store_first(samples * splat(scales[plane]), count, map + plane * stride + first);
                      }
                  });
    }
}

}  // namespace scatterscope::cpu::PRECISION::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
