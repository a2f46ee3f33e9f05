// The vector type of the target being compiled, and the small things that every kernel needs of it.

#if defined(SCATTERSCOPE_VECTOR_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SCATTERSCOPE_VECTOR_INL_H
#undef SCATTERSCOPE_VECTOR_INL_H
#else
#define SCATTERSCOPE_VECTOR_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>

#include "engine/backends/cpu/precision.h"

// Loops of known length over arrays of vectors must unroll, and lambdas that pass vectors must inline, for
// those to live in registers. Instrumented builds gain nothing from that, and take minutes over it.
#undef SCATTERSCOPE_UNROLL
#undef SCATTERSCOPE_INLINED
#if defined(__SANITIZE_ADDRESS__) || HWY_IS_ASAN
#define SCATTERSCOPE_UNROLL
#define SCATTERSCOPE_INLINED HWY_ATTR
#else
#define SCATTERSCOPE_UNROLL _Pragma("GCC unroll 32")
#define SCATTERSCOPE_INLINED HWY_ATTR __attribute__((always_inline))
#endif

// For the few instructions that Highway 1.0 lacks.
#ifdef SCATTERSCOPE_FLOAT64
#define SCATTERSCOPE_AVX512(name) _mm512_##name##_pd
#else
#define SCATTERSCOPE_AVX512(name) _mm512_##name##_ps
#endif

HWY_BEFORE_NAMESPACE();
namespace scatterscope::cpu::SCATTERSCOPE_PRECISION::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::ScalableTag<Real>;
using Vector = hn::Vec<Tag>;

constexpr Tag tag;
constexpr Index lanes = hn::MaxLanes(tag);

HWY_INLINE Vector splat(Real value) {
    return hn::Set(tag, value);
}

/// Passes `count` to `function`, as a constant if it is from 1 to 4, so that a loop of that length unrolls.
template <Index Known = 1, class Function>
HWY_INLINE void with_short_count(Index count, const Function& function) {
    if constexpr (Known > 4) {
        function(count);
    } else if (count == Known) {
        function(std::integral_constant<Index, Known>());
    } else {
        with_short_count<Known + 1>(count, function);
    }
}

/// Reads the first `count` lanes and nothing beyond them. The rest are zero.
HWY_INLINE Vector load_first(const Real* source, Index count) {
    if constexpr (HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2) {
        return hn::MaskedLoad(hn::FirstN(tag, count), tag, source);
    } else {
        std::array<Real, lanes> values{};
        std::copy_n(source, std::min(count, lanes), values.begin());
        return hn::LoadU(tag, values.data());
    }
}

/// Writes the first `count` lanes and nothing beyond them.
HWY_INLINE void store_first(Vector vector, Index count, Real* target) {
    if (count >= lanes) {
        hn::StoreU(vector, tag, target);
    } else if constexpr (HWY_TARGET == HWY_AVX3) {
        hn::BlendedStore(vector, hn::FirstN(tag, count), tag, target);
    } else {
        std::array<Real, lanes> values;
        hn::StoreU(vector, tag, values.data());
        // `copy_n` would become a call, or a string instruction, which costs more than these few lanes.
        SCATTERSCOPE_UNROLL
        for (Index lane = 0; lane < lanes - 1; ++lane) {
            if (lane < count) {
                target[lane] = values[lane];
            }
        }
    }
}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
