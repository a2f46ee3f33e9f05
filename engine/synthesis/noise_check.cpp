#include "engine/synthesis/noise_check.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/io/input.h"
#include "engine/synthesis/power_spectrum.h"

namespace scatterscope {
namespace {

/// The data's power over the noise's, in one octave.
struct Excess {
    /// How many standard errors `ratio` lies above 1. Its cube root is nearly Gaussian, even with few modes.
    [[nodiscard]] double significance(double ratio) const {
        return (std::cbrt(ratio) - 1) / (std::sqrt(2 / data_modes + 2 / noise_modes) / 3);
    }

    double shortest;  ///< Of its wavelengths.
    double data_modes = 0;
    double noise_modes = 0;
    double over_mean = 0;
    double over_weakest = 0;  ///< Noise with a few bright sources varies much from one draw to the next.
};

std::vector<Excess> by_octave(const PowerSpectrum& data, const std::vector<PowerSpectrum>& draws) {
    constexpr std::size_t rings = PowerSpectrum::rings_in_an_octave;
    std::vector<Excess> octaves;
    for (std::size_t first = 0; first < data.rings.size(); first += rings) {
        const auto total = [first](const PowerSpectrum& spectrum, bool of_power) {
            double sum = 0;
            for (std::size_t at = first; at < std::min(first + rings, spectrum.rings.size()); ++at) {
                sum += spectrum.rings[at].modes * (of_power ? spectrum.rings[at].power : 1);
            }
            return sum;
        };
        Excess& octave = octaves.emplace_back(
            Excess{std::exp2(1 + static_cast<double>(first) / rings), total(data, false)});
        double noise = 0;
        for (const PowerSpectrum& draw : draws) {
            noise += total(draw, true) / static_cast<double>(draws.size());
            octave.noise_modes += octave.data_modes;
            octave.over_weakest = std::max(octave.over_weakest, total(data, true) / total(draw, true));
        }
        octave.over_mean = total(data, true) / noise;
    }
    return octaves;
}

}  // namespace

NoiseCheck::NoiseCheck(const Tensor& data, const Tensor& draws, int threads, const Job& job) {
    constexpr double standard_errors = 4;
    const Index channels = data.shape()[1];
    bool has_signal = false;
    double longest_outweighed = 0;
    for (Index channel = 0; channel < channels; ++channel) {
        std::vector<PowerSpectrum> of_draws;
        of_draws.reserve(draws.shape()[0]);
        for (Index page = 0; page < draws.shape()[0]; ++page) {
            of_draws.emplace_back(copy_of_page(draws, page), data, channel, threads, job);
        }
        const std::vector<Excess> octaves = by_octave({data, data, channel, threads, job}, of_draws);
        const std::string name = channels > 1 ? fmt::format("channel {}", channel) : "the data";
        for (const Excess& octave : octaves) {
            // A deviation that is a tenth too large still does.
            if (octave.significance(1.2 * octave.over_weakest) < -standard_errors) {
                throw Refusal(
                    fmt::format("the noise is too strong: at wavelengths of {:g} to {:g} pixels it has "
                                "{:.2g} times the power of {}, which should hold it",
                                octave.shortest, 2 * octave.shortest, 1 / octave.over_mean, name));
            }
        }
        const auto detected = std::ranges::find_if(octaves, [](const Excess& octave) {
            return octave.significance(octave.over_mean) > standard_errors;
        });
        const auto stronger =
            std::ranges::find_if(octaves, [](const Excess& octave) { return octave.over_mean > 2; });
        if (detected == octaves.end()) {
            warnings.push_back(
                name +
                " has no more power than its noise at any wavelength, so the estimate shows no "
                "signal, only what is left of the noise");
            continue;
        }
        has_signal = true;
        longest_outweighed =
            std::max(longest_outweighed, stronger != octaves.end() ? stronger->shortest : HUGE_VAL);
        if (detected != octaves.begin()) {
            warnings.push_back(
                fmt::format("at wavelengths under {:g} pixels, {} has no more power than its noise, so "
                            "the statistics of those scales are not measured",
                            detected->shortest, name));
        } else if (std::ranges::all_of(octaves,
                                       [](const Excess& octave) { return octave.over_mean > 1000; })) {
            warnings.push_back(
                name +
                " has over a thousand times the power of its noise at every wavelength, so next "
                "to nothing is removed; check the noise's units");
        }
    }
    if (has_signal) {
        of_details =
            "the estimate has the statistics of the field, but its finest details are not the true ones";
    }
    if (has_signal && longest_outweighed > 2) {
        of_details += std::isinf(longest_outweighed)
                          ? "; the noise outweighs the field at every wavelength"
                          : fmt::format("; the noise outweighs the field at wavelengths under {:g} pixels",
                                        longest_outweighed);
    }
}

}  // namespace scatterscope
