#pragma once

#include <algorithm>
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

    static AxisTaps identity(Index length) {
        AxisTaps result{.inputs = length, .weights = {1}};
        result.spans.reserve(length);
        for (Index input = 0; input < length; ++input) {
            result.spans.push_back({input, 1, 0});
        }
        return result;
    }

    [[nodiscard]] Index outputs() const { return std::ssize(spans); }
    [[nodiscard]] Index most_taps() const { return std::ranges::max(spans, {}, &Span::count).count; }

    [[nodiscard]] bool is_identity() const {
        Index input = 0;
        return outputs() == inputs && std::ranges::all_of(spans, [&](const Span& span) {
                   return span.first == input++ && span.count == 1 && weight(span, 0) == 1;
               });
    }

    [[nodiscard]] double weight(const Span& span, Index tap) const {
        return weights.empty() ? 1 : weights[span.first_weight + tap];
    }

    /// Adds an output that is a weighted sum of the inputs from `first` on.
    void append(Index first, std::span<const double> output_weights) {
        // Sharing keeps a long sliding average's table as small as its window.
        const Index previous = spans.empty() ? 0 : spans.back().first_weight;
        const bool repeats =
            previous + output_weights.size() <= weights.size() &&
            std::equal(output_weights.begin(), output_weights.end(), weights.begin() + previous);
        spans.push_back({first, std::ssize(output_weights), repeats ? previous : std::ssize(weights)});
        if (!repeats) {
            weights.insert(weights.end(), output_weights.begin(), output_weights.end());
        }
    }

    /// The taps of the backward pass, as a gather. Spans must be undilated, and never move backwards.
    [[nodiscard]] AxisTaps transposed() const {
        AxisTaps result{.inputs = outputs()};
        result.spans.reserve(inputs);
        std::vector<double> gathered;
        for (Index input = 0, first = 0; input < inputs; ++input) {
            while (first < outputs() && spans[first].first + spans[first].count <= input) {
                ++first;
            }
            gathered.clear();
            for (Index output = first; output < outputs() && spans[output].first <= input; ++output) {
                gathered.push_back(weight(spans[output], input - spans[output].first));
            }
            result.append(first, gathered);
        }
        return result;
    }

    /// For each input, a run of outputs that includes every one that reads it.
    [[nodiscard]] AxisTaps readers() const {
        AxisTaps result{.inputs = outputs(), .spans = std::vector<Span>(inputs)};
        for (Index output = 0; output < outputs(); ++output) {
            for (Index tap = 0; tap < spans[output].count; ++tap) {
                Span& run = result.spans[spans[output].first + tap * dilation];
                run.first = run.count == 0 ? output : run.first;
                run.count = output - run.first + 1;
            }
        }
        return result;
    }
};

/// Output `index` of `outputs` covers inputs `first` up to, but not including, `end`.
struct AdaptiveRange {
    AdaptiveRange(Index index, Index inputs, Index outputs)
        : first(static_cast<Index>(__int128_t{index} * inputs / outputs)),
          end(static_cast<Index>((__int128_t{index + 1} * inputs + outputs - 1) / outputs)) {}

    Index first;
    Index end;
};

}  // namespace scatterscope
