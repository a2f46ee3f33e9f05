#pragma once

#include "engine/backends/block_copy.h"
#include "engine/backends/plan.h"
#include "engine/steps/scatter/tiling.h"

namespace scatterscope {

/// All that tiles need of a back end besides its scattering. On a GPU it only queues the copy.
using BlockCopier = std::function<void(const BlockCopy&, const Context&)>;

BlockCopier block_copier_on_host(const PlanKey& key);

/// `key` is the whole step's, in either layout.
PlanKey tile_key(const PlanKey& key, const Tiling& tiling);

/// `for_tile` is the plan of `tile_key`.
std::unique_ptr<Plan> tiled_plan(const PlanKey& key, const Tiling& tiling,
                                 std::shared_ptr<const Plan> for_tile, BlockCopier copier);

/// Of such a plan. `implementation` and `tile` are those of `for_tile`.
MemoryEstimate tiled_estimate(const StepImplementation& implementation, const PlanKey& tile, Index tiles,
                              int threads);

}  // namespace scatterscope
