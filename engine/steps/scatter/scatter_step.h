#pragma once

#include "engine/steps/scatter/geometry.h"
#include "engine/steps/step.h"

namespace scatterscope {

const StepDefinition& scatter_step();

void require_scales_fit(Index scales, const Shape& plane);

/// Refuses settings that do not fit the input. A global average can be `masked`.
ScatterGeometry scatter_geometry(const Settings& settings, const Shape& input, bool masked = false);

}  // namespace scatterscope
