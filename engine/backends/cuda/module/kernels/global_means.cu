// Global averages, with a block for each piece of a signal and then a thread for each signal.

#include "engine/backends/cuda/module/kernels/block_sum.cuh"
#include "engine/backends/cuda/module/kernels/phase.cuh"

namespace scatterscope::cuda {
namespace {

__device__ bool contains(const Region& region, Index plane, Index sample) {
    const Image& image = region.image;
    const Index x = image.source_columns[take_digit(sample, region.columns)];
    const Index y = image.source_rows[sample];
    if (y < 0 || x < 0 || region.flags == nullptr) {
        return y >= 0 && x >= 0;
    }
    const float flags =
        region.flags[plane_start(image.planes, plane) + (y * image.columns + x) * image.planes.channels];
    return (static_cast<unsigned>(flags) & region.bit) != 0;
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

__global__ void __launch_bounds__(summing_threads, 16) tally_pieces(const TallyCall call) {
    const Region& region = call.region;
    const Index size = region.rows * region.columns;
    Index signal = blockIdx.x;
    const Index first = take_digit(signal, region.pieces) * terms_of_a_piece;
    Index plane = signal;
    take_digit(plane, region.signals);
    TwoSums<float> share{0, 0};
#pragma unroll 2
    for (Index at = first + thread_index(); at < size && at < first + terms_of_a_piece;
         at += summing_threads) {
        const float value = signal_value(call, signal * size + at);
        if (contains(region, plane, at)) {
            share = {share.first + value, share.second + 1};
        }
    }
    add_across_block(share,
                     [&](TwoSums<float> total) { call.tallies[blockIdx.x] = {total.first, total.second}; });
}

__global__ void __launch_bounds__(block_threads, resident_blocks) take_means(const MeanCall call) {
    for (Index signal = first_item(); signal < call.count; signal += item_stride()) {
        Tally* const tallies = call.tallies + signal * call.pieces;
        double sum = 0;
        double count = 0;
        for (Index piece = 0; piece < call.pieces; ++piece) {
            sum += tallies[piece].sum;
            count += tallies[piece].count;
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
        const Index sample = take_digit(signal, region.rows * region.columns);
        const float share = call.tallies[signal * region.pieces].sum;
        take_digit(signal, region.signals);
        finish_gradient(call.phase, item, contains(region, signal, sample) ? share : 0);
    }
}

}  // namespace

cudaError_t launch(const TallyCall& call, cudaStream_t stream) {
    return launch_sums(tally_pieces, call.count * call.region.pieces, call, stream);
}

cudaError_t launch(const MeanCall& call, cudaStream_t stream) {
    return launch_items(take_means, call.count, call, stream);
}

cudaError_t launch(const MeanPhaseCall& call, cudaStream_t stream) {
    return launch_items(spread_means, call.phase.count * call.region.rows * call.region.columns, call,
                        stream);
}

}  // namespace scatterscope::cuda
