// result[column][o] = Σ kernel[(cut + o)·stride − row] · |signal[row][column]|, as a banded matrix product.
//
// A block makes 32 or 64 outputs for 32 columns, which are counted across all signals so that narrow ones
// waste no lanes. It walks its band in tiles of 32 rows, taking the modulus as it loads each into shared
// memory. Each warp accumulates a run of the outputs, reading values without bank conflicts and weights by
// broadcast.

#include "engine/backends/cuda/module/kernels/planes.cuh"

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array's members are not device functions.
namespace scatterscope::cuda {
namespace {

constexpr int tile = 32;
constexpr int warps = block_threads / tile;
constexpr int warp_lines = tile / warps;

/// The rows that a block reads, which may wrap around, and those whose modulus it is the one to store.
struct Band {
    __device__ Band(const LowPassCall& call, int first_output, int outputs) {
        const int rows = static_cast<int>(call.taps.length);
        const int stride = static_cast<int>(call.taps.stride);
        const int reach = static_cast<int>(call.taps.reach);
        const int outputs_left = static_cast<int>(call.taps.outputs) - first_output;
        centre = (static_cast<int>(call.taps.cut) + first_output) * stride;
        first = centre - reach;
        end = centre + (min(outputs_left, outputs) - 1) * stride + reach + 1;
        if (call.modulus != nullptr) {
            first_owned = first_output == 0 ? 0 : centre;
            end_owned = outputs_left <= outputs ? rows : centre + outputs * stride;
            first = min(first, first_owned);
            end = max(end, end_owned);
        }
        if (end - first >= rows) {
            first = 0;
            end = rows;
        }
    }

    int centre;  ///< Of the block's first output.
    int first;
    int end;
    int first_owned = 0;
    int end_owned = 0;
};

/// One thread's share of a tile. All its loads come before any use or store, so that they are in flight
/// together.
__device__ void load_values(const LowPassCall& call, const Band& band, Index column_start, int top, int end,
                            float* values) {
    const int rows = static_cast<int>(call.taps.length);
    Complex samples[warp_lines] = {};
#pragma unroll
    for (int line = 0; line < warp_lines; ++line) {
        const Index at = column_start + wrapped(top + line, rows) * call.columns;
        if (top + line < end) {
            samples[line] = call.complex != nullptr ? call.complex[at] : Complex{call.real[at], 0};
        }
    }
#pragma unroll
    for (int line = 0; line < warp_lines; ++line) {
        const float value =
            call.complex != nullptr ? hypotf(samples[line].re, samples[line].im) : samples[line].re;
        const int row = wrapped(top + line, rows);
        if (top + line < end && row >= band.first_owned && row < band.end_owned) {
            call.modulus[column_start + row * call.columns] = value;
        }
        values[Index{line} * tile] = value;
    }
}

/// Whether any row of a tile is within the kernel's reach of any of a warp's outputs.
__device__ bool tile_matters(const LowPassCall& call, int warp_centre, int warp_outputs, int top) {
    const int rows = static_cast<int>(call.taps.length);
    const int reach = static_cast<int>(call.taps.reach);
    const int extent = (warp_outputs - 1) * static_cast<int>(call.taps.stride) + 2 * reach;
    const int offset = wrapped(top - (warp_centre - reach), rows);
    return offset <= extent || offset + tile > rows;
}

template <int Outputs>
__device__ void low_pass_block(const LowPassCall& call, Index column_group, int first_output) {
    constexpr int warp_outputs = Outputs / warps;
    static __shared__ float values[tile][tile];
    alignas(16) static __shared__ float weights[tile][Outputs];
    const int lane = static_cast<int>(threadIdx.x) % tile;
    const int warp = static_cast<int>(threadIdx.x) / tile;
    const int rows = static_cast<int>(call.taps.length);
    const int stride = static_cast<int>(call.taps.stride);
    const int own_output = first_output + warp * warp_outputs;
    const int own_line = warp * warp_lines;
    const Band band(call, first_output, Outputs);
    Index signal = column_group * tile + lane;
    const Index column = take_digit(signal, call.columns);
    const bool present = signal < call.count;
    const Index column_start = signal * call.taps.length * call.columns + column;

    float sums[warp_outputs] = {};
    for (int top = band.first; top < band.end; top += tile) {
        load_values(call, band, column_start, top + own_line, present ? band.end : top,
                    &values[own_line][lane]);
        for (int output = lane; output < Outputs; output += tile) {
            // Outputs past the last take its weights, and are never stored.
            const int offset = min(output, static_cast<int>(call.taps.outputs) - 1 - first_output) * stride;
#pragma unroll
            for (int line = 0; line < warp_lines; ++line) {
                weights[own_line + line][output] =
                    call.taps.kernel[wrapped(band.centre + offset - top - own_line - line, rows)];
            }
        }
        __syncthreads();
        if (own_output < call.taps.outputs &&
            tile_matters(call, band.centre + warp * warp_outputs * stride, warp_outputs, top)) {
#pragma unroll 4
            for (int line = 0; line < tile; ++line) {
#pragma unroll
                for (int output = 0; output < warp_outputs; ++output) {
                    sums[output] += weights[line][warp * warp_outputs + output] * values[line][lane];
                }
            }
        }
        __syncthreads();
    }
    if (!present) {
        return;
    }
    const Map map(call.result, signal);
    const float scale = call.result.largest != nullptr ? scale_back(call.result.largest[map.plane]) : 1;
#pragma unroll
    for (int output = 0; output < warp_outputs; ++output) {
        if (own_output + output < call.taps.outputs) {
            map.start[(column * call.taps.outputs + own_output + output) * call.result.planes.channels] =
                sums[output] * scale;
        }
    }
}

template <int Outputs>
__global__ void __launch_bounds__(block_threads, Outputs > tile ? resident_blocks - 1 : resident_blocks)
    low_pass_kernel(const LowPassCall call) {
    const Index output_groups = groups_of(Outputs, call.taps.outputs);
    for (Index block = blockIdx.x; block < groups_of(tile, call.count * call.columns) * output_groups;
         block += gridDim.x) {
        Index column_group = block;
        const Index output_group = take_digit(column_group, output_groups);
        low_pass_block<Outputs>(call, column_group, static_cast<int>(output_group) * Outputs);
    }
}

}  // namespace

cudaError_t launch(const LowPassCall& call, cudaStream_t stream) {
    const bool wide = call.taps.outputs > tile;
    const Index blocks =
        groups_of(tile, call.count * call.columns) * groups_of(wide ? 2 * tile : tile, call.taps.outputs);
    return launch_blocks(wide ? low_pass_kernel<2 * tile> : low_pass_kernel<tile>, blocks, call, stream);
}

}  // namespace scatterscope::cuda
// NOLINTEND(modernize-avoid-c-arrays)
