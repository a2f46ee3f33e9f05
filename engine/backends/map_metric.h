#pragma once

// nvcc reads this too, so that every back end compares with the same code.

#include <cmath>

#include "engine/core/host_device.h"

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

}  // namespace scatterscope
