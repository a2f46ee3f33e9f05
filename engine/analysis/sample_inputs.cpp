#include "engine/analysis/sample_inputs.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace scatterscope {
namespace {

constexpr double sound_seconds = 6;

double sine_of_turns(double turns) {
    return std::sin(2 * std::numbers::pi * turns);
}

/// Its frequency rises at a steady rate in octaves.
double glide(double from, double to, double seconds, double time) {
    const double growth = std::log(to / from) / seconds;
    return sine_of_turns(from * std::expm1(growth * time) / growth);
}

/// Comes in and goes out without a click.
double fade(double seconds, double time) {
    constexpr double fade_seconds = 0.05;
    return std::clamp(std::min(time, seconds - time) / fade_seconds, 0.0, 1.0);
}

double plucked_notes(double time) {
    constexpr std::array pitches{196.0, 247.0, 294.0};
    double sum = 0;
    for (double since = time; const double pitch : pitches) {
        for (int harmonic = 1; since > 0 && harmonic <= 4; ++harmonic) {
            sum += std::exp(-(3 + harmonic) * since) * sine_of_turns(harmonic * pitch * since) / harmonic;
        }
        since -= 0.9;
    }
    return sum;
}

/// Of a solid with a soft edge, at a distance from its core.
double density_within(double radius, double distance) {
    return 1 / (1 + std::exp(2.5 * (distance - radius)));
}

/// At a place from the centre. Every part crosses one of the middle slices.
double sample_density(double z, double y, double x) {
    constexpr std::array<std::array<double, 4>, 5> beads{
        {{13, 0, -9, 5}, {-13, 0, 9, 3}, {-13, -10, 0, 5}, {14, 11, 0, 2}, {0, 6, 6, 2}}};
    const double shell = 0.6 * density_within(1.2, std::abs(std::hypot(z, y, x) - 27));
    const double ring = density_within(2.2, std::hypot(std::hypot(y, x) - 18, z));
    const double rod = 0.8 * density_within(1.6, std::hypot(y, x, std::max(std::abs(z) - 20, 0.0)));
    double density = std::max({shell, ring, rod});
    for (const auto& [depth, row, column, radius] : beads) {
        density = std::max(density, density_within(radius, std::hypot(z - depth, y - row, x - column)));
    }
    return density;
}

}  // namespace

Tensor sample_sound() {
    Tensor sound = random_tensor({1, 1, std::lround(sound_seconds * sample_sound_rate)}, DType::Float32, 1);
    for (Index sample = 0; float& value : sound.values<float>()) {
        const double time = static_cast<double>(sample++) / sample_sound_rate;
        const double tremolo = 1 + 0.9 * glide(10, 100, sound_seconds, time);
        value = static_cast<float>(0.22 * fade(sound_seconds, time) * tremolo * sine_of_turns(2000 * time) +
                                   0.15 * fade(3, time) * glide(80, 1300, 3, time) +
                                   0.25 * plucked_notes(time - 3.2) + 0.002 * (value - 0.5));
    }
    return sound;
}

Tensor sample_volume() {
    constexpr Index side = 64;
    const auto from_centre = [](Index count) { return static_cast<double>(count % side) - side / 2.0; };
    Tensor volume = random_tensor({1, 1, side, side, side}, DType::Float32, 1);
    for (Index at = 0; float& value : volume.values<float>()) {
        value =
            static_cast<float>(0.04 * value + 0.96 * sample_density(from_centre(at / side / side),
                                                                    from_centre(at / side), from_centre(at)));
        ++at;
    }
    return volume;
}

}  // namespace scatterscope
