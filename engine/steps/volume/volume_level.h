#pragma once

// nvcc reads this too.

#include <cmath>

#include "engine/core/host_device.h"
#include "engine/core/shape.h"

namespace scatterscope {

/// A volume is filtered less its mean, whose rounding would hide faint structure, and in units of its root
/// mean square, so that no square or power leaves the range of a float.
struct VolumeLevel {
    double mean;
    double unit;  ///< NaN if any value is not finite.

    /// From the sum of the values less `origin`, which is one of them, and the sum of their squares.
    SCATTERSCOPE_ANYWHERE static VolumeLevel of(double origin, double offsets, double squares, Index count) {
        const auto voxels = static_cast<double>(count);
        const double unit = squares == 0 ? 1 : std::sqrt(squares / voxels);
        return {origin + offsets / voxels, unit + 0 * unit};
    }

    /// A coefficient, from the mean of a power in these units.
    [[nodiscard]] SCATTERSCOPE_ANYWHERE double coefficient(double mean_power, double power) const {
        return mean_power * std::pow(unit, power);
    }

    /// The gradient of a value v in these units, times the number of voxels, is this times |v|^power / v.
    [[nodiscard]] SCATTERSCOPE_ANYWHERE double slope_factor(double gradient, double power) const {
        return gradient * power * std::pow(unit, power) / unit;
    }
};

/// In those units, a modulus under this is taken as zero, and has no gradient.
template <class T>
inline constexpr T faintest_modulus = sizeof(T) == sizeof(float) ? T(1e-15) : T(1e-100);

}  // namespace scatterscope
