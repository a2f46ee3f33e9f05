#include "engine/backends/cpu/covariance/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/backends/cpu/covariance/kernels.cpp"
#include <hwy/foreach_target.h>

#include "engine/backends/cpu/fft/complex-inl.h"

HWY_BEFORE_NAMESPACE();
namespace scatterscope::cpu::SCATTERSCOPE_PRECISION::HWY_NAMESPACE {
namespace {

HWY_INLINE Vector weight_at(const Real* gains, bool squared) {
    const Vector gain = hn::LoadU(tag, gains);
    return squared ? gain * gain : gain;
}

std::complex<Real> product(const Real* first, const Real* second, const Support& support) {
    // Four sums, so that no multiply-add waits for the one before it.
    Complex by_real = zero_row();
    Complex by_imaginary = zero_row();
    const Real* gains = support.gains;
    for (const Index row : support.rows) {
        const Vector weight = weight_at(gains, support.squared);
        const Complex a = load_row(first + row);
        const Complex b = load_row(second + row);
        by_real = add_scaled(by_real, b.re * weight, a);
        by_imaginary = add_scaled(by_imaginary, b.im * weight, a);
        gains += lanes;
    }
    const Complex sum = minus_i(by_real, by_imaginary);
    return {hn::GetLane(hn::SumOfLanes(tag, sum.re)), hn::GetLane(hn::SumOfLanes(tag, sum.im))};
}

void add_weighted(std::complex<Real> factor, const Real* source, const Support& support, Real* target) {
    const Real* gains = support.gains;
    const bool squared = support.squared;
    for (const Index row : support.rows) {
        const Complex term = times(load_row(source + row), factor.real(), factor.imag());
        store_row(add_scaled(load_row(target + row), weight_at(gains, squared), term), target + row);
        gains += lanes;
    }
}

void order_rows(const Real* strip, Rows rows, Real re, Real im, Real* target) {
    for (const RowOffset row : rows) {
        const Complex value = load_row(strip + row);
        store_row({value.re * splat(re), value.im * splat(im)}, target);
        target += row_reals;
    }
}

CovarianceKernels target_kernels() {
    return {product, add_weighted, order_rows};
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
