#pragma once

#include <vector>

#include "engine/steps/signal/signal_filters.h"

namespace scatterscope {

/// A filter's gain at evenly spaced frequencies, in cycles a sample, wherever it is worth drawing.
struct FrequencyResponse {
    explicit FrequencyResponse(const SignalFilter& filter);

    [[nodiscard]] double gain_at(double frequency) const;

    double first = 0;
    double spacing = 0;
    std::vector<double> gains;
};

}  // namespace scatterscope
