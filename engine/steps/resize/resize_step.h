#pragma once

#include <cstdint>

#include "engine/steps/axis_taps.h"
#include "engine/steps/spatial_axes.h"
#include "engine/steps/step.h"

namespace scatterscope {

enum class Interpolation : std::uint8_t { Nearest, NearestExact, Linear, Cubic, Area };

struct AxisResize {
    Index inputs = 1;
    Index outputs = 1;
    double scale = 0;  ///< The factor to sample by, or 0 to sample by the ratio of the lengths.
    Interpolation mode = Interpolation::Nearest;
    bool align_corners = false;
    bool antialias = false;

    /// Input samples per output sample.
    [[nodiscard]] double ratio() const;

    /// Whether every output is one input, unchanged.
    [[nodiscard]] bool copies() const;

    /// The number of inputs that an output reads, away from the borders.
    [[nodiscard]] double nominal_taps() const;
};

AxisTaps axis_taps(const AxisResize& axis);

const StepDefinition& resize_step();

using ResizeGeometry = VolumeGeometry<AxisTaps>;

ResizeGeometry resize_geometry(const Settings& settings, const Shape& input, Layout layout);

/// What `resize_geometry` would allocate, in bytes.
double resize_table_bytes(const Settings& settings, const Shape& input);

}  // namespace scatterscope
