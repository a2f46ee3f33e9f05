#include "engine/profile/findings.h"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <algorithm>
#include <numeric>

#include "engine/backends/cuda/cuda_backend.h"
#include "engine/core/memory.h"
#include "engine/core/text.h"
#include "engine/profile/curves.h"

namespace scatterscope {
namespace {

std::string first_call(const Run& run) {
    if (run.external) {
        return fmt::format(
            "{}, against {} warm. It was timed from outside, so its set-up and stages are not measured.",
            format_duration(run.first_ms), format_duration(run.median_ms()));
    }
    const double extra_ms = run.first_ms - run.median_ms();
    std::string cause = "It is hardly slower than a warm one.";
    if (run.setup_ms + extra_ms > 0.2 * run.median_ms()) {
        const char* const set_up = run.on_gpu() ? "starting the GPU and making plans, both done once"
                                                : "filters, plans and buffers, made once";
        cause = fmt::format("Most of the extra time is for {}.",
                            run.setup_ms >= extra_ms ? set_up : "fresh memory and cold caches");
    }
    return fmt::format("{} of set-up, then {}, against {} warm. {}", format_duration(run.setup_ms),
                       format_duration(run.first_ms), format_duration(run.median_ms()), cause);
}

double percent_of(double part, double whole) {
    return whole > 0 ? 100 * part / whole : 0;
}

std::string largest_stages(const Breakdown& breakdown) {
    std::vector<Stage> stages = breakdown.stages;
    std::ranges::sort(stages, std::greater(), &Stage::ms);
    const auto percent = [total = breakdown.total_ms()](double ms) { return percent_of(ms, total); };
    std::vector<std::string> parts;
    for (std::size_t index = 0; index < stages.size() && index < 6 && percent(stages[index].ms) >= 0.5;
         ++index) {
        parts.push_back(fmt::format("{} {:.0f}%", stages[index].name, percent(stages[index].ms)));
    }
    std::vector<std::size_t> orders;
    std::vector<std::string> shares;
    const double scattering_ms = std::reduce(breakdown.order_ms.begin(), breakdown.order_ms.end());
    for (const double ms : breakdown.order_ms) {
        orders.push_back(orders.size());
        shares.push_back(fmt::format("{:.0f}%", percent_of(ms, scattering_ms)));
    }
    const auto listed = [](const auto& all) {
        return fmt::format("{} and {}", fmt::join(all.begin(), all.end() - 1, ", "), all.back());
    };
    return fmt::format("{}.{}", fmt::join(parts, ", "),
                       orders.size() > 1 ? fmt::format(" Orders {} take {} of the scattering.",
                                                       listed(orders), listed(shares))
                                         : "");
}

std::optional<double> stage_ms(const Run& run, std::string_view name) {
    const auto stage = std::ranges::find(run.breakdown.stages, name, &Stage::name);
    return stage != run.breakdown.stages.end() ? std::optional(stage->ms) : std::nullopt;
}

std::string gpu_copies(const Run& run) {
    if (run.upload_samples_ms.empty() || run.download_samples_ms.empty()) {
        return fmt::format("{} to and from the GPU.",
                           format_duration(std::max(run.median_ms() - run.compute_ms(), 0.0)));
    }
    const double upload_ms = Statistics(run.upload_samples_ms).median;
    const double download_ms = Statistics(run.download_samples_ms).median;
    const std::optional<double> staging_ms = stage_ms(run, cuda::staging_stage);
    const double sum_ms = upload_ms + run.compute_ms() + download_ms + staging_ms.value_or(0);
    return fmt::format(
        "Upload {}, compute {}, download {}{}.{}", format_duration(upload_ms),
        format_duration(run.compute_ms()), format_duration(download_ms),
        staging_ms ? ", and " + format_duration(*staging_ms) + " on the host, to and from pinned memory" : "",
        sum_ms > 1.1 * run.median_ms() ? " They overlap, so a call takes less than their sum." : "");
}

std::string cpu_copies(const Run& run) {
    const std::optional<double> ms = stage_ms(run, name_of(Phase::LayoutCopy, phase_names));
    return ms ? fmt::format("{} to change the layout, which nchw avoids.", format_duration(*ms))
              : "None: the input is read and the output written in place.";
}

std::string work(const RunSet::Entry& entry) {
    const Run& run = *entry.run;
    const auto share = [](std::optional<double> percent, const char* of) {
        return percent ? fmt::format(" ({:.0f}% of {})", *percent, of) : "";
    };
    std::string text = fmt::format("{:.3g} GFLOP at {:.4g} GFLOP/s{}", run.flops / 1e9,
                                   run.gflops_per_second(), share(percent_of_peak(entry), "peak"));
    if (run.bytes > 0) {
        text += fmt::format("; {} at {:.3g} GB/s{}", format_bytes(run.bytes), run.gigabytes_per_second(),
                            share(percent_of_bandwidth(entry), "bandwidth"));
    }
    if (run.peak_memory_bytes > 0) {
        text += "; peak memory " + format_bytes(run.peak_memory_bytes);
    }
    text +=
        run.device_memory_bytes > 0 ? ", and " + format_bytes(run.device_memory_bytes) + " on the GPU." : ".";
    if (percent_of_peak(entry).value_or(0) > 100) {
        text += " The count is the plain algorithm's, so skipping work can pass the peak.";
    }
    return text;
}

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
                       gpu.device, cpu.run->median_ms() / gpu.median_ms(), cpu.machine->processor,
                       cpu.run->median_ms() / gpu.compute_ms());
}

}  // namespace

std::vector<Finding> findings_on(const RunSet::Entry& entry) {
    const Run& run = *entry.run;
    std::vector<Finding> findings;
    if (!run.method.empty()) {
        findings.push_back({"Method", "It ran " + run.method + "."});
    }
    findings.push_back({"First call", first_call(run)});
    if (!run.breakdown.stages.empty()) {
        findings.push_back({"Stages", largest_stages(run.breakdown)});
    }
    if (!run.external) {
        findings.push_back({"Copies", run.on_gpu() ? gpu_copies(run) : cpu_copies(run)});
    }
    if (!run.workload.steps.empty()) {
        findings.push_back({"Work", work(entry)});
    }
    if (run.reference_difference) {
        findings.push_back(
            {"Accuracy", fmt::format("Within {:.2g} of reference in float64, on the first planes.",
                                     *run.reference_difference)});
    }
    return findings;
}

Finding gpu_finding(const RunSet& run_set) {
    Index wins = 0;
    Index losses = 0;
    std::string unavailable;
    std::string speeds;
    for (const RunSet::Entry& entry : run_set.entries()) {
        const Run& run = *entry.run;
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
        return {"GPU", unavailable.empty() ? "No GPU run stands beside a CPU run of the same workload."
                                           : "Not timed: " + unavailable + "."};
    }
    if (wins + losses == 1) {
        return {"GPU", speeds + (wins > 0 ? "" : " It is slower than the CPU here; try a larger batch.")};
    }
    if (wins == 0 || losses == 0) {
        return {"GPU", wins > 0
                           ? "It is faster than the CPU in every run, copies included."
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
    return {"GPU", text};
}

bool is_gpu_copy(std::string_view stage) {
    return stage == cuda::staging_stage || stage == cuda::upload_stage || stage == cuda::download_stage;
}

std::string time_in_words(const RunSet::Entry& entry) {
    const Statistics statistics = entry.run->statistics();
    return fmt::format(
        "{}{} ({}{})", format_duration(statistics.median),
        entry.ratio > 1 ? fmt::format(", {:.{}f}× the fastest", entry.ratio, entry.ratio < 10 ? 2 : 0) : "",
        counted(statistics.count, "call"), statistics.noisy() ? ", noisy" : "");
}

}  // namespace scatterscope
