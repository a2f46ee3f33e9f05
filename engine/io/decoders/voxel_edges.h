#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace scatterscope {

/// A place or a step, in a file's own coordinates.
struct Vector3 {
    double x = 0;
    double y = 0;
    double z = 0;

    [[nodiscard]] double dot(const Vector3& other) const { return x * other.x + y * other.y + z * other.z; }
    [[nodiscard]] double length() const { return std::hypot(x, y, z); }

    [[nodiscard]] Vector3 cross(const Vector3& other) const {
        return {y * other.z - z * other.y, z * other.x - x * other.z, x * other.y - y * other.x};
    }

    Vector3 operator-(const Vector3& other) const { return {x - other.x, y - other.y, z - other.z}; }
    Vector3 operator*(double factor) const { return {x * factor, y * factor, z * factor}; }
};

/// The most by which two of a voxel's edges miss a right angle. An edge of no length has no angle.
inline double skew_degrees(const std::array<Vector3, 3>& edges) {
    double most = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const Vector3& next = edges[(axis + 1) % 3];
        most = std::max(most, std::atan2(std::abs(edges[axis].dot(next)), edges[axis].cross(next).length()));
    }
    return most * 180 / std::numbers::pi;
}

}  // namespace scatterscope
