#pragma once

#include "engine/core/tensor.h"

namespace scatterscope {

/// A cube of 64 voxels a side whose parts suit different scales and degrees: a hollow ball, and in it a ring,
/// a rod and beads of three sizes, over faint noise.
Tensor sample_volume();

}  // namespace scatterscope
