#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "engine/core/job.h"
#include "engine/core/region.h"
#include "engine/core/tensor.h"

namespace scatterscope {

/// A grey image, from 0 to 1, whose scattering can be predicted.
struct Pattern {
    enum class Kind : std::uint8_t { Grating, Impulse, ZonePlate, Noise };

    /// In the order of the enumerators.
    static constexpr std::array kind_names{"grating", "impulse", "zone plate", "noise"};

    Kind kind = Kind::Grating;
    Index side = 256;
    double degrees = 45;           ///< The direction of a grating's stripes, anticlockwise on screen.
    double wavelength = 16.0 / 3;  ///< In pixels.

    [[nodiscard]] Tensor draw() const;

    /// As in "grating-256-45deg-5.333px".
    [[nodiscard]] std::string name() const;
};

/// A turn about the centre, anticlockwise on screen, and then a shift to the right.
struct Motion {
    double shift = 0;  ///< In pixels.
    double degrees = 0;

    /// The rows and columns where both a plane and its moved copy have real pixels. Each side loses a
    /// multiple of `cell`, so that it is padded as before. Either may be empty.
    [[nodiscard]] std::array<Interval, 2> overlap(Index rows, Index columns, Index cell) const;

    bool operator==(const Motion&) const = default;
};

/// Moves a float32 plane by cubic interpolation, wrapping around its edges, and keeps some of its rows and
/// columns.
Tensor moved(const Tensor& plane, const Motion& motion, const std::array<Interval, 2>& kept, const Job& job);

/// ‖b − a‖ / ‖a‖
double relative_change(std::span<const float> a, std::span<const float> b);

/// b − a, for two planes of one size.
Tensor difference(const Tensor& a, const Tensor& b);

}  // namespace scatterscope
