#pragma once

#include "engine/backends/cuda/driver.h"

namespace scatterscope::cuda {

/// On the fused kernels where they can take it. A `reason_for_cufft` that is not empty rules them out.
std::unique_ptr<Plan> plan_scatter(const PlanKey& key, int threads, const Job& job,
                                   const std::string& reason_for_cufft);

}  // namespace scatterscope::cuda
