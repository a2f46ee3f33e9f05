#pragma once

// nvcc reads this too.

#include <cmath>

#include "engine/core/host_device.h"
#include "engine/core/shape.h"

namespace scatterscope {

/// A volume is filtered less its mean, whose rounding would hide faint structure. Its unit lies between its
/// deviation and its root mean square, so that no square or power of either leaves the range of a float.
struct VolumeLevel {
    double mean;
    double unit;  ///< NaN if any value is not finite.

    /// From the sums of the values less `origin`, which is one of them, and of the squares of those.
    SCATTERSCOPE_ANYWHERE static VolumeLevel of(double origin, double offsets, double squares, Index count) {
        const double shift = offsets / static_cast<double>(count);
        const double deviation = std::sqrt(std::abs(squares / static_cast<double>(count) - shift * shift));
        const double size = std::hypot(origin + shift, deviation);
        const double unit = size == 0 ? 1 : size * std::sqrt(deviation / size + 1e-6);
        return {origin + shift, unit + 0 * unit};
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

/// In those units, a modulus under this is taken as zero, and has no gradient. So is a voxel under its
/// square, whose slope could overflow.
template <class T>
inline constexpr T faintest_modulus = static_cast<T>(sizeof(T) == sizeof(float) ? 1e-15 : 1e-100);

}  // namespace scatterscope
