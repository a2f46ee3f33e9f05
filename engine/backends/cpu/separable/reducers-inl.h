// The two ways that a window becomes one value: Σ weight·x, and max x with NaN winning over numbers.

#if defined(SCATTERSCOPE_REDUCERS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SCATTERSCOPE_REDUCERS_INL_H
#undef SCATTERSCOPE_REDUCERS_INL_H
#else
#define SCATTERSCOPE_REDUCERS_INL_H
#endif

#include <cmath>
#include <limits>

#include "engine/backends/cpu/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace scatterscope::cpu::SCATTERSCOPE_PRECISION::HWY_NAMESPACE {

struct WeightedSum {
    static constexpr bool weighted = true;
    static constexpr Real identity = 0;

    static HWY_INLINE Vector first(Vector value, Vector weight) { return weight * value; }
    static HWY_INLINE Vector merge(Vector sum, Vector value, Vector weight) {
        return hn::MulAdd(weight, value, sum);
    }
    static HWY_INLINE Real merge(Real sum, Real value, Real weight) { return sum + weight * value; }
    static HWY_INLINE Real across_lanes(Vector sums) { return hn::GetLane(hn::SumOfLanes(tag, sums)); }
};

struct Maximum {
    static constexpr bool weighted = false;
    static constexpr Real identity = -std::numeric_limits<Real>::infinity();

    /// The first of equal values stays, and the last NaN wins.
    static HWY_INLINE hn::Mask<Tag> beats(Vector value, Vector best) {
        return hn::Or(hn::Gt(value, best), hn::IsNaN(value));
    }

    static HWY_INLINE Vector first(Vector value, Vector /*weight*/) { return value; }

    static HWY_INLINE Vector merge(Vector best, Vector value, Vector /*weight*/) {
        // The maximum of x86 is its second operand whenever either is NaN.
#if HWY_TARGET == HWY_AVX3
        return Vector{
            SCATTERSCOPE_AVX512(mask_max)(value.raw, hn::Eq(value, value).raw, value.raw, best.raw)};
#elif HWY_ARCH_X86 && HWY_TARGET <= HWY_SSE4
        return hn::IfThenElse(hn::IsNaN(value), value, hn::Max(value, best));
#else
        return hn::IfThenElse(beats(value, best), value, best);
#endif
    }

    static HWY_INLINE Real merge(Real best, Real value, Real /*weight*/) {
        return value > best || std::isnan(value) ? value : best;
    }

    static HWY_INLINE Real across_lanes(Vector best) {
#if HWY_TARGET == HWY_EMU128
        // Highway's emulated maximum starts from the lowest finite value.
        if (hn::AllTrue(tag, hn::Eq(best, splat(identity)))) {
            return identity;
        }
#endif
        return hn::AllFalse(tag, hn::IsNaN(best)) ? hn::GetLane(hn::MaxOfLanes(tag, best))
                                                  : std::numeric_limits<Real>::quiet_NaN();
    }
};

HWY_INLINE void write(Vector vector, Real* target, bool stream) {
    if (stream) {
        hn::Stream(vector, tag, target);
    } else {
        hn::StoreU(vector, tag, target);
    }
}

HWY_INLINE void write_first(Vector vector, Index count, Real* target, bool stream) {
    if (count >= lanes) {
        write(vector, target, stream);
    } else {
        store_first(vector, count, target);
    }
}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
