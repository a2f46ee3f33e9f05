#pragma once

#include <vector>

#include "engine/core/job.h"
#include "engine/core/tensor.h"
#include "engine/steps/covariance/edge_jumps.h"

namespace scatterscope {

/// A plane's spectrum becomes that of its periodic component when it gains that of its edge jumps times
/// these.
std::vector<double> edge_gains(Index rows, Index columns);

/// Of each plane, in float64.
Tensor periodic_component(const Tensor& images, const Job& job);

}  // namespace scatterscope
