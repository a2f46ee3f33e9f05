#pragma once

#include "engine/steps/scatter/geometry.h"
#include "engine/steps/step.h"

namespace scatterscope {

const StepDefinition& scatter_step();

/// What the executor puts in place of a global `scatter` when pixels are missing. It takes [B,C,2,H,W], where
/// each second plane has the flags of `usable_for`. Its backward pass leaves those planes undefined.
const StepDefinition& masked_scatter_step();

bool averages_globally(const Step& step);
bool asks_for_tiles(const Step& step);
Step with_average(Step scatter, Average average);

// These refuse.
void require_images(const Shape& input);
void require_scales_fit(Index scales, const Shape& plane);

/// Refuses settings that do not fit the input.
ScatterGeometry scatter_geometry(const Settings& settings, const Shape& input);

struct WorkCount {
    double flops = 0;
    double bytes = 0;
};

/// For one plane, by the plain algorithm: the layer's filtering, its FFTs with the modulus, and its low-pass.
std::array<WorkCount, 3> layer_work(const ScatterGeometry& geometry, const Layer& layer);

/// The number of steps before the scattering step, or of all the steps if there is none.
Index steps_before_scattering(const std::vector<Step>& steps);

/// Empty without a scattering step.
PathOrder paths_of(const std::vector<Step>& steps);

}  // namespace scatterscope
