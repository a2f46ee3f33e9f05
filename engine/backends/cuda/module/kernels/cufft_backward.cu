// The kernels between cuFFT's transforms, going backward. Each is a gather, with a thread for each value that
// is written, so a gradient has the same bits on every run.

#include "engine/backends/cuda/module/kernels/phase.cuh"

namespace scatterscope::cuda {
namespace {

/// The adjoint of the low-pass at one position: a sum of `value(output)` over the outputs that reach it.
template <class Value>
__device__ float spread(const LowPassTaps& taps, int position, Value value) {
    const int length = static_cast<int>(taps.length);
    const int stride = static_cast<int>(taps.stride);
    const int reach = static_cast<int>(taps.reach);
    const int samples = length / stride;
    // A period is added so that nothing negative is divided.
    const int first = (position + length - reach + stride - 1) / stride;
    const int last = min((position + length + reach) / stride, first + samples - 1);
    float sum = 0;
#pragma unroll 1
    for (int sample = first; sample <= last; ++sample) {
        const Index output = wrapped(sample, samples) - taps.cut;
        if (output >= 0 && output < taps.outputs) {
            sum += taps.kernel[wrapped(sample * stride - position, length)] * value(output);
        }
    }
    return sum;
}

__global__ void __launch_bounds__(block_threads, resident_blocks) spread_rows(const SpreadRowsCall call) {
    const Maps& maps = call.gradient;
    for (Index item = first_item(); item < call.count * maps.rows * call.taps.length; item += item_stride()) {
        Index signal = item;
        const auto x = static_cast<int>(take_digit(signal, call.taps.length));
        const Index y = take_digit(signal, maps.rows);
        const Map map(maps, signal);
        const unsigned largest = map.gradient_largest(maps);
        call.narrow[item] = spread(call.taps, x, [&](Index column) {
            return scaled_down(map.start[(y * maps.columns + column) * maps.planes.channels], largest);
        });
    }
}

__global__ void __launch_bounds__(block_threads, resident_blocks) multiply_by_phase(const PhaseCall call) {
    for (Index item = first_item(); item < call.count * call.taps.length * call.columns;
         item += item_stride()) {
        Index signal = item;
        const Index x = take_digit(signal, call.columns);
        const auto y = static_cast<int>(take_digit(signal, call.taps.length));
        const float* const column = call.narrow + signal * call.taps.outputs * call.columns + x;
        finish_gradient(call, item,
                        spread(call.taps, y, [&](Index row) { return column[row * call.columns]; }));
    }
}

__global__ void __launch_bounds__(block_threads, resident_blocks) unperiodize(const UnperiodizeCall call) {
    const WaveletGains& wavelets = call.wavelets;
    const Index points = wavelets.rows * wavelets.columns;
    const Index rows = wavelets.rows / wavelets.factor;
    const Index columns = wavelets.columns / wavelets.factor;
    for (Index item = first_item(); item < call.count * points; item += item_stride()) {
        Index parent = item;
        Index x = take_digit(parent, wavelets.columns);
        Index y = take_digit(parent, wavelets.rows);
        const Index point = y * wavelets.columns + x;
        if (wavelets.needed[point] == 0) {
            continue;
        }
        const Complex* const products = call.products + parent * wavelets.orientations * rows * columns +
                                        take_digit(y, rows) * columns + take_digit(x, columns);
        Complex sum = call.spectra[item];
#pragma unroll 4
        for (Index l = 0; l < wavelets.orientations; ++l) {
            const float gain = wavelets.gains[l * points + point];
            const Complex z = products[l * rows * columns];
            sum = {sum.re + gain * z.re, sum.im + gain * z.im};
        }
        call.spectra[item] = sum;
    }
}

}  // namespace

cudaError_t launch(const SpreadRowsCall& call, cudaStream_t stream) {
    return launch_items(spread_rows, call.count * call.gradient.rows * call.taps.length, call, stream);
}

cudaError_t launch(const PhaseCall& call, cudaStream_t stream) {
    return launch_items(multiply_by_phase, call.count * call.taps.length * call.columns, call, stream);
}

cudaError_t launch(const UnperiodizeCall& call, cudaStream_t stream) {
    return launch_items(unperiodize, call.count * call.wavelets.rows * call.wavelets.columns, call, stream);
}

}  // namespace scatterscope::cuda
