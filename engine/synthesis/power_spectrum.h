#pragma once

#include "engine/synthesis/target.h"

namespace scatterscope {

/// One channel's power in rings of frequency, from the finest up. White noise has its variance in each.
struct PowerSpectrum {
    static constexpr Index rings_in_an_octave = 3;

    struct Ring {
        double wavelength;  ///< In pixels.
        double power;
        double modes;
    };

    /// Of the images of a batch together. They have the target's size, and its holes, if any, are left out.
    PowerSpectrum(const SynthesisTarget& target, const Tensor& images, Index channel, const Job& job);

    std::vector<Ring> rings;
};

/// For each channel: at which wavelengths it holds nothing but its noise, or that the noise is negligible.
std::vector<std::string> cautions_of_noise(const SynthesisTarget& target, const Job& job);

}  // namespace scatterscope
