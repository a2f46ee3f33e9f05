#pragma once

#include "engine/profile/run_set.h"

namespace scatterscope {

/// A nearby setting that should be much faster than a run's.
struct Advice {
    std::string reason;  ///< In sentences.
    std::string change;  ///< As in "464×464" or "a batch of 8".
    std::string effect;  ///< How it changes the results. Empty if it does not.
    Workload workload;
    Target target;

    /// The reason, and whether the numbers change.
    [[nodiscard]] std::string text() const {
        return reason + (effect.empty() ? " The numbers stay the same."
                                        : " This changes the numbers that you get: " + effect + ".");
    }
};

/// None for a run that was skipped, or that timed other code, a rival or steps that are unknown here.
std::vector<Advice> advice_on(const Run& run);

/// A run of what was advised on `run`: the latest, unless one took turns with it. Null if there is none.
const Run* trial_of(const Advice& advice, const Run& run, const RunSet& run_set);

/// How a trial stands to the run that it was advised for, in sentences.
std::string outcome_of(const Run& trial, const Run& run);

/// As in "472 = 2³·59".
std::string factorised(Index length);

}  // namespace scatterscope
