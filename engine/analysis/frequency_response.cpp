#include "engine/analysis/frequency_response.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace scatterscope {

/// A slow filter is a stretched copy of a quicker one, whose DFT is far shorter.
FrequencyResponse::FrequencyResponse(const SignalFilter& filter) {
    constexpr double least_gain = 1e-3;
    const double stretch = std::max(0.02 / (filter.xi + filter.sigma), 1.0);
    const SignalFilter quick{filter.xi * stretch, filter.sigma * stretch};
    const auto length = static_cast<Index>(std::bit_ceil(static_cast<std::uint64_t>(6 / quick.sigma)));
    Band band = quick.band(length, least_gain);
    spacing = 1 / (stretch * static_cast<double>(length));
    first = spacing * static_cast<double>(band.first);
    gains = std::move(band.gains);
}

double FrequencyResponse::gain_at(double frequency) const {
    const double place = (frequency - first) / spacing;
    if (place < 0 || place >= static_cast<double>(gains.size() - 1)) {
        return 0;
    }
    const auto below = static_cast<std::size_t>(place);
    return std::lerp(gains[below], gains[below + 1], place - std::floor(place));
}

}  // namespace scatterscope
