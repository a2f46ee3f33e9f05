#pragma once

#include <span>

#include "engine/core/job.h"
#include "engine/core/tensor.h"
#include "engine/steps/scatter/filter_bank.h"
#include "engine/steps/scatter/geometry.h"

namespace scatterscope {

/// |φ̂(ω)|² + ½·Σ(|ψ̂(ω)|² + |ψ̂(−ω)|²): how much of each frequency's energy a bank keeps.
struct LittlewoodPaley {
    /// On a square grid of at least 64 points a side, finer for a large J.
    LittlewoodPaley(const FilterBank& bank, const Job& job);

    Tensor sum;  ///< One plane, with zero frequency at its centre.
    double upper = 0;
    double lower = 0;  ///< Up to the finest wavelets' frequency, ξ. No wavelet covers the corners.

    [[nodiscard]] bool amplifies() const { return upper > 1.1; }
};

/// What a path's map is the average of: ||x∗ψ1|∗ψ2| at every pixel of the plane, with no subsampling on the
/// way.
Tensor path_modulus(std::span<const float> plane, const ScatterGeometry& geometry, const Path& path,
                    const Job& job);

}  // namespace scatterscope
