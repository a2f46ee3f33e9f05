#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/profile/profile.h"

namespace scatterscope {

Statistics::Statistics(std::vector<double> samples) : count(std::ssize(samples)) {
    std::ranges::sort(samples);
    const auto quantile = [&](double fraction) {
        const double position = fraction * static_cast<double>(samples.size() - 1);
        const double below = std::floor(position);
        return std::lerp(samples.at(static_cast<std::size_t>(below)),
                         samples.at(static_cast<std::size_t>(std::ceil(position))), position - below);
    };
    minimum = quantile(0);
    lower_quartile = quantile(0.25);
    median = quantile(0.5);
    upper_quartile = quantile(0.75);
    p95 = count >= 20 ? std::optional(quantile(0.95)) : std::nullopt;
    p99 = count >= 100 ? std::optional(quantile(0.99)) : std::nullopt;
    maximum = quantile(1);
    mean = std::accumulate(samples.begin(), samples.end(), 0.0) / static_cast<double>(count);
    double squares = 0;
    for (const double sample : samples) {
        squares += (sample - mean) * (sample - mean);
    }
    standard_deviation = count > 1 ? std::sqrt(squares / static_cast<double>(count - 1)) : 0;
    const double fence = 1.5 * interquartile_range();
    outliers = std::ranges::count_if(samples, [&](double sample) {
        return sample < lower_quartile - fence || sample > upper_quartile + fence;
    });
}

}  // namespace scatterscope
