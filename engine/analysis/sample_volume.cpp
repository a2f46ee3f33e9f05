#include "engine/analysis/sample_volume.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace scatterscope {
namespace {

/// Of a solid with a soft edge, at a distance from its core.
double density_within(double radius, double distance) {
    return 1 / (1 + std::exp(2.5 * (distance - radius)));
}

/// At a place from the centre. Every part crosses one of the middle slices.
double sample_density(double z, double y, double x) {
    constexpr std::array<std::array<double, 4>, 5> beads{
        {{13, 0, -9, 5}, {-13, 0, 9, 3}, {-13, -10, 0, 5}, {14, 11, 0, 2}, {0, 6, 6, 2}}};
    const double shell = 0.6 * density_within(1.2, std::abs(std::hypot(z, y, x) - 27));
    const double ring = density_within(2.2, std::hypot(std::hypot(y, x) - 18, z));
    const double rod = 0.8 * density_within(1.6, std::hypot(y, x, std::max(std::abs(z) - 20, 0.0)));
    double density = std::max({shell, ring, rod});
    for (const auto& [depth, row, column, radius] : beads) {
        density = std::max(density, density_within(radius, std::hypot(z - depth, y - row, x - column)));
    }
    return density;
}

}  // namespace

Tensor sample_volume() {
    constexpr Index side = 64;
    const auto from_centre = [](Index count) { return static_cast<double>(count % side) - side / 2.0; };
    Tensor volume = random_tensor({1, 1, side, side, side}, DType::Float32, 1);
    for (Index at = 0; float& value : volume.values<float>()) {
        value =
            static_cast<float>(0.04 * value + 0.96 * sample_density(from_centre(at / side / side),
                                                                    from_centre(at / side), from_centre(at)));
        ++at;
    }
    return volume;
}

}  // namespace scatterscope
