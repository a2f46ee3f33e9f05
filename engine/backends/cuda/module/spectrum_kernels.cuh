#pragma once

// The kernels around the FFTs: padding, widening to complex, and û·ψ̂ with its aliases added up. Arrays are
// row-major, and neighbouring threads take neighbouring columns.

#include "engine/backends/cuda/module/grid.cuh"

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array's members are not device functions.
namespace scatterscope::cuda {

static __global__ void __launch_bounds__(block_threads, resident_blocks) pad_kernel(const PadCall call) {
    for (Index item = first_item(); item < call.count * call.rows * call.columns; item += item_stride()) {
        Index plane = item;
        const Index column = call.source_columns[take_digit(plane, call.columns)];
        const Index row = call.source_rows[take_digit(plane, call.rows)];
        const Index sample = (row * call.input_columns + column) * call.planes.channels;
        call.padded[item] = row < 0 || column < 0 ? 0 : call.input[plane_start(call.planes, plane) + sample];
    }
}

inline cudaError_t launch(const PadCall& call, cudaStream_t stream) {
    return launch_items(pad_kernel, call.count * call.rows * call.columns, call, stream);
}

static __global__ void __launch_bounds__(block_threads, resident_blocks) widen_kernel(const WidenCall call) {
    for (Index item = first_item(); item < call.count; item += item_stride()) {
        call.complex[item] = {call.real[item], 0};
    }
}

inline cudaError_t launch(const WidenCall& call, cudaStream_t stream) {
    return launch_items(widen_kernel, call.count, call, stream);
}

/// A thread reads each alias once for this many wavelets.
constexpr int orientation_block = 8;

/// The columns beyond the middle are the conjugates of those opposite.
__device__ inline Complex full_spectrum_at(const Complex* half, Index rows, Index columns, Index y, Index x) {
    const Index kept = columns / 2 + 1;
    if (x < kept) {
        return half[y * kept + x];
    }
    const Complex opposite = half[(y == 0 ? 0 : rows - y) * kept + columns - x];
    return {opposite.re, -opposite.im};
}

/// products[l][y][x] = Σ gains[l][a]·spectrum[a] over the aliases a of (y, x), on a grid of `rows` ×
/// `columns`.
__device__ inline void periodize_point(const PeriodizeCall& call, Index rows, Index columns, Index item) {
    const Index x = take_digit(item, columns);
    const Index y = take_digit(item, rows);
    const Index first = take_digit(item, groups_of(orientation_block, call.orientations)) * orientation_block;
    const Index present = call.orientations - first;
    const Complex* const spectrum = call.spectra + item * call.rows * (call.columns / 2 + 1);
    const Index points = call.rows * call.columns;
    Complex sums[orientation_block] = {};
    for (Index row = y; row < call.rows; row += rows) {
        for (Index column = x; column < call.columns; column += columns) {
            if (call.needed[row * call.columns + column] == 0) {
                continue;
            }
            const Complex value = full_spectrum_at(spectrum, call.rows, call.columns, row, column);
            const float* const gains = call.gains + first * points + row * call.columns + column;
#pragma unroll
            for (int l = 0; l < orientation_block; ++l) {
                const float gain = l < present ? gains[l * points] : 0;
                sums[l] = {sums[l].re + gain * value.re, sums[l].im + gain * value.im};
            }
        }
    }
    Complex* const products = call.products + ((item * call.orientations + first) * rows + y) * columns + x;
#pragma unroll
    for (int l = 0; l < orientation_block; ++l) {
        if (l < present) {
            products[l * rows * columns] = sums[l];
        }
    }
}

__host__ __device__ inline Index periodize_items(const PeriodizeCall& call) {
    return call.count * groups_of(orientation_block, call.orientations) * (call.rows / call.factor) *
           (call.columns / call.factor);
}

static __global__ void __launch_bounds__(block_threads, resident_blocks)
    periodize_kernel(const PeriodizeCall call) {
    const Index items = periodize_items(call);
    for (Index item = first_item(); item < items; item += item_stride()) {
        periodize_point(call, call.rows / call.factor, call.columns / call.factor, item);
    }
}

inline cudaError_t launch(const PeriodizeCall& call, cudaStream_t stream) {
    return launch_items(periodize_kernel, periodize_items(call), call, stream);
}

}  // namespace scatterscope::cuda
// NOLINTEND(modernize-avoid-c-arrays)
