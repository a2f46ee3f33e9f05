#pragma once

#include <cstdlib>

#include "engine/backends/backend.h"
#include "engine/backends/cpu/processor.h"
#include "engine/core/errors.h"

/// The tuned back end: float32, SIMD chosen at run time, and results that do not depend on the thread count.
namespace scatterscope::cpu {

inline Backend backend() {
    Backend result{.name = "cpu", .description = "tuned SIMD kernels, in float32"};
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

StepImplementation resize();
StepImplementation scatter();
StepImplementation pool();
StepImplementation covariance();

}  // namespace scatterscope::cpu
