#pragma once

// Launching, and what every kernel needs to find its work. Grids are one-dimensional, because y and z end at
// 65,535.

#include <algorithm>

#include "engine/backends/cuda/module/kernels/launch.h"

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array's members are not device functions.
extern __shared__ float4 dynamic_shared[];  // NOLINT(readability-redundant-declaration)

namespace scatterscope::cuda {

constexpr int block_threads = 256;

/// Allows a thread 64 registers. Left to itself, ptxas spills some in order to fit more blocks.
constexpr int resident_blocks = 4;

/// Allows all that the device has, since another thread may be about to launch the kernel with more.
template <class Call>
cudaError_t allow_all_shared_memory(void (*kernel)(Call)) {
    int device = 0;
    int bytes = 0;
    cudaError_t status = cudaGetDevice(&device);
    if (status == cudaSuccess) {
        status = cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device);
    }
    return status == cudaSuccess
               ? cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes)
               : status;
}

template <class Call>
cudaError_t launch_grid(void (*kernel)(Call), Index blocks, int threads, Index shared_bytes, const Call& call,
                        cudaStream_t stream) {
    constexpr Index allowed_unasked = Index{48} << 10U;
    if (shared_bytes > allowed_unasked) {
        if (const cudaError_t status = allow_all_shared_memory(kernel); status != cudaSuccess) {
            return status;
        }
    }
    cudaLaunchConfig_t configuration{};
    configuration.gridDim = dim3(static_cast<unsigned>(blocks));
    configuration.blockDim = dim3(threads);
    configuration.dynamicSmemBytes = shared_bytes;
    configuration.stream = stream;
    return cudaLaunchKernelEx(&configuration, kernel, call);
}

/// For kernels that loop over whatever blocks their grid leaves.
template <class Call>
cudaError_t launch_blocks(void (*kernel)(Call), Index blocks, const Call& call, cudaStream_t stream) {
    constexpr Index most_blocks = power_of_two(22);
    return launch_grid(kernel, std::min(blocks, most_blocks), block_threads, 0, call, stream);
}

/// The same, with a thread for each of `items`.
template <class Call>
cudaError_t launch_items(void (*kernel)(Call), Index items, const Call& call, cudaStream_t stream) {
    return launch_blocks(kernel, ceil_div(items, block_threads), call, stream);
}

template <class Value>
__device__ __forceinline__ Value* shared_array() {
    return reinterpret_cast<Value*>(dynamic_shared);
}

__device__ __forceinline__ int thread_index() {
    return static_cast<int>(threadIdx.x);
}

__device__ __forceinline__ int thread_count() {
    return static_cast<int>(blockDim.x);
}

__device__ inline Index first_item() {
    return static_cast<Index>(blockIdx.x) * block_threads + threadIdx.x;
}

__device__ inline Index item_stride() {
    return static_cast<Index>(gridDim.x) * block_threads;
}

/// `ceil_div` is not a device function.
__host__ __device__ inline Index groups_of(Index size, Index length) {
    return (length + size - 1) / size;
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

/// For values that are seldom more than a period out of range, this is cheaper than a division.
__device__ inline int wrapped(int value, int period) {
    while (value < 0) {
        value += period;
    }
    while (value >= period) {
        value -= period;
    }
    return value;
}

/// Values that come in as few loads as can be.
template <class Value, int Count>
struct alignas(Count == 3 ? sizeof(Value) : std::min<std::size_t>(Count * sizeof(Value), 16)) Pack {
    Value at[Count];
};

/// `Count` values from `values[first]` on.
template <int Count, class Value>
__device__ __forceinline__ Pack<Value, Count> load_pack(const Value* values, int first) {
    return *reinterpret_cast<const Pack<Value, Count>*>(values + first);
}

}  // namespace scatterscope::cuda
// NOLINTEND(modernize-avoid-c-arrays)
