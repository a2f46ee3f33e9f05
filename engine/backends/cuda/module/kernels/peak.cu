// The two limits of the roofline: arithmetic with no memory, and memory with next to no arithmetic.

#include "engine/backends/cuda/module/kernels/grid.cuh"

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array's members are not device functions.
namespace scatterscope::cuda {
namespace {

__global__ void __launch_bounds__(block_threads, resident_blocks) run_chains(const MultiplyAddCall call) {
    for (Index thread = first_item(); thread < call.threads; thread += item_stride()) {
        float sums[MultiplyAddCall::chains];
#pragma unroll
        for (int chain = 0; chain < MultiplyAddCall::chains; ++chain) {
            sums[chain] = static_cast<float>(thread_index() + chain);
        }
        const float gain = 1 / static_cast<float>(call.rounds);  // The compiler must not know it.
#pragma unroll 16
        for (int round = 0; round < call.rounds; ++round) {
#pragma unroll
            for (float& sum : sums) {
                sum = sum * gain + 1;
            }
        }
        float total = 0;
#pragma unroll
        for (const float sum : sums) {
            total += sum;
        }
        call.results[thread] = total;
    }
}

__global__ void __launch_bounds__(block_threads, resident_blocks) increment(const IncrementCall call) {
    for (Index item = first_item(); item < call.count / 4; item += item_stride()) {
        float4& four = reinterpret_cast<float4*>(call.values)[item];
        four = {four.x + 1, four.y + 1, four.z + 1, four.w + 1};
    }
}

}  // namespace

cudaError_t launch(const MultiplyAddCall& call, cudaStream_t stream) {
    return launch_items(run_chains, call.threads, call, stream);
}

cudaError_t launch(const IncrementCall& call, cudaStream_t stream) {
    return launch_items(increment, call.count / 4, call, stream);
}

}  // namespace scatterscope::cuda
// NOLINTEND(modernize-avoid-c-arrays)
