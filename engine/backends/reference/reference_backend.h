#pragma once

#include "engine/backends/backend.h"

/// Every step written as plainly as its definition, for the tuned back ends to be tested against.
namespace scatterscope::reference {

StepImplementation resize();
StepImplementation scatter();
StepImplementation pool();

inline Backend backend() {
    return {
        .name = "reference", .description = "plain loops and FFTW, in float32 or float64", .float64 = true};
}

/// Makes `TypedPlan<float>` or `TypedPlan<double>`, as the key asks.
template <template <class> class TypedPlan>
std::unique_ptr<Plan> typed_plan(const PlanKey& key, int threads, const Job& job) {
    return with_type(key.dtype, [&]<class T>(T) -> std::unique_ptr<Plan> {
        return std::make_unique<TypedPlan<T>>(key, threads, job);
    });
}

}  // namespace scatterscope::reference
