#pragma once

#include <cstdlib>

#include "engine/backends/backend.h"
#include "engine/backends/cpu/processor.h"
#include "engine/core/errors.h"

/// The tuned back end: SIMD chosen at run time, and results that do not depend on the thread count.
namespace scatterscope::cpu {

inline Backend backend() {
    Backend result{
        .name = "cpu", .description = "tuned SIMD kernels, in float32 or float64", .float64 = true};
    const char* const cap = std::getenv("SCATTERSCOPE_SIMD");
    try {
        if (cap != nullptr && *cap != '\0') {
            cap_simd(cap);
        }
        result.simd = active_simd();
    } catch (const Refusal& refusal) {
        result.unavailable = std::string("SCATTERSCOPE_SIMD ") + refusal.what();
    }
    return result;
}

namespace float32 {
StepImplementation resize(), scatter(), scatter1d(), scatter3d(), pool(), covariance();
}
namespace float64 {
StepImplementation resize(), scatter(), scatter1d(), scatter3d(), pool(), covariance();
}

/// Passes each key to the code that was compiled for its type.
template <StepImplementation (*ForFloat32)(), StepImplementation (*ForFloat64)()>
StepImplementation by_type() {
    static constexpr auto of = [](const PlanKey& key) {
        return key.dtype == DType::Float64 ? ForFloat64() : ForFloat32();
    };
    StepImplementation either = ForFloat32();
    either.estimate = [](const PlanKey& key, Index batch, int threads) {
        return of(key).estimate(key, batch, threads);
    };
    either.plan = [](const PlanKey& key, int threads, const Job& job) {
        return of(key).plan(key, threads, job);
    };
    return either;
}

inline constexpr auto resize = by_type<float32::resize, float64::resize>;
inline constexpr auto scatter = by_type<float32::scatter, float64::scatter>;
inline constexpr auto scatter1d = by_type<float32::scatter1d, float64::scatter1d>;
inline constexpr auto scatter3d = by_type<float32::scatter3d, float64::scatter3d>;
inline constexpr auto pool = by_type<float32::pool, float64::pool>;
inline constexpr auto covariance = by_type<float32::covariance, float64::covariance>;

}  // namespace scatterscope::cpu
