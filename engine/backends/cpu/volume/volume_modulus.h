#pragma once

#include "engine/backends/cpu/precision.h"
#include "engine/core/job.h"
#include "engine/core/settings.h"
#include "engine/core/tensor.h"
#include "engine/steps/scatter/paths.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {

/// What a path of `scatter3d` averages a power of: U[j,ℓ], or U[j2,ℓ] of U[j1,ℓ], as [1,1,D,H,W]. `number`
/// counts through the batch and the channels of `volumes`, and the path has at least one wavelet.
Tensor volume_modulus(const Tensor& volumes, Index number, const Settings& settings, const Path& path,
                      int threads, const Job& job);

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
