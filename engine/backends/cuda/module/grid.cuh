#pragma once

#include <cuda_runtime.h>

#include <algorithm>

#include "engine/backends/cuda/kernel_calls.h"

namespace scatterscope::cuda {

constexpr int block_threads = 256;

/// Allows a thread 64 registers. Left to itself, ptxas spills some in order to fit more blocks.
constexpr int resident_blocks = 4;

/// Grids are one-dimensional, because y and z end at 65,535, and kernels loop over whatever a grid leaves.
template <class Call>
cudaError_t launch_blocks(void (*kernel)(Call), Index blocks, const Call& call, cudaStream_t stream) {
    constexpr Index most_blocks = power_of_two(22);
    cudaLaunchConfig_t configuration{};
    configuration.gridDim = dim3(static_cast<unsigned>(std::min(blocks, most_blocks)));
    configuration.blockDim = dim3(block_threads);
    configuration.stream = stream;
    return cudaLaunchKernelEx(&configuration, kernel, call);
}

/// For kernels with a thread for each of `items`.
template <class Call>
cudaError_t launch_items(void (*kernel)(Call), Index items, const Call& call, cudaStream_t stream) {
    return launch_blocks(kernel, ceil_div(items, block_threads), call, stream);
}

/// `ceil_div` is not a device function.
__host__ __device__ inline Index groups_of(Index size, Index length) {
    return (length + size - 1) / size;
}

__device__ inline Index first_item() {
    return static_cast<Index>(blockIdx.x) * block_threads + threadIdx.x;
}

__device__ inline Index item_stride() {
    return static_cast<Index>(gridDim.x) * block_threads;
}

/// Returns `number` modulo `base`, and leaves the quotient in it. 64-bit division is slow, and seldom needed.
__device__ inline Index take_digit(Index& number, Index base) {
    const bool narrow = ((number | base) >> 32U) == 0;
    const Index quotient =
        narrow ? static_cast<unsigned>(number) / static_cast<unsigned>(base) : number / base;
    const Index digit = number - quotient * base;
    number = quotient;
    return digit;
}

__device__ inline Index plane_start(const Interleaving& planes, Index plane) {
    const Index channel = take_digit(plane, planes.channels);
    return plane * planes.image_stride + channel;
}

}  // namespace scatterscope::cuda
