#pragma once

#include "engine/steps/pool/windows.h"
#include "engine/steps/step.h"
#include "engine/steps/volume_geometry.h"

namespace scatterscope {

const StepDefinition& pool_step();

struct PoolGeometry : VolumeGeometry<AxisWindows> {
    bool average = false;
    Index fixed_divisor = 0;  ///< Replaces the windows' own when positive.

    /// The same windows, one axis at a time.
    [[nodiscard]] VolumeGeometry<AxisTaps> taps() const;

    [[nodiscard]] Index divisor(Index z, Index y, Index x) const {
        return fixed_divisor > 0
                   ? fixed_divisor
                   : depth().windows[z].divisor * height().windows[y].divisor * width().windows[x].divisor;
    }
};

PoolGeometry pool_geometry(const Settings& settings, const Shape& input, Layout layout);

/// What `pool_geometry` would allocate, in bytes.
double pool_table_bytes(const Settings& settings, const Shape& input);

}  // namespace scatterscope
