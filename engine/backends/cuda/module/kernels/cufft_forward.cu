// The kernels between cuFFT's transforms, going forward. Arrays are row-major, and neighbouring threads take
// neighbouring columns.

#include "engine/backends/cuda/module/kernels/planes.cuh"

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array's members are not device functions.
namespace scatterscope::cuda {

namespace {

__global__ void __launch_bounds__(block_threads, resident_blocks) pad(const PadCall call) {
    for (Index item = first_item(); item < call.count * call.rows * call.columns; item += item_stride()) {
        Index plane = item;
        const Index x = take_digit(plane, call.columns);
        const Index y = take_digit(plane, call.rows);
        call.padded[item] = padded_value(call.image, plane, y, x);
    }
}

__global__ void __launch_bounds__(block_threads, resident_blocks) widen(const WidenCall call) {
    for (Index item = first_item(); item < call.count; item += item_stride()) {
        call.complex[item] = {call.real[item], 0};
    }
}

__global__ void __launch_bounds__(block_threads, resident_blocks) take_modulus(const ModulusCall call) {
    for (Index item = first_item(); item < call.count; item += item_stride()) {
        const Complex z = call.complex[item];
        call.modulus[item] = hypotf(z.re, z.im);
    }
}

/// A thread reads each alias once for this many wavelets.
constexpr int orientation_block = 8;

/// The columns beyond the middle are the conjugates of those opposite.
__device__ Complex full_spectrum_at(const Complex* half, Index rows, Index columns, Index y, Index x) {
    const Index kept = columns / 2 + 1;
    if (x < kept) {
        return half[y * kept + x];
    }
    const Complex opposite = half[(y == 0 ? 0 : rows - y) * kept + columns - x];
    return {opposite.re, -opposite.im};
}

/// products[l][y][x] = Σ gains[l][a]·spectrum[a] over the aliases a of (y, x), on a grid of `rows` ×
/// `columns`.
__device__ void periodize_point(const PeriodizeCall& call, Index rows, Index columns, Index item) {
    const WaveletGains& wavelets = call.wavelets;
    const Index x = take_digit(item, columns);
    const Index y = take_digit(item, rows);
    const Index first =
        take_digit(item, groups_of(orientation_block, wavelets.orientations)) * orientation_block;
    const Index present = wavelets.orientations - first;
    const Complex* const spectrum = call.spectra + item * wavelets.rows * (wavelets.columns / 2 + 1);
    const Index points = wavelets.rows * wavelets.columns;
    Complex sums[orientation_block] = {};
    for (Index row = y; row < wavelets.rows; row += rows) {
        for (Index column = x; column < wavelets.columns; column += columns) {
            if (wavelets.needed[row * wavelets.columns + column] == 0) {
                continue;
            }
            const Complex value = full_spectrum_at(spectrum, wavelets.rows, wavelets.columns, row, column);
            const float* const gains = wavelets.gains + first * points + row * wavelets.columns + column;
#pragma unroll
            for (int l = 0; l < orientation_block; ++l) {
                const float gain = l < present ? gains[l * points] : 0;
                sums[l] = {sums[l].re + gain * value.re, sums[l].im + gain * value.im};
            }
        }
    }
    Complex* const products =
        call.products + ((item * wavelets.orientations + first) * rows + y) * columns + x;
#pragma unroll
    for (int l = 0; l < orientation_block; ++l) {
        if (l < present) {
            products[l * rows * columns] = sums[l];
        }
    }
}

__host__ __device__ Index periodize_items(const PeriodizeCall& call) {
    const WaveletGains& wavelets = call.wavelets;
    return call.count * groups_of(orientation_block, wavelets.orientations) *
           (wavelets.rows / wavelets.factor) * (wavelets.columns / wavelets.factor);
}

__global__ void __launch_bounds__(block_threads, resident_blocks) periodize(const PeriodizeCall call) {
    const WaveletGains& wavelets = call.wavelets;
    const Index items = periodize_items(call);
    for (Index item = first_item(); item < items; item += item_stride()) {
        periodize_point(call, wavelets.rows / wavelets.factor, wavelets.columns / wavelets.factor, item);
    }
}

}  // namespace

cudaError_t launch(const PadCall& call, cudaStream_t stream) {
    return launch_items(pad, call.count * call.rows * call.columns, call, stream);
}

cudaError_t launch(const WidenCall& call, cudaStream_t stream) {
    return launch_items(widen, call.count, call, stream);
}

cudaError_t launch(const ModulusCall& call, cudaStream_t stream) {
    return launch_items(take_modulus, call.count, call, stream);
}

cudaError_t launch(const PeriodizeCall& call, cudaStream_t stream) {
    return launch_items(periodize, periodize_items(call), call, stream);
}

}  // namespace scatterscope::cuda
// NOLINTEND(modernize-avoid-c-arrays)
