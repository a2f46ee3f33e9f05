#pragma once

#include <array>

#include "engine/steps/scatter/cascade.h"

namespace scatterscope {

struct WorkCount {
    double flops = 0;
    double bytes = 0;
};

/// What the plain algorithm does for one plane or signal, whatever a back end saves of it.
struct CascadeWork {
    Cascade cascade;
    Shape padded;
    Index output_level;
    bool global;

    /// The lengths of a signal at `level`.
    [[nodiscard]] Shape lengths(Index level) const;

    /// A layer's filtering, its FFTs with the modulus, and its low-pass.
    [[nodiscard]] std::array<WorkCount, 3> of(const Layer& layer) const;

    [[nodiscard]] double flops() const;
};

}  // namespace scatterscope
