#pragma once

#include "engine/steps/resize/taps.h"
#include "engine/steps/step.h"
#include "engine/steps/volume_geometry.h"

namespace scatterscope {

const StepDefinition& resize_step();

using ResizeGeometry = VolumeGeometry<AxisTaps>;

ResizeGeometry resize_geometry(const Settings& settings, const Shape& input, Layout layout);

/// What `resize_geometry` would allocate, in bytes.
double resize_table_bytes(const Settings& settings, const Shape& input);

}  // namespace scatterscope
