// The backward pass of max pooling. A thread owns one input column of one band of rows, and gathers from the
// outputs whose windows hold each of its inputs. There are no atomics, so the bits are always the same.

#include <limits>

#include "engine/backends/cuda/module/kernels/grid.cuh"

namespace scatterscope::cuda {
namespace {

constexpr int band_rows = 8;

__host__ __device__ Index band_count(const DeviceVolumes& readers) {
    return readers.count * readers.depth.outputs * groups_of(band_rows, readers.height.outputs) *
           readers.width.outputs * readers.channels;
}

/// The outputs along one axis that may have chosen an input.
template <class Offset>
struct Readers {
    __device__ Readers(const DeviceAxis& axis, Index input)
        : first(static_cast<Offset>(axis.spans[input].first)),
          end(first + static_cast<Offset>(axis.spans[input].count)) {}

    Offset first;
    Offset end;
};

/// `Offset` counts through one volume.
template <class Offset>
__device__ void route_band(const RouteGradientCall& call, Index volume) {
    // The tables run from inputs to outputs, so their `outputs` are the step's inputs.
    const DeviceVolumes& readers = call.readers;
    const auto channels = static_cast<Offset>(readers.channels);
    const auto width = static_cast<Offset>(readers.width.outputs);
    const auto height = static_cast<Offset>(readers.height.outputs);
    const auto pooled_width = static_cast<Offset>(readers.width.inputs);
    const auto pooled_height = static_cast<Offset>(readers.height.inputs);
    const Index channel = take_digit(volume, channels);
    const auto x = static_cast<Offset>(take_digit(volume, width));
    const auto top = static_cast<Offset>(take_digit(volume, groups_of(band_rows, height)) * band_rows);
    const auto z = static_cast<Offset>(take_digit(volume, readers.depth.outputs));
    const Index pooled_start =
        volume * readers.depth.inputs * pooled_height * pooled_width * channels + channel;
    const Index* const indices = call.indices + pooled_start;
    const float* const gradients = call.output_gradient + pooled_start;
    float* const sums =
        call.input_gradient + volume * readers.depth.outputs * height * width * channels + channel;
    const Readers<Offset> slices(readers.depth, z);
    const Readers<Offset> columns(readers.width, x);
#pragma unroll 1
    for (Offset y = top; y < height && y - top < band_rows; ++y) {
        const Readers<Offset> rows(readers.height, y);
        const Offset position = (z * height + y) * width + x;
        float sum = 0;
#pragma unroll 1
        for (Offset i = slices.first; i < slices.end; ++i) {
#pragma unroll 1
            for (Offset j = rows.first; j < rows.end; ++j) {
#pragma unroll 1
                for (Offset k = columns.first; k < columns.end; ++k) {
                    const Offset at = ((i * pooled_height + j) * pooled_width + k) * channels;
                    const float gradient = __ldg(gradients + at);
                    sum += indices[at] == position ? gradient : 0;
                }
            }
        }
        const Offset at = position * channels;
        sums[at] = sum;
    }
}

template <class Offset>
__global__ void __launch_bounds__(block_threads, resident_blocks)
    route_gradient(const __grid_constant__ RouteGradientCall call) {
    const Index bands = band_count(call.readers);
    for (Index band = first_item(); band < bands; band += item_stride()) {
        route_band<Offset>(call, band);
    }
}

}  // namespace

cudaError_t launch(const RouteGradientCall& call, cudaStream_t stream) {
    const auto& [count, channels, depth, height, width] = call.readers;
    const Index largest = channels * std::max(depth.inputs * height.inputs * width.inputs,
                                              depth.outputs * height.outputs * width.outputs);
    return launch_items(
        largest <= std::numeric_limits<int>::max() ? route_gradient<int> : route_gradient<Index>,
        band_count(call.readers), call, stream);
}

}  // namespace scatterscope::cuda
