#include <algorithm>

#include "engine/core/timing.h"
#include "engine/profile/measure.h"

namespace scatterscope {

double wall_ms(const std::function<void()>& action) {
    const Stopwatch stopwatch;
    action();
    return stopwatch.elapsed_ms();
}

double Sampling::progress(Index samples, double spent_ms) const {
    if (rounds) {
        return std::min(fraction_done(samples, *rounds), 1.0);
    }
    const double by_time = std::max(spent_ms, static_cast<double>(samples)) / allowed_ms();
    return std::min(
        std::max(std::min(by_time, fraction_done(samples, least_rounds)), spent_ms / allowed_ms() / 5), 1.0);
}

}  // namespace scatterscope
