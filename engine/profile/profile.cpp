#include "engine/profile/profile.h"

#include <fmt/format.h>

#include <algorithm>

namespace scatterscope {

std::optional<double> Run::percent_of_peak(double gflops) const {
    const double share_of_cores =
        static_cast<double>(std::min(target.threads, machine.cores)) / std::max(machine.cores, 1);
    const double peak = roof().peak_gflops * (on_gpu() ? 1 : share_of_cores);
    return peak > 0 && gflops > 0 ? std::optional(100 * gflops / peak) : std::nullopt;
}

std::optional<double> Run::percent_of_bandwidth(double gigabytes) const {
    const double bandwidth = roof().bandwidth_gbps;
    return bandwidth > 0 && gigabytes > 0 ? std::optional(100 * gigabytes / bandwidth) : std::nullopt;
}

Run& Profile::add(Run run) {
    run.id = std::max(run.id, runs.empty() ? 1 : runs.back().id + 1);
    return runs.emplace_back(std::move(run));
}

const Run* Profile::find(Index id) const {
    const auto found = std::ranges::find(runs, id, &Run::id);
    return found != runs.end() ? &*found : nullptr;
}

Run& Profile::at(Index id) {
    const auto found = std::ranges::find(runs, id, &Run::id);
    if (found == runs.end()) {
        throw Refusal(fmt::format("there is no run #{}", id));
    }
    return *found;
}

const Run* Profile::baseline() const {
    if (const Run* const chosen = find(baseline_id); chosen != nullptr && chosen->timed()) {
        return chosen;
    }
    const auto first = std::ranges::find_if(runs, &Run::timed);
    return first != runs.end() ? &*first : nullptr;
}

void Profile::set_baseline(Index id) {
    if (const Run& run = at(id); !run.timed()) {
        throw Refusal(
            fmt::format("run #{} cannot be the baseline, because it was skipped: {}", id, run.skipped));
    }
    baseline_id = id;
}

}  // namespace scatterscope
