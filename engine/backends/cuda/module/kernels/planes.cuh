#pragma once

// Finding a plane in a caller's array, and scaling it.

#include <cmath>

#include "engine/backends/cuda/module/kernels/grid.cuh"

namespace scatterscope::cuda {

__device__ __forceinline__ Index plane_start(const Interleaving& planes, Index plane) {
    plane += planes.first;
    const Index channel = planes.channels > 1 ? take_digit(plane, planes.channels) : 0;
    return plane * planes.image_stride + channel;
}

constexpr unsigned infinity_bits = 0x7F800000;
constexpr unsigned mantissa_width = 23;

/// Both it and its reciprocal are normal numbers.
__device__ __forceinline__ unsigned exponent_of(unsigned largest) {
    return min(max(largest >> mantissa_width, 1U), 253U);
}

__device__ __forceinline__ float scaled_down(float value, unsigned largest) {
    return largest >= infinity_bits ? 0
                                    : value * __uint_as_float((254 - exponent_of(largest)) << mantissa_width);
}

__device__ __forceinline__ float scale_back(unsigned largest) {
    if (largest >= infinity_bits) {
        return NAN;
    }
    return largest == 0 ? 0 : __uint_as_float(exponent_of(largest) << mantissa_width);
}

/// A point of a padded plane, scaled.
__device__ __forceinline__ float padded_value(const Image& image, Index plane, Index y, Index x) {
    const int row = image.source_rows[y];
    const int column = image.source_columns[x];
    const Index at =
        plane_start(image.planes, plane) + (Index{row} * image.columns + column) * image.planes.channels;
    return scaled_down(row < 0 || column < 0 ? 0 : image.values[at] - image.backgrounds[plane],
                       image.largest[plane]);
}

/// One signal's map.
struct Map {
    __device__ __forceinline__ Map(const Maps& maps, Index signal) : plane(signal) {
        const Index place = maps.places[take_digit(plane, maps.signals)];
        start = maps.values + plane_start(maps.planes, plane) +
                place * maps.rows * maps.columns * maps.planes.channels;
    }

    /// By which its gradient is to be scaled down.
    [[nodiscard]] __device__ __forceinline__ unsigned gradient_largest(const Maps& maps) const {
        return maps.image_largest != nullptr && maps.image_largest[plane] == 0 ? infinity_bits
                                                                               : maps.largest[plane];
    }

    Index plane;
    float* start;
};

}  // namespace scatterscope::cuda
