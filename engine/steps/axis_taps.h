#pragma once

#include <span>
#include <vector>

#include "engine/core/shape.h"

namespace scatterscope {

/// What each output reads along one axis. It is built once on the host, for every back end.
struct AxisTaps {
    struct Span {
        Index first;  ///< The first input.
        Index count;  ///< Of inputs `dilation` apart; it may be zero.
        Index first_weight;
    };

    Index inputs = 0;
    Index dilation = 1;
    std::vector<Span> spans;
    std::vector<double> weights;  ///< Empty for a maximum. Spans with equal weights may share them.

    static AxisTaps identity(Index length);

    [[nodiscard]] Index outputs() const { return std::ssize(spans); }
    [[nodiscard]] Index most_taps() const;
    [[nodiscard]] bool is_identity() const;

    [[nodiscard]] double weight(const Span& span, Index tap) const {
        return weights.empty() ? 1 : weights[span.first_weight + tap];
    }

    /// Adds an output that is a weighted sum of the inputs from `first` on.
    void append(Index first, std::span<const double> output_weights);

    /// The taps of the backward pass, as a gather. Spans must be undilated, and never move backwards.
    [[nodiscard]] AxisTaps transposed() const;

    /// For each input, a run of outputs that includes every one that reads it.
    [[nodiscard]] AxisTaps readers() const;
};

/// Output `index` of `outputs` covers inputs `first` up to, but not including, `end`.
struct AdaptiveRange {
    AdaptiveRange(Index index, Index inputs, Index outputs);

    Index first;
    Index end;
};

}  // namespace scatterscope
