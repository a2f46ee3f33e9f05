#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/core/shape.h"

namespace scatterscope::cpu {

/// The instruction sets that were compiled in and that this processor has, the widest first.
std::vector<std::string> supported_simd();

/// The set that new plans use.
std::string active_simd();

/// Keeps new plans to the named set or a narrower one. Existing plans keep the kernels that they have.
void cap_simd(std::string_view name);

namespace float32 {
/// Keeps one core as busy with multiply-adds as it can be, and returns the operations that it did.
double multiply_adds(Index rounds);
}  // namespace float32

}  // namespace scatterscope::cpu
