#pragma once

// Moisan's periodic component (2011) is a plane less a smooth part, which takes up the jumps between its
// opposite edges. The smooth part's spectrum is that of the jumps times a gain. nvcc reads this too.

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

}  // namespace scatterscope
