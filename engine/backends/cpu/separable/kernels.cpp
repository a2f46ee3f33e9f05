#include "engine/backends/cpu/separable/kernels.h"

#include <hwy/cache_control.h>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/backends/cpu/separable/kernels.cpp"
#include <hwy/foreach_target.h>

#include "engine/backends/cpu/separable/columns-inl.h"
#include "engine/backends/cpu/separable/locate-inl.h"
#include "engine/backends/cpu/separable/rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace scatterscope::cpu::SCATTERSCOPE_PRECISION::HWY_NAMESPACE {
namespace {

void finish_streaming() {
    hwy::FlushStream();
}

template <class Reducer>
SeparableKernels kernels_for() {
    return {lanes, merge_rows<Reducer>, column_kernel<Reducer>, locate_maxima, finish_streaming};
}

SeparableKernels target_kernels(WindowOperation operation) {
    return operation == WindowOperation::Maximum ? kernels_for<Maximum>() : kernels_for<WeightedSum>();
}

}  // namespace
}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {

HWY_EXPORT(target_kernels);

SeparableKernels separable_kernels(WindowOperation operation) {
    return HWY_DYNAMIC_DISPATCH(target_kernels)(operation);
}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
#endif
