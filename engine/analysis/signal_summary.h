#pragma once

#include <span>
#include <vector>

#include "engine/steps/scatter/paths.h"

namespace scatterscope {

/// Summaries of a signal that do not change when it is shifted in time. Each is from the highest frequency
/// down.
struct SignalSummary {
    /// `means` has one mean over time for each path.
    SignalSummary(std::span<const double> means, const std::vector<Path>& paths);

    std::vector<double> bands;        ///< The frequencies of order 1.
    std::vector<double> s1;           ///< Strength, by band.
    std::vector<double> modulations;  ///< The frequencies of order 2.
    /// By modulation: the second order over the first, each summed over the bands that are wide enough for
    /// it.
    std::vector<double> s21;
};

}  // namespace scatterscope
