#pragma once

#include <string>
#include <vector>

#include "engine/core/job.h"
#include "engine/core/tensor.h"

namespace scatterscope {

/// What the spectra of some data and of its noise say of an estimate, before one is made.
struct NoiseCheck {
    /// The draws of the noise that are enough for it.
    static constexpr Index most_draws = 4;

    NoiseCheck() = default;

    /// Refuses noise that has clearly more power than the data, at any wavelength.
    NoiseCheck(const Tensor& data, const Tensor& draws, int threads, const Job& job);

    /// That the finest details are not the true ones. It is empty if no channel has any signal.
    std::string of_details;
    /// For each channel: at which wavelengths it holds only noise, or that its noise is negligible.
    std::vector<std::string> warnings;
};

}  // namespace scatterscope
