#pragma once

#include <map>
#include <typeindex>

#include "engine/backends/cuda/module/kernels/grid.cuh"
#include "engine/backends/lane_sums.h"

namespace scatterscope::cuda {

template <class Kernel>
struct Items {
    Kernel kernel;
    BlockAxes counts;
};

template <class Kernel>
__global__ void __launch_bounds__(block_threads, resident_blocks) run_items(const Items<Kernel> call) {
    const BlockAxes& counts = call.counts;
    for (Index item = first_item(); item < counts.plane * counts.row * counts.column; item += item_stride()) {
        Index plane = item;
        const Index column = take_digit(plane, counts.column);
        const Index row = take_digit(plane, counts.row);
        // NOLINTNEXTLINE(readability-suspicious-call-argument): kernels name their own.
        call.kernel(plane, row, column);
    }
}

template <class Kernel>
cudaError_t launch_as(const ItemsCall& call, cudaStream_t stream) {
    return launch_items(run_items<Kernel>, call.counts.plane * call.counts.row * call.counts.column,
                        Items<Kernel>{*static_cast<const Kernel*>(call.kernel), call.counts}, stream);
}

std::map<std::type_index, cudaError_t (*)(const ItemsCall&, cudaStream_t)>& item_launchers();

/// One of these, in any file of this folder, compiles its item kernels into the module.
template <class... Kernels>
struct ItemKernels {
    ItemKernels() noexcept { (item_launchers().emplace(typeid(Kernels), launch_as<Kernels>), ...); }
};

template <class... Sums>
using SumKernels = ItemKernels<AddUpLanes<Sums>..., StoreTotals<Sums>...>;

}  // namespace scatterscope::cuda
