// The first and the last kernels of scattering, whichever way it is computed.

#include "engine/backends/cuda/module/kernels/planes.cuh"
#include "engine/steps/scatter/background.h"

namespace scatterscope::cuda {
namespace {

constexpr Index searched_by_a_block = 8192;

/// The bits of magnitudes order as their values do, with NaN above all.
__global__ void __launch_bounds__(block_threads, resident_blocks) find_largest(const LargestCall call) {
    auto* const of_block = shared_array<unsigned>();
    if (thread_index() == 0) {
        *of_block = 0;
    }
    __syncthreads();
    const Index blocks = groups_of(searched_by_a_block, call.size);
    Index plane = blockIdx.x;
    const Index first = take_digit(plane, blocks) * block_threads + thread_index();
    const float* const values = call.values + plane_start(call.planes, plane);
    const float background =
        call.backgrounds != nullptr ? background_of(values, call.size, call.planes.channels) : 0;
    if (call.backgrounds != nullptr && first == 0) {
        call.backgrounds[plane] = background;
    }
    unsigned largest = 0;
#pragma unroll 4
    for (Index at = first; at < call.size; at += blocks * block_threads) {
        largest = max(largest, __float_as_uint(values[at * call.planes.channels] - background) & 0x7FFFFFFFU);
    }
    atomicMax(of_block, largest);
    __syncthreads();
    if (thread_index() == 0) {
        atomicMax(call.largest + plane, *of_block);
    }
}

__global__ void __launch_bounds__(block_threads, resident_blocks)
    add_background(const AddBackgroundCall call) {
    const Index size = Index{call.maps.rows} * call.maps.columns;
    for (Index item = first_item(); item < call.count * size; item += item_stride()) {
        Index plane = item;
        const Index sample = take_digit(plane, size);
        Map(call.maps, plane).start[sample * call.maps.planes.channels] +=
            static_cast<float>(call.backgrounds[plane] * call.gain);
    }
}

__global__ void __launch_bounds__(block_threads, resident_blocks) fold_padding(const FoldPaddingCall call) {
    const PaddedCopies& rows = call.rows;
    const PaddedCopies& columns = call.columns;
    for (Index item = first_item(); item < call.count * rows.inputs * columns.inputs; item += item_stride()) {
        Index plane = item;
        const Index x = take_digit(plane, columns.inputs);
        const Index y = take_digit(plane, rows.inputs);
        float sum = 0;
#pragma unroll 1
        for (int i = rows.starts[y]; i < rows.starts[y + 1]; ++i) {
            const float* const row = call.padded + (plane * rows.padded + rows.positions[i]) * columns.padded;
#pragma unroll 1
            for (int j = columns.starts[x]; j < columns.starts[x + 1]; ++j) {
                sum += row[columns.positions[j]];
            }
        }
        const float scale =
            call.image_largest[plane] >= infinity_bits ? NAN : scale_back(call.gradient_largest[plane]);
        call.gradient[plane_start(call.planes, plane) + (y * columns.inputs + x) * call.planes.channels] =
            sum * scale;
    }
}

}  // namespace

cudaError_t launch(const LargestCall& call, cudaStream_t stream) {
    return launch_grid(find_largest, call.count * groups_of(searched_by_a_block, call.size), block_threads,
                       sizeof(unsigned), call, stream);
}

cudaError_t launch(const AddBackgroundCall& call, cudaStream_t stream) {
    return launch_items(add_background, call.count * call.maps.rows * call.maps.columns, call, stream);
}

cudaError_t launch(const FoldPaddingCall& call, cudaStream_t stream) {
    return launch_items(fold_padding, call.count * call.rows.inputs * call.columns.inputs, call, stream);
}

}  // namespace scatterscope::cuda
