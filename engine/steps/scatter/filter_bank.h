#pragma once

#include "engine/steps/scatter/gabor.h"

namespace scatterscope {

/// One wavelet of a bank, as users know it.
struct Wavelet {
    Index j = 0;  ///< The scale: its wavelength doubles with each step.

    // For images.
    Index l = 0;         ///< The orientation.
    double degrees = 0;  ///< The direction of the edges that it answers to, anticlockwise, in [0, 180).

    // For signals.
    Index n = 0;           ///< Its number, from the highest frequency down.
    double frequency = 0;  ///< In hertz or, without a sample rate, in cycles a sample of the input.

    [[nodiscard]] bool is_for_signals() const { return frequency > 0; }

    bool operator==(const Wavelet&) const = default;
};

/// J × L Morlet wavelets and one low-pass. Their shapes are decided here and nowhere else.
struct FilterBank {
    Index scales = 0;        ///< J
    Index orientations = 0;  ///< L

    // Of the finest wavelets. The defaults are Kymatio's.
    double sigma = 0.8;  ///< In pixels.
    double xi = 0.75;    ///< In units of π.
    double slant = orientations > 0 ? 4 / static_cast<double>(orientations) : 1;

    [[nodiscard]] Index wavelet_count() const { return scales * orientations; }

    /// Wavelets are numbered by scale, and then by orientation.
    [[nodiscard]] Wavelet wavelet(Index number) const;

    /// In input pixels.
    [[nodiscard]] double wavelength(Index j) const { return 2 / xi * static_cast<double>(power_of_two(j)); }

    /// The oscillating part of wavelet (j, l). The wavelet is this, less β times its envelope.
    [[nodiscard]] Gabor gabor(Index j, Index l) const;
    [[nodiscard]] Gabor gabor(Index number) const {
        return gabor(number / orientations, number % orientations);
    }

    /// φ, which does not follow the wavelets' shape.
    [[nodiscard]] Gabor low_pass() const;

    bool operator==(const FilterBank&) const = default;
};

}  // namespace scatterscope
