// The loss of a synthesis and its gradient. Each sum has one thread, so it has the same bits on every run.

#include "engine/backends/cuda/module/kernels/grid.cuh"

namespace scatterscope::cuda {
namespace {

__device__ MapMetric metric_at(const DistanceCall& call, Index at) {
    take_digit(at, call.map_size);
    return call.metrics[at];
}

__global__ void __launch_bounds__(block_threads, resident_blocks) add_squares(const DistanceCall call) {
    for (Index part = first_item(); part < call.parts; part += item_stride()) {
        float sum = 0;
        for (Index at = part; at < call.count; at += call.parts) {
            const float residual = metric_at(call, at).residual(call.values[at], call.target[at]);
            sum += residual * residual;
        }
        call.sums[part] = sum;
    }
}

__global__ void __launch_bounds__(block_threads, resident_blocks)
    differentiate_squares(const DistanceCall call) {
    for (Index at = first_item(); at < call.count; at += item_stride()) {
        call.gradient[at] = metric_at(call, at).derivative(call.values[at], call.target[at]);
    }
}

}  // namespace

cudaError_t launch(const DistanceCall& call, cudaStream_t stream) {
    return call.sums != nullptr ? launch_items(add_squares, call.parts, call, stream)
                                : launch_items(differentiate_squares, call.count, call, stream);
}

}  // namespace scatterscope::cuda
