#include "engine/steps/axis_taps.h"

#include <algorithm>

namespace scatterscope {

AxisTaps AxisTaps::identity(Index length) {
    AxisTaps result{.inputs = length, .weights = {1}};
    result.spans.reserve(length);
    for (Index input = 0; input < length; ++input) {
        result.spans.push_back({input, 1, 0});
    }
    return result;
}

Index AxisTaps::most_taps() const {
    return std::ranges::max(spans, {}, &Span::count).count;
}

bool AxisTaps::is_identity() const {
    Index input = 0;
    return outputs() == inputs && std::ranges::all_of(spans, [&](const Span& span) {
               return span.first == input++ && span.count == 1 && weight(span, 0) == 1;
           });
}

void AxisTaps::append(Index first, std::span<const double> output_weights) {
    // Sharing keeps a long sliding average's table as small as its window.
    const Index previous = spans.empty() ? 0 : spans.back().first_weight;
    const bool repeats = previous + output_weights.size() <= weights.size() &&
                         std::equal(output_weights.begin(), output_weights.end(), weights.begin() + previous);
    spans.push_back({first, std::ssize(output_weights), repeats ? previous : std::ssize(weights)});
    if (!repeats) {
        weights.insert(weights.end(), output_weights.begin(), output_weights.end());
    }
}

AxisTaps AxisTaps::readers() const {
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

AxisTaps AxisTaps::transposed() const {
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

AdaptiveRange::AdaptiveRange(Index index, Index inputs, Index outputs)
    : first(static_cast<Index>(__int128_t{index} * inputs / outputs)),
      end(static_cast<Index>((__int128_t{index + 1} * inputs + outputs - 1) / outputs)) {}

}  // namespace scatterscope
