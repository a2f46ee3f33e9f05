#pragma once

// Moisan's periodic component (2011) is a plane less a smooth part, which takes up the jumps between its
// opposite edges. The smooth part's spectrum is that of the jumps times a gain. nvcc reads this too.

#include <cmath>

#include "engine/core/host_device.h"
#include "engine/core/shape.h"

namespace scatterscope {

/// On an edge of a plane whose pixels are `at(number)`, the opposite pixel less this one; elsewhere zero. As
/// a map from plane to plane, it is its own adjoint.
template <class At>
SCATTERSCOPE_ANYWHERE double edge_jump(const At& at, Index pixel, Index rows, Index columns) {
    const Index y = pixel / columns;
    const Index x = pixel - y * columns;
    const auto towards = [&](Index row, Index column) {
        return static_cast<double>(at(row * columns + column)) - static_cast<double>(at(pixel));
    };
    return (y == 0 || y == rows - 1 ? towards(rows - 1 - y, x) : 0) +
           (x == 0 || x == columns - 1 ? towards(y, columns - 1 - x) : 0);
}

/// The same for the faces of a volume, whose voxels are `at(z, y, x)`.
template <class At>
SCATTERSCOPE_ANYWHERE double face_jump(const At& at, Index z, Index y, Index x, Index depth, Index rows,
                                       Index columns) {
    const auto towards = [&](Index slice, Index row, Index column) {
        return static_cast<double>(at(slice, row, column)) - static_cast<double>(at(z, y, x));
    };
    return (z == 0 || z == depth - 1 ? towards(depth - 1 - z, y, x) : 0) +
           (y == 0 || y == rows - 1 ? towards(z, rows - 1 - y, x) : 0) +
           (x == 0 || x == columns - 1 ? towards(z, y, columns - 1 - x) : 0);
}

/// 2 − 2·cos ω, without its cancellation at low frequencies. A jump's gain is 1 over its sum along the axes.
template <class T>
SCATTERSCOPE_ANYWHERE T curvature(T frequency) {
    const T sine = 2 * std::sin(frequency / 2);
    return sine * sine;
}

}  // namespace scatterscope
