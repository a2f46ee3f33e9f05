#pragma once

#include <vector>

#include "engine/steps/step.h"

namespace scatterscope {

/// The longest axis that a step may be asked for.
constexpr double longest_axis = 1e12;

/// The `dims` parameter of the steps that act on the last one, two or three axes.
Parameter dims_parameter();

/// The lengths of the axes that `dims` selects.
Shape spatial_lengths(const Settings& settings, const Shape& input);

/// Of an axis that a step has changed.
struct NewAxis {
    Index length;
    Placement placement;
};

/// `input` with new lengths and placements for its last axes.
Signature with_spatial_axes(Signature input, const std::vector<NewAxis>& axes);

}  // namespace scatterscope
