// Cuts tiles out of images, and puts their results back.

#include "engine/backends/cuda/module/kernels/grid.cuh"

namespace scatterscope::cuda {
namespace {

__device__ float weight_at(const Ramp& ramp, Index index) {
    return fminf(static_cast<float>(ramp.first) + static_cast<float>(ramp.slope) * static_cast<float>(index),
                 1);
}

__global__ void __launch_bounds__(block_threads, resident_blocks) copy_block(const BlockCopy call) {
    const auto* const source = static_cast<const float*>(call.source);
    const Index count = call.counts.plane * call.counts.row * call.counts.column;
    for (Index item = first_item(); item < count; item += item_stride()) {
        Index plane = item;
        const Index column = take_digit(plane, call.counts.column);
        const Index row = take_digit(plane, call.counts.row);
        const auto offset = [&](const BlockAxes& strides) {
            return plane * strides.plane + row * strides.row + column * strides.column;
        };
        const float gain =
            static_cast<float>(call.gain) * weight_at(call.down, row) * weight_at(call.across, column);
        const float value = source != nullptr ? gain * source[offset(call.source_strides)] : gain;
        float& target = static_cast<float*>(call.target)[offset(call.target_strides)];
        target = call.write == Write::Add ? target + value : value;
    }
}

}  // namespace

cudaError_t launch(const BlockCopy& call, cudaStream_t stream) {
    return launch_items(copy_block, call.counts.plane * call.counts.row * call.counts.column, call, stream);
}

}  // namespace scatterscope::cuda
