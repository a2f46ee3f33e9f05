#pragma once

// nvcc reads this too.

#include <cmath>

#include "engine/core/host_device.h"

namespace scatterscope {

/// ln(max(x, floor)). A floor may be too small for float32, so its logarithm comes with it.
struct Logarithm {
    double floor;
    double of_floor;

    template <class T>
    [[nodiscard]] SCATTERSCOPE_ANYWHERE T value(T x) const {
        return x < static_cast<T>(floor) || x <= 0 ? static_cast<T>(of_floor) : std::log(x);
    }

    template <class T>
    [[nodiscard]] SCATTERSCOPE_ANYWHERE T gradient(T x, T of_value) const {
        return x >= static_cast<T>(floor) && x > 0 ? of_value / x : 0;
    }
};

}  // namespace scatterscope
