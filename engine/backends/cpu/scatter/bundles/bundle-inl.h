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
namespace scatterscope::cpu::SCATTERSCOPE_PRECISION::HWY_NAMESPACE {

inline void filter_bundle(const BundleWavelet& wavelet, const Real* half_spectrum, Real* target) {
    const Strip values(half_spectrum);
    const Strip sums(target);
    const BundleWavelet::Term* term = wavelet.terms.data();
    for (Index count = 0; count < std::ssize(wavelet.points_by_count); ++count) {
        with_short_count(count, [&](auto known) SCATTERSCOPE_INLINED {
            for (const auto [row, mirror_row] : wavelet.points_by_count[count]) {
                Complex sum = zero_row();
                Complex mirror = zero_row();
                for (Index left = known; left > 0; --left, ++term) {
                    const Complex value = with_imaginary_sign(values.load(term->row), splat(term->sign));
                    sum = add_scaled(sum, splat(term->gain), value);
                    mirror = add_conjugate(mirror, splat(term->mirror_gain), value);
                }
                sums.store(mirror_row, mirror);
                sums.store(row, sum);  // Last, since the two may be one.
            }
        });
    }
}

inline void pad_bundle(const Real* planes, std::span<const Index> sources, const Real* backgrounds,
                       StripRows pair) {
    const Vector background = hn::LoadU(tag, backgrounds);
    for (std::size_t point = 0; point < sources.size(); ++point) {
        const Vector value =
            sources[point] < 0 ? background : hn::Load(tag, planes + sources[point] * row_reals);
        store_row({value - background, hn::Zero(tag)}, pair.start + pair.rows[point]);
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

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
