// Global averages, with a thread for each column and then one for each signal. Sums keep one order, so they
// have the same bits on every run.

#include "engine/backends/cuda/module/kernels/phase.cuh"

namespace scatterscope::cuda {
namespace {

__device__ bool contains(const Region& region, Index plane, Index y, Index x) {
    if (y < region.first_row || y >= region.end_row || x < region.first_column || x >= region.end_column) {
        return false;
    }
    if (region.flags == 0) {
        return true;
    }
    const Image& image = region.image;
    const Index pixel =
        Index{image.source_rows[y * region.stride]} * image.columns + image.source_columns[x * region.stride];
    return (static_cast<unsigned>(image.values[plane_start(image.planes, plane) + region.flags + pixel]) &
            region.bit) != 0;
}

__device__ float signal_value(const TallyCall& call, Index at) {
    if (call.complex == nullptr) {
        return call.real != nullptr ? call.real[at] : 0;
    }
    const Complex z = call.complex[at];
    const float modulus = hypotf(z.re, z.im);
    if (call.modulus != nullptr) {
        call.modulus[at] = modulus;
    }
    return modulus;
}

__global__ void __launch_bounds__(block_threads, resident_blocks) tally_columns(const TallyCall call) {
    const Region& region = call.region;
    for (Index item = first_item(); item < call.count * region.columns; item += item_stride()) {
        Index signal = item;
        const Index x = take_digit(signal, region.columns);
        Index plane = signal;
        take_digit(plane, region.signals);
        double sum = 0;
        int count = 0;
#pragma unroll 2
        for (Index y = 0; y < region.rows; ++y) {
            const float value = signal_value(call, (signal * region.rows + y) * region.columns + x);
            if (contains(region, plane, y, x)) {
                sum += value;
                ++count;
            }
        }
        call.tallies[item] = {static_cast<float>(sum), static_cast<float>(count)};
    }
}

__global__ void __launch_bounds__(block_threads, resident_blocks) take_means(const MeanCall call) {
    for (Index signal = first_item(); signal < call.count; signal += item_stride()) {
        Tally* const tallies = call.tallies + signal * call.columns;
        double sum = 0;
        double count = 0;
        for (Index x = 0; x < call.columns; ++x) {
            sum += tallies[x].sum;
            count += tallies[x].count;
        }
        const Map map(call.means, signal);
        if (call.backward != 0) {
            tallies->sum =
                scaled_down(*map.start, map.gradient_largest(call.means)) / static_cast<float>(count);
        } else {
            *map.start = static_cast<float>(sum) / static_cast<float>(count) *
                         scale_back(call.means.largest[map.plane]);
        }
    }
}

__global__ void __launch_bounds__(block_threads, resident_blocks) spread_means(const MeanPhaseCall call) {
    const Region& region = call.region;
    for (Index item = first_item(); item < call.phase.count * region.rows * region.columns;
         item += item_stride()) {
        Index signal = item;
        const Index x = take_digit(signal, region.columns);
        const Index y = take_digit(signal, region.rows);
        const float share = call.tallies[signal * region.columns].sum;
        take_digit(signal, region.signals);
        finish_gradient(call.phase, item, contains(region, signal, y, x) ? share : 0);
    }
}

}  // namespace

cudaError_t launch(const TallyCall& call, cudaStream_t stream) {
    return launch_items(tally_columns, call.count * call.region.columns, call, stream);
}

cudaError_t launch(const MeanCall& call, cudaStream_t stream) {
    return launch_items(take_means, call.count, call, stream);
}

cudaError_t launch(const MeanPhaseCall& call, cudaStream_t stream) {
    return launch_items(spread_means, call.phase.count * call.region.rows * call.region.columns, call,
                        stream);
}

}  // namespace scatterscope::cuda
