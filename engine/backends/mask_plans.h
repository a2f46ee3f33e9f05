#pragma once

// The steps that an outline adds to a masked request. Holes are filled smoothly, and a global average then
// keeps away from them, since means over filled holes are badly biased.

#include "engine/backends/plan.h"

namespace scatterscope {

struct MaskSteps {
    struct Entry {
        StepDefinition definition;
        Implementations implementations;
    };

    Entry find;  ///< From the values and the caller's mask: 1 on each missing pixel, and 0 elsewhere.
    Entry fill;  ///< From the values and that mask: the values, with each hole filled from its surroundings.
    /// From each pixel's missing share: the flags of `usable_for`. It has the scattering's settings.
    Entry flag;
    Entry flag_unpadded;  ///< The same for a covariance, whose wavelets wrap around the image itself.
};

const MaskSteps& mask_steps();

}  // namespace scatterscope
