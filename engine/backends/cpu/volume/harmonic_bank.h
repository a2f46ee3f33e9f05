#pragma once

// The filters, without a volume for each. With x as its polar axis, a real harmonic is a short sum of powers
// of the x frequency, each times a function of the other two. The Gaussian splits in the same way.
//
// Each filter turns a real volume into a real one, once it is multiplied by i^ℓ, except on the Nyquist planes
// of even sides. Where its gain there matters, the imaginary part is a second real filter.

#include "engine/backends/cpu/volume/kernels.h"
#include "engine/backends/cpu/volume/volume_grid.h"
#include "engine/steps/volume/scatter3d_step.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {

struct RealFilter {
    [[nodiscard]] StripGains gains(Index slab, Index strip) const {
        StripGains own = shared;
        own.of_rows = of_rows.data();
        own.of_lanes = &of_lanes[starts[slab] + strip * (shared.terms + 1) * lanes];
        return own;
    }

    StripGains shared;  ///< Without its arrays.
    Index lanes;
    std::vector<Real> of_rows;
    std::vector<Real> of_lanes;
    Shape starts;  ///< Of each slab in `of_lanes`.
};

/// What one modulus sums over.
struct ModulusFilters {
    ModulusFilters() = default;
    ModulusFilters(const VolumeGrid& grid, const HarmonicLayout& layout, Index j, Index degree);

    static double estimated_bytes(const VolumeSizes& sizes, const HarmonicLayout& layout, Index j,
                                  Index degree);

    StripExtent extent;  ///< Of every coarser scale too.
    std::vector<RealFilter> filters;
};

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
