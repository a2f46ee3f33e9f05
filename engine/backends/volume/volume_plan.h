#pragma once

#include "engine/backends/plan.h"

namespace scatterscope {

/// `scatter3d` as its definition reads, with a complex FFT for each filter: for `reference` and `cuda`.
Implementations scatter3d_at_every_site();

}  // namespace scatterscope
