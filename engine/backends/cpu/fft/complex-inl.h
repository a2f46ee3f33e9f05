// One row of a strip: a vector of complex numbers, with real and imaginary parts apart.

#if defined(SCATTERSCOPE_COMPLEX_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SCATTERSCOPE_COMPLEX_INL_H
#undef SCATTERSCOPE_COMPLEX_INL_H
#else
#define SCATTERSCOPE_COMPLEX_INL_H
#endif

#include <limits>

#include "engine/backends/cpu/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace scatterscope::cpu::SCATTERSCOPE_PRECISION::HWY_NAMESPACE {

constexpr Index row_reals = 2 * lanes;

struct Complex {
    Vector re;
    Vector im;
};

HWY_INLINE Complex load_row(const Real* row) {
    return {hn::Load(tag, row), hn::Load(tag, row + lanes)};
}

HWY_INLINE void store_row(Complex value, Real* row) {
    hn::Store(value.re, tag, row);
    hn::Store(value.im, tag, row + lanes);
}

/// Asks for `count` rows ahead of their use: the processor foresees neither scattered rows nor a new page.
HWY_INLINE void prefetch_rows(const Real* first, Index count) {
    SCATTERSCOPE_UNROLL
    for (Index at = 0; at < count * row_reals; at += cache_line_reals) {
        __builtin_prefetch(first + at);
    }
}

/// Rows by their offsets. With the two parts' addresses hidden from each other, the compiler indexes both by
/// the offset, instead of spending an instruction on each row's address.
template <class Float>
class Strip {
public:
    HWY_INLINE explicit Strip(Float* start) : re_(start), im_(start + lanes) { asm("" : "+r"(im_)); }

    [[nodiscard]] HWY_INLINE Complex load(Index row) const {
        return {hn::Load(tag, re_ + row), hn::Load(tag, im_ + row)};
    }

    HWY_INLINE void prefetch(Index row) const { prefetch_rows(re_ + row, 1); }

    HWY_INLINE void store(Index row, Complex value) const {
        hn::Store(value.re, tag, re_ + row);
        hn::Store(value.im, tag, im_ + row);
    }

    /// In place of the real part.
    HWY_INLINE void store_modulus(Index row, Complex value) const {
        hn::Store(hn::Sqrt(hn::MulAdd(value.re, value.re, value.im * value.im)), tag, re_ + row);
    }

private:
    Float* re_;
    Float* im_;
};

HWY_INLINE Complex zero_row() {
    return {hn::Zero(tag), hn::Zero(tag)};
}

HWY_INLINE Complex operator+(Complex a, Complex b) {
    return {a.re + b.re, a.im + b.im};
}

HWY_INLINE Complex operator-(Complex a, Complex b) {
    return {a.re - b.re, a.im - b.im};
}

/// a · (re + i·im)
HWY_INLINE Complex times(Complex a, Real re, Real im) {
    return {hn::MulSub(a.re, splat(re), a.im * splat(im)), hn::MulAdd(a.re, splat(im), a.im * splat(re))};
}

/// sum + weight · a, for a real weight.
HWY_INLINE Complex add_scaled(Complex sum, Vector weight, Complex a) {
    return {hn::MulAdd(weight, a.re, sum.re), hn::MulAdd(weight, a.im, sum.im)};
}

/// sum + weight · conj(a)
HWY_INLINE Complex add_conjugate(Complex sum, Vector weight, Complex a) {
    return {hn::MulAdd(weight, a.re, sum.re), hn::NegMulAdd(weight, a.im, sum.im)};
}

/// `sign` is −0 for the conjugate, or else 0.
HWY_INLINE Complex with_imaginary_sign(Complex a, Vector sign) {
    return {a.re, hn::Xor(a.im, sign)};
}

/// sum − weight · a
HWY_INLINE Complex subtract_scaled(Complex sum, Vector weight, Complex a) {
    return {hn::NegMulAdd(weight, a.re, sum.re), hn::NegMulAdd(weight, a.im, sum.im)};
}

/// sum + i · weight · a
HWY_INLINE Complex add_turned(Complex sum, Vector weight, Complex a) {
    return {hn::NegMulAdd(weight, a.im, sum.re), hn::MulAdd(weight, a.re, sum.im)};
}

/// sum − i · weight · a
HWY_INLINE Complex subtract_turned(Complex sum, Vector weight, Complex a) {
    return {hn::MulAdd(weight, a.im, sum.re), hn::NegMulAdd(weight, a.re, sum.im)};
}

/// The conjugate of the gradient of `value`, given that of its modulus.
HWY_INLINE Complex through_modulus(Complex value, Vector gradient) {
    const Vector square = hn::MulAdd(value.re, value.re, value.im * value.im);
    // Compared this way round, a NaN is kept.
    const Vector factor = hn::IfThenZeroElse(hn::Lt(square, splat(std::numeric_limits<Real>::min())),
                                             gradient / hn::Sqrt(square));
    return {value.re * factor, hn::Neg(value.im * factor)};
}

/// a + i·b
HWY_INLINE Complex plus_i(Complex a, Complex b) {
    return {a.re - b.im, a.im + b.re};
}

/// a − i·b
HWY_INLINE Complex minus_i(Complex a, Complex b) {
    return {a.re + b.im, a.im - b.re};
}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
