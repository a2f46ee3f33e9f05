#include "engine/backends/cpu/cpu_backend.h"

#include <algorithm>
#include <cstdlib>

#include "engine/backends/cpu/processor.h"
#include "engine/core/errors.h"

namespace scatterscope::cpu {

Backend backend() {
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

}  // namespace scatterscope::cpu
