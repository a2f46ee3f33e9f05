#pragma once

#include "engine/profile/profile.h"

namespace scatterscope {

/// What to call the inputs of two runs together.
inline const char* common_noun(const char* one, const char* other) {
    return std::string_view(one) == other ? one : "input";
}

/// One timed run's median time for one input, over a baseline's.
struct Ratio {
    Ratio(const Run& run, const Run& baseline);

    /// As in "1.93× (1.85–2.01)".
    [[nodiscard]] std::string figures() const;

    /// The same in a sentence that names the baseline.
    [[nodiscard]] std::string in_words(const std::string& baseline) const;

    double value;
    std::optional<std::pair<double, double>> interval;  ///< Of 95%. Each run needs three samples.
    bool timed_apart;  ///< Whether the machine may have changed between the two, which widens the interval.
    const char* noun;  ///< For the input of both runs.
};

}  // namespace scatterscope
