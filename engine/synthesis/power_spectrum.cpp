#include "engine/synthesis/power_spectrum.h"

#include <fmt/format.h>

#include "engine/pipeline/executor.h"
#include "engine/steps/covariance/periodic_component.h"

namespace scatterscope {
namespace {

/// The longest wavelength up to which each octave of the data has no clear excess over the noise. It is
/// infinite if no octave has one, and zero if the finest has.
double longest_undetected(const PowerSpectrum& data, const PowerSpectrum& noise, Index draws) {
    constexpr double standard_errors = 4;
    for (std::size_t first = 0; first < data.rings.size(); first += PowerSpectrum::rings_in_an_octave) {
        double modes = 0;
        double ratio = 0;
        for (std::size_t at = first;
             at < std::min(first + PowerSpectrum::rings_in_an_octave, data.rings.size()); ++at) {
            const PowerSpectrum::Ring& ring = data.rings[at];
            modes += ring.modes;
            ratio += ring.modes > 0 ? ring.modes * ring.power / noise.rings[at].power : 0;
        }
        // The cube root of a ratio of powers is nearly Gaussian, even with few modes.
        const double error = std::sqrt(2 / modes * (1 + 1 / static_cast<double>(draws))) / 3;
        if (std::cbrt(ratio / modes) > 1 + standard_errors * error) {
            return first == 0 ? 0
                              : std::exp2(1 + static_cast<double>(first) / PowerSpectrum::rings_in_an_octave);
        }
    }
    return HUGE_VAL;
}

}  // namespace

PowerSpectrum::PowerSpectrum(const SynthesisTarget& target, const Tensor& images, Index channel,
                             const Job& job) {
    const Index rows = images.rows();
    const Index columns = images.columns();
    const Tensor data = copy_of_plane(target.data, channel);
    const auto valid = static_cast<double>(
        std::ranges::count_if(data.values<float>(), [](float value) { return !std::isnan(value); }));
    const FftwPlan<double> forward(rows, columns, FftDirection::Forward);
    Buffer<std::complex<double>> spectrum(rows * columns);
    const auto pages = static_cast<double>(images.shape()[0]);
    Executor executor;
    for (Index page = 0; page < images.shape()[0]; ++page) {
        Tensor plane = copy_of_plane(images, page * images.shape()[1] + channel);
        std::ranges::transform(plane.values<float>(), data.values<float>(), plane.values<float>().begin(),
                               [](float value, float given) { return std::isnan(given) ? given : value; });
        plane =
            executor.compute({.threads = target.request.threads, .masked = true}, plane, job.quiet()).values;
        plane = target.periodic ? plane.converted(DType::Float64) : periodic_component(plane, job);
        std::ranges::copy(plane.values<double>(), spectrum.data());
        forward.execute(spectrum.data());
        for (Index k = 1; k < spectrum.size(); ++k) {
            const double down = fraction_done(std::min(k / columns, rows - k / columns), rows);
            const double across = fraction_done(std::min(k % columns, columns - k % columns), columns);
            const double octaves = -0.5 * std::log2(4 * (down * down + across * across));
            if (octaves >= 0) {
                const auto number = static_cast<std::size_t>(octaves * rings_in_an_octave);
                rings.resize(std::max(rings.size(), number + 1));
                rings[number].power += std::norm(spectrum[k]) / valid / pages;
                rings[number].modes += 1 / pages;
            }
        }
    }
    for (double number = 0.5; Ring & ring : rings) {
        ring = {std::exp2(1 + number++ / rings_in_an_octave), ring.modes > 0 ? ring.power / ring.modes : 0,
                ring.modes * valid / static_cast<double>(rows * columns)};
    }
}

std::vector<std::string> cautions_of_noise(const SynthesisTarget& target, const Job& job) {
    std::vector<std::string> cautions;
    const Index channels = target.data.shape()[1];
    const Index draws = std::min<Index>(target.options.noise->draw_count(), 4);
    const Tensor noise = target.draw_noise(0, {0, draws}, job);
    for (Index channel = 0; channel < channels; ++channel) {
        const PowerSpectrum of_data(target, target.data, channel, job);
        const PowerSpectrum of_noise(target, noise, channel, job);
        const double longest = longest_undetected(of_data, of_noise, draws);
        const bool negligible = std::ranges::equal(
            of_noise.rings, of_data.rings,
            [](const auto& own, const auto& all) { return own.power <= 1e-3 * all.power; });
        const std::string data = channels > 1 ? fmt::format("channel {}", channel) : "the data";
        if (negligible) {
            cautions.push_back(data +
                               " has over a thousand times the power of its noise at every wavelength, so "
                               "next to nothing is removed; check the noise's units");
        } else if (std::isinf(longest)) {
            cautions.push_back(data +
                               " has no more power than its noise at any wavelength, so the estimate "
                               "shows no signal, only what is left of the noise");
        } else if (longest > 0) {
            cautions.push_back(
                fmt::format("at wavelengths under {:g} pixels, {} has no more power than its noise, "
                            "so the statistics of those scales are not measured",
                            longest, data));
        }
    }
    return cautions;
}

}  // namespace scatterscope
