#include "engine/backends/cpu/scatter/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/backends/cpu/scatter/kernels.cpp"
#include <hwy/foreach_target.h>

#include "engine/backends/cpu/fft/passes-inl.h"
#include "engine/backends/cpu/fft/transpose-inl.h"
#include "engine/backends/cpu/scatter/backward-inl.h"
#include "engine/backends/cpu/scatter/bundles/bundle-inl.h"
#include "engine/backends/cpu/scatter/low_pass-inl.h"
#include "engine/backends/cpu/scatter/strips/wavelet-inl.h"

HWY_BEFORE_NAMESPACE();
namespace scatterscope::cpu::SCATTERSCOPE_PRECISION::HWY_NAMESPACE {
namespace {

ScatterKernels target_kernels() {
    return {.lanes = lanes,
            .fft = strip_fft,
            .fft_modulus = fft_modulus,
            .transpose_square = transpose_square,
            .transpose_strip = transpose_strip,
            .separate_pair = separate_pair,
            .gather = gather,
            .filter_and_periodize = filter_and_periodize,
            .clear_half = clear_half,
            .banded_low_pass = banded_low_pass,
            .periodize_low_pass = periodize_low_pass,
            .store_pair = store_pair,
            .filter_bundle = filter_bundle,
            .pad_bundle = pad_bundle,
            .store_bundle = store_bundle,
            .modulus = modulus,
            .modulus_adjoint = modulus_adjoint,
            .add_rows = add_rows,
            .separate_pair_adjoint = separate_pair_adjoint,
            .gather_adjoint = gather_adjoint,
            .filter_adjoint = filter_adjoint,
            .filter_bundle_adjoint = filter_bundle_adjoint,
            .load_pair = load_pair,
            .load_bundle = load_bundle};
}

}  // namespace
}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {

HWY_EXPORT(target_kernels);

ScatterKernels scatter_kernels() {
    return HWY_DYNAMIC_DISPATCH(target_kernels)();
}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
#endif
