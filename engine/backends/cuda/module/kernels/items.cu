// Finding an item kernel by its type, and those of masks and of a synthesis.

#include "engine/backends/cuda/module/kernels/items.cuh"
#include "engine/backends/map_metric.h"
#include "engine/backends/mask_kernels.h"

namespace scatterscope::cuda {

std::map<std::type_index, cudaError_t (*)(const ItemsCall&, cudaStream_t)>& item_launchers() {
    static std::map<std::type_index, cudaError_t (*)(const ItemsCall&, cudaStream_t)> launchers;
    return launchers;
}

cudaError_t launch(const ItemsCall& call, cudaStream_t stream) {
    return item_launchers().at(*call.type)(call, stream);
}

const ItemKernels<CompareMaps<float>, FindHoles<float>, SumPlanes<float>, ApplyGains<float>, FillStage<float>,
                  FlagStage<float>>
    of_engine;

}  // namespace scatterscope::cuda
