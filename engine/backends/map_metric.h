#pragma once

// nvcc reads this too, so that every back end compares with the same code.

#include <cmath>

#include "engine/backends/item_kernel.h"

namespace scatterscope {

/// How the values of one map are compared with their targets.
struct MapMetric {
    float gain = 1;   ///< Multiplies each difference. Zero leaves the map out.
    float floor = 0;  ///< If it is positive, it is added to both sides, and their logarithms are compared.

    template <class T>
    [[nodiscard]] SCATTERSCOPE_ANYWHERE T residual(T value, T target) const {
        if (gain == 0) {
            return 0;
        }
        return gain * (floor > 0 ? std::log((value + floor) / (target + floor)) : value - target);
    }

    /// Of the residual's square.
    template <class T>
    [[nodiscard]] SCATTERSCOPE_ANYWHERE T derivative(T value, T target) const {
        return 2 * residual(value, target) * (floor > 0 ? gain / (value + floor) : gain);
    }
};

/// An item takes a piece of a map. It writes the sum of its squares, or else their gradient.
template <class T>
struct CompareMaps {
    static constexpr Index piece = 64;

    const T* values;
    const T* target;
    const MapMetric* metrics;
    Index map_size;
    T* sums;
    T* gradient;

    SCATTERSCOPE_ANYWHERE void operator()(Index /*plane*/, Index map, Index number) const {
        const MapMetric metric = metrics[map];
        const Index end =
            map * map_size + ((number + 1) * piece < map_size ? (number + 1) * piece : map_size);
        T sum = 0;
        for (Index at = map * map_size + number * piece; at < end; ++at) {
            if (gradient != nullptr) {
                gradient[at] = metric.derivative(values[at], target[at]);
            } else {
                const T residual = metric.residual(values[at], target[at]);
                sum += residual * residual;
            }
        }
        if (sums != nullptr) {
            sums[map * ((map_size + piece - 1) / piece) + number] = sum;
        }
    }
};

}  // namespace scatterscope
