#pragma once

#include "engine/backends/backend.h"

/// The tuned back end: float32, SIMD chosen at run time, and results that do not depend on the thread count.
namespace scatterscope::cpu {

Backend backend();

StepImplementation resize();
StepImplementation scatter();
StepImplementation pool();
StepImplementation covariance();

}  // namespace scatterscope::cpu
