#pragma once

#include <vector>

#include "engine/core/job.h"
#include "engine/core/tensor.h"

namespace scatterscope {

/// One channel's power in rings of frequency, from the finest up. White noise has its variance in each.
struct PowerSpectrum {
    static constexpr Index rings_in_an_octave = 3;

    struct Ring {
        double wavelength;  ///< In pixels.
        double power;
        double modes;  ///< The independent ones that it averages. Opposite frequencies count as two.
    };

    /// Of the images of a batch together. They fade towards their edges, and towards the NaN in `data`.
    PowerSpectrum(const Tensor& images, const Tensor& data, Index channel, int threads, const Job& job);

    std::vector<Ring> rings;
};

}  // namespace scatterscope
