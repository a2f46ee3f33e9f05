#include <fmt/format.h>

#include <algorithm>

#include "engine/profile/curves.h"
#include "engine/profile/findings.h"

namespace scatterscope {
namespace {

/// Null if no CPU has run the workload.
const RunSet::Entry* fastest_cpu(const RunSet& run_set, const Workload& workload) {
    const RunSet::Entry* fastest = nullptr;
    for (const RunSet::Entry* const entry : run_set.timed()) {
        if (!entry->run->on_gpu() && !entry->run->external && entry->run->workload == workload &&
            (fastest == nullptr || entry->run->median_ms() < fastest->run->median_ms())) {
            fastest = entry;
        }
    }
    return fastest;
}

/// It names both, since either can be of another machine than the reader's.
std::string speed_beside(const Run& gpu, const RunSet::Entry& cpu) {
    return fmt::format("{} runs at {:.3g}× the speed of {} with its copies, and {:.3g}× without them.",
                       gpu.device, cpu.run->median_ms() / gpu.median_ms(), cpu.run->machine.processor,
                       cpu.run->median_ms() / gpu.compute_ms());
}

}  // namespace

std::optional<Finding> gpu_finding(const RunSet& run_set) {
    if (std::ranges::none_of(run_set.shown(), &Run::on_gpu, &RunSet::Entry::run)) {
        return std::nullopt;
    }
    Index wins = 0;
    Index losses = 0;
    std::string unavailable;
    std::string speeds;
    for (const RunSet::Entry* const entry : run_set.shown()) {
        const Run& run = *entry->run;
        if (!run.on_gpu()) {
            continue;
        }
        if (!run.timed()) {
            unavailable = run.skipped;
        } else if (const RunSet::Entry* const cpu = fastest_cpu(run_set, run.workload)) {
            ++(cpu->run->median_ms() < run.median_ms() ? losses : wins);
            speeds = speed_beside(run, *cpu);
        }
    }
    if (wins + losses == 0) {
        return Finding{"GPU", unavailable.empty() ? "No GPU run stands beside a CPU run of the same workload."
                                                  : "Not timed: " + unavailable + "."};
    }
    if (wins + losses == 1) {
        return Finding{"GPU",
                       speeds + (wins > 0 ? "" : " It is slower than the CPU here; try a larger batch.")};
    }
    if (wins == 0 || losses == 0) {
        return Finding{
            "GPU", wins > 0 ? "It is faster than the CPU in every run, copies included."
                            : "It is slower than the CPU in every run, copies included. Try a larger batch."};
    }
    std::string text =
        fmt::format("It is faster than the CPU in {} of {} runs, copies included.", wins, wins + losses);
    for (const std::string& key : run_set.swept_keys()) {
        for (const Crossing& crossing : SweepCurves(run_set, key).crossings) {
            text += fmt::format(" {} overtakes {} at about {} {:.3g}.", crossing.winner, crossing.loser, key,
                                crossing.x);
        }
    }
    return Finding{"GPU", text};
}

}  // namespace scatterscope
