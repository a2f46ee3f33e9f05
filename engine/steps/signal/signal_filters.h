#pragma once

// The filters of scattering in 1-D. Frequencies are in cycles a sample.

#include <vector>

#include "engine/core/region.h"

namespace scatterscope {

/// A filter's spectrum where it is not negligible. Bins run on past both ends of the DFT, so the gain at a
/// frequency is the sum over its aliases, for a signal that has been subsampled too.
struct Band {
    Index first = 0;
    std::vector<double> gains;

    [[nodiscard]] Interval bins() const { return {first, std::ssize(gains)}; }

    /// The same on at most `period` bins.
    [[nodiscard]] Band periodized(Index period) const;
};

/// A Morlet wavelet or, where `xi` is zero, a Gaussian low-pass.
struct SignalFilter {
    double xi = 0;
    double sigma = 0;  ///< Of its spectrum.

    /// The low-pass that averages over about this many samples.
    static SignalFilter averaging(Index width) { return {0, 0.1 / static_cast<double>(width)}; }

    /// A wavelet's output may be subsampled by 2^scale.
    [[nodiscard]] Index scale() const;

    /// The deviation of its envelope, in samples.
    [[nodiscard]] double duration() const;

    /// Of the low-pass, this many samples from its centre.
    [[nodiscard]] double tap(double time) const;

    /// For a DFT of `length`, without the gains that are under `least_gain` of the largest.
    [[nodiscard]] Band band(Index length, double least_gain) const;

    /// About the most bins of such a band.
    [[nodiscard]] double band_width(Index length, double least_gain) const;

    bool operator==(const SignalFilter&) const = default;
};

/// The wavelets for J and Q, from the highest frequency down.
std::vector<SignalFilter> signal_wavelets(Index octaves, Index per_octave);

/// The deviations at which a Gaussian has fallen to `gain`.
double deviations_for(double gain);

}  // namespace scatterscope
