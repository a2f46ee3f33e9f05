#pragma once

// Operations and bytes by the count in docs/profiling.md, which is the same wherever a request runs.

#include "engine/core/stage.h"
#include "engine/pipeline/outline.h"

namespace scatterscope {

double counted_flops(const Request& request, const Shape& input);

/// What a pass would move if each step read its input once and wrote its output once.
double counted_bytes(const Request& request, const Shape& input);

/// Gives timed stages their FFTs, operations and bytes. A network's layers come with their own.
void count_stages(std::vector<Stage>& stages, const Outline& outline);

}  // namespace scatterscope
