#pragma once

#include "engine/backends/backend.h"

/// Every step written as plainly as its definition, for the tuned back ends to be tested against.
namespace scatterscope::reference {

StepImplementation resize();
StepImplementation scatter();
StepImplementation pool();
StepImplementation fft();
StepImplementation small_net();

inline Backend backend() {
    return {.name = "reference",
            .description = "plain loops and FFTW, in float32 or float64",
            .float64 = true,
            .steps = {resize(), scatter(), pool(), fft(), small_net()}};
}

/// Makes `Plan<float>` or `Plan<double>`, as the problem asks.
template <template <class> class Plan>
std::unique_ptr<StepPlan> typed_plan(const StepProblem& problem, const Job& job) {
    return with_type(problem.dtype, [&]<class T>(T) -> std::unique_ptr<StepPlan> {
        return std::make_unique<Plan<T>>(problem, job);
    });
}

}  // namespace scatterscope::reference
