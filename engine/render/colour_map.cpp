#include "engine/render/colour_map.h"

#include <cmath>
#include <numbers>

namespace scatterscope {
namespace {

using Colours = std::array<Rgb, 256>;

/// From every 15th of the 256 colours.
constexpr Colours through(const std::array<Rgb, 18>& anchors) {
    constexpr std::size_t spacing = 15;
    Colours colours{};
    for (std::size_t index = 0; index < colours.size(); ++index) {
        const Rgb& below = anchors[index / spacing];
        const Rgb& above = anchors[(index + spacing - 1) / spacing];
        const std::size_t past = index % spacing;
        for (std::size_t channel = 0; channel < 3; ++channel) {
            colours[index][channel] = static_cast<std::uint8_t>(
                (below[channel] * (spacing - past) + above[channel] * past + spacing / 2) / spacing);
        }
    }
    return colours;
}

// Viridis and magma are by van der Walt, Smith and Firing (CC0), and cividis by Nuñez, Anderton and Renslow.
// clang-format off
constexpr Colours viridis = through({{
    {68, 1, 84}, {72, 23, 105}, {71, 42, 122}, {67, 61, 132}, {61, 78, 138}, {53, 94, 141},
    {46, 109, 142}, {41, 123, 142}, {35, 137, 142}, {31, 151, 139}, {33, 165, 133}, {46, 179, 124},
    {70, 192, 111}, {101, 203, 94}, {137, 213, 72}, {176, 221, 47}, {216, 226, 25}, {253, 231, 37},}});
constexpr Colours magma = through({{
    {0, 0, 4}, {9, 7, 32}, {26, 16, 66}, {49, 17, 101}, {74, 16, 121}, {98, 25, 128},
    {121, 34, 130}, {145, 43, 129}, {170, 51, 125}, {194, 59, 117}, {217, 70, 107}, {236, 88, 96},
    {247, 114, 92}, {252, 142, 100}, {254, 170, 116}, {254, 198, 138}, {253, 226, 163}, {252, 253, 191},}});
constexpr Colours cividis = through({{
    {0, 34, 78}, {0, 45, 104}, {22, 55, 112}, {46, 65, 109}, {63, 76, 108}, {78, 86, 108},
    {92, 97, 110}, {105, 107, 113}, {118, 118, 118}, {131, 129, 121}, {146, 140, 120}, {160, 152, 117},
    {175, 164, 113}, {191, 176, 107}, {207, 189, 98}, {223, 202, 87}, {240, 216, 70}, {254, 232, 56},}});
// clang-format on

Rgb blend(const Rgb& from, const Rgb& to, double fraction) {
    Rgb colour{};
    for (std::size_t channel = 0; channel < colour.size(); ++channel) {
        colour[channel] =
            static_cast<std::uint8_t>(std::lround(std::lerp(from[channel], to[channel], fraction)));
    }
    return colour;
}

}  // namespace

Rgb colour_at(ColourMap map, double fraction) {
    if (std::isnan(fraction)) {
        return {128, 128, 128};
    }
    const auto index = static_cast<std::uint8_t>(std::clamp(fraction * 256, 0.0, 255.0));
    switch (map) {
        case ColourMap::Viridis:
            return viridis[index];
        case ColourMap::Magma:
            return magma[index];
        case ColourMap::Cividis:
            return cividis[index];
        case ColourMap::Grey:
            return {index, index, index};
        default:
            return blend({245, 245, 245}, fraction < 0.5 ? Rgb{33, 82, 172} : Rgb{178, 24, 43},
                         std::min(std::abs(2 * fraction - 1), 1.0));
    }
}

ValueRange ColourScale::ends() const {
    constexpr double four_decades_down = 1e-4;
    return is_log() && range.low <= 0 ? ValueRange{four_decades_down * range.high, range.high} : range;
}

double ColourScale::fraction(double value) const {
    double share = range.fraction(value);
    if (is_log() && !std::isnan(value)) {
        const auto [low, high] = ends();
        share = high > low ? std::log(std::max(value, low) / low) / std::log(high / low) : 0;
    } else if (stretch == Stretch::Asinh) {
        share = std::asinh(share / softening) / std::asinh(1 / softening);
    }
    return gamma != 1 && share > 0 ? std::pow(share, gamma) : share;
}

double ColourScale::value_at(double fraction) const {
    const double share = std::pow(fraction, 1 / gamma);
    const auto [low, high] = ends();
    if (is_log()) {
        return low * std::pow(high / low, share);
    }
    return std::lerp(
        low, high,
        stretch == Stretch::Asinh ? softening * std::sinh(share * std::asinh(1 / softening)) : share);
}

Rgb complex_colour(std::complex<double> value) {
    // The root brings out the outer lobes, which show the wavelet's direction.
    const double strength = std::sqrt(std::min(std::abs(value), 1.0));
    Rgb colour{};
    for (int channel = 0; channel < 3; ++channel) {
        const double hue = 0.5 + 0.5 * std::cos(std::arg(value) - 2 * std::numbers::pi * channel / 3);
        colour[channel] = static_cast<std::uint8_t>(std::lround(255 * strength * hue));
    }
    return colour;
}

}  // namespace scatterscope
