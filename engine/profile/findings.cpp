#include "engine/profile/findings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "engine/backends/cuda/cuda_backend.h"
#include "engine/core/memory.h"
#include "engine/core/text.h"
#include "engine/profile/advice.h"
#include "engine/profile/stages.h"

namespace scatterscope {
namespace {

std::string first_call(const Run& run) {
    if (run.external) {
        return fmt::format("{}, against {} warm. It was timed from outside, so its set-up is not measured.",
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

std::string what_was_timed(const Run& run) {
    const Workload& work = run.workload;
    std::vector<std::string> parts{format_shape(work.shape, "×")};
    parts.insert(parts.end(), work.steps.begin(), work.steps.end());
    const std::string place = run.on_processor()
                                  ? fmt::format("{}{} with up to {}", run.machine.processor,
                                                run.device.empty() ? "" : " (" + run.device + ")",
                                                counted(run.target.threads, "thread"))
                                  : run.device;
    return fmt::format("{}{}{}{}, in {}, on {}.", fmt::join(parts, " → "), work.masked ? ", masked" : "",
                       work.with_indices ? ", with indices" : "",
                       work.backward ? ", forward and backward" : "", run.target.layout, place);
}

std::string warm_calls(const Run& run, double budget_ms) {
    const Statistics times = run.statistics();
    std::string text = "Median " + time_in_words(run);
    for (const auto& [name, ms] : {std::pair("p95", times.p95), {"p99", times.p99}}) {
        text += ms ? fmt::format(", {} {}", name, format_duration(*ms)) : "";
    }
    text += fmt::format("; from {} to {}. {:.{}f} {}s a second.", format_duration(times.minimum),
                        format_duration(times.maximum), 1000 / run.ms_per_image(),
                        run.ms_per_image() < 10 ? 0 : 2, run.workload.noun());
    if (budget_ms > 0) {
        constexpr std::array verdicts{"It fits", "Its median fits, but it does not fit", "It does not fit"};
        text += fmt::format(" {} in {}, going by its {}.", name_of(fit_of(run, budget_ms), verdicts),
                            format_duration(budget_ms), times.p95 ? "p95" : "slowest call");
    }
    return text;
}

std::string noise(const Run& run) {
    std::string doubt = doubt_about_stages(run);
    if (!lacked_cores(run)) {
        return doubt;
    }
    return fmt::format("{}: a thread had no core for {:.0f}% of the time, which slows every call. {}",
                       run.outnumbers_cores() ? "There are more threads than cores" : "The machine was busy",
                       100 * share_of(run, scheduling_stage),
                       doubt.empty() ? "The other stages leave that time out." : doubt);
}

std::string largest_stages(const Run& run) {
    std::vector<Stage> stages = summed_by_kind(run.stages);
    std::ranges::sort(stages, std::greater(), &Stage::ms);
    const auto percent = [total = total_of(run.stages).ms](double ms) { return percent_of(ms, total); };
    std::vector<std::string> parts;
    for (std::size_t index = 0; index < stages.size() && index < 6 && percent(stages[index].ms) >= 0.5;
         ++index) {
        const auto [low, high] = spread_of(stages[index]);
        parts.push_back(fmt::format(
            "{} {:.0f}%{}", stages[index].key.name, percent(stages[index].ms),
            stages[index].samples_ms.size() > 1 ? fmt::format(" ±{:.1f}", percent(high - low) / 2) : ""));
    }
    return fmt::format("{}.", fmt::join(parts, ", "));
}

/// The costliest stage and where most of it lies, and the orders' shares.
std::string costliest(const Run& run) {
    std::vector<Stage> work = run.stages;
    std::erase_if(work, [](const Stage& stage) { return !stage.key.is_work(); });
    const double total = total_of(run.stages).ms;
    if (work.empty()) {
        return {};
    }
    const Stage top = std::ranges::max(summed_by_name(work), {}, &Stage::ms);
    std::string text = fmt::format("{}{}, at {:.0f}% of {}.", top.shape.empty() ? "" : "Layer ", top.key.name,
                                   percent_of(top.ms, total), whole_of(run));
    const auto by_scale = [](const Stage& stage) { return StageKey{.scale = stage.key.scale}; };
    if (const Stage most = std::ranges::max(summed_by(stages_in(work, top.key), by_scale), {}, &Stage::ms);
        most.key.scale != StageKey::none) {
        const Stage leaf = std::ranges::max(stages_in(work, {.name = top.key.name, .scale = most.key.scale}),
                                            {}, &Stage::ms);
        text += fmt::format(" Scale {} takes {:.0f}% of that, mostly in order {}.", most.key.scale,
                            percent_of(most.ms, top.ms), leaf.key.order);
    }
    std::vector<std::size_t> orders;
    std::vector<std::string> shares;
    const double scattering_ms = std::reduce(run.order_ms.begin(), run.order_ms.end());
    for (const double ms : run.order_ms) {
        orders.push_back(orders.size());
        shares.push_back(fmt::format("{:.0f}%", percent_of(ms, scattering_ms)));
    }
    const auto listed = [](const auto& all) {
        return fmt::format("{} and {}", fmt::join(all.begin(), all.end() - 1, ", "), all.back());
    };
    return orders.size() > 1
               ? fmt::format("{} Orders {} take {} of the scattering.", text, listed(orders), listed(shares))
               : text;
}

/// The signals of each size among these stages, the largest first.
std::vector<Shape> fft_sizes(std::vector<Stage> stages) {
    std::erase_if(stages, [](const Stage& stage) { return stage.ffts.empty(); });
    std::map<Shape, Index, std::greater<>> counts;
    for (const Stage& layer : summed_by_layer(stages)) {
        Index& count = counts[{layer.ffts.begin() + 1, layer.ffts.end()}];
        count = std::min(count + layer.ffts[0], power_of_two(60));
    }
    std::vector<Shape> sizes;
    sizes.reserve(counts.size());
    for (const auto& [plane, count] : counts) {
        std::ranges::copy(plane, std::back_inserter(sizes.emplace_back(1, count)));
    }
    return sizes;
}

std::string ffts_in_words(const std::vector<Stage>& stages) {
    const std::vector<Shape> sizes = fft_sizes(stages);
    if (sizes.empty()) {
        return {};
    }
    std::vector<std::string> words;
    std::ranges::transform(sizes, std::back_inserter(words), [](const Shape& size) {
        return fmt::format("{} of {}", counted(size[0], "signal"),
                           fmt::join(std::span(size).subspan(1), "×"));
    });
    const Shape& largest = sizes.front();
    return fmt::format("{}, with padding. {}{}.", fmt::join(words, ", "), factorised(largest[1]),
                       largest[1] != largest.back() ? " and " + factorised(largest.back()) : "");
}

std::optional<double> stage_ms(const Run& run, const std::string& name) {
    const Stage stage = total_of(run.stages, {name});
    return stage.samples_ms.empty() ? std::nullopt : std::optional(stage.ms);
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

std::string operations(const Run& run, double flops, double ms) {
    const double rate = flops / ms / 1e6;
    const std::optional<double> percent = run.percent_of_peak(rate);
    return fmt::format(
        "{:.3g} GFLOP at {:.{}f} GFLOP/s{}{}", flops / 1e9, rate, rate < 100 ? 1 : 0,
        percent ? fmt::format(" ({:.0f}% of peak).", *percent) : ".",
        percent > 100 ? " The count is the plain algorithm's, so skipping work can pass the peak." : "");
}

std::string traffic(const Run& run, double bytes, const char* what, double ms) {
    const double rate = bytes / ms / 1e6;
    const std::optional<double> percent = run.percent_of_bandwidth(rate);
    return fmt::format("{} {}, at {:.3g} GB/s{}{}", format_bytes(bytes), what, rate,
                       percent ? fmt::format(" ({:.0f}% of bandwidth).", *percent) : ".",
                       percent > 100 ? " What stays in the cache can pass the memory's bandwidth." : "");
}

std::string memory(const RunSet::Entry& entry) {
    const Run& run = *entry.run;
    std::string text;
    if (!entry.output.empty()) {
        text += fmt::format("The output is {}, or {}. ", format_shape(entry.output, "×"),
                            format_bytes(entry.output_bytes()));
    }
    if (run.peak_memory_bytes > 0) {
        text += fmt::format("The peak is {}{}.", format_bytes(run.peak_memory_bytes),
                            run.device_memory_bytes > 0
                                ? ", and " + format_bytes(run.device_memory_bytes) + " on the GPU"
                                : "");
    }
    return std::string(trim(text));
}

/// Against the other pipelines that its benchmark timed on the same inputs and target.
std::string beside_rivals(const RunSet& run_set, const RunSet::Entry& entry) {
    constexpr std::size_t most_named = 4;
    const Run& run = *entry.run;
    std::vector<std::string> sentences;
    for (const RunSet::Entry* const other : run_set.timed()) {
        const Run& rival = *other->run;
        if (run.started_us != 0 && rival.started_us == run.started_us && rival.target == run.target &&
            other != run_set.baseline() && other->facet("pipeline") != entry.facet("pipeline") &&
            other->facet("size") == entry.facet("size") && other->facet("length") == entry.facet("length") &&
            rival.images() == run.images() && sentences.size() < most_named) {
            sentences.push_back(Ratio(run, rival).in_words(other->label));
        }
    }
    return fmt::to_string(fmt::join(sentences, " "));
}

std::vector<Finding> without_blanks(std::vector<Finding> findings) {
    std::erase_if(findings, [](const Finding& finding) { return finding.text.empty(); });
    return findings;
}

}  // namespace

std::vector<Finding> findings_on(const RunSet& run_set, const RunSet::Entry& entry) {
    const Run& run = *entry.run;
    if (!run.timed()) {
        return {{"Skipped", run.skipped}};
    }
    const RunSet::Entry* const baseline = run_set.baseline();
    std::vector<Finding> findings{
        {"Warm calls", warm_calls(run, run_set.budget_ms())},
        {"Ratio", entry.ratio && baseline != nullptr ? entry.ratio->in_words(baseline->label) : ""},
        {"Beside", beside_rivals(run_set, entry)},
        {"Noise", noise(run)},
        {"Costliest", costliest(run)},
        {"Stages", run.stages.empty() ? "" : largest_stages(run)},
        {"FFTs", ffts_in_words(run.stages)},
        {"Method", run.method.empty() ? "" : "It ran " + run.method + "."},
        {"First call", first_call(run)}};
    if (!run.external) {
        findings.push_back({"Copies", run.on_gpu() ? gpu_copies(run) : cpu_copies(run)});
    }
    if (!run.workload.steps.empty()) {
        findings.push_back(
            {"Work", operations(run, run.flops, run.compute_ms()) +
                         (run.bytes > 0 ? " " + traffic(run, run.bytes, "go into and out of its steps",
                                                        run.compute_ms())
                                        : "")});
    }
    findings.push_back({"Memory", memory(entry)});
    if (run.reference_difference) {
        findings.push_back(
            {"Accuracy", fmt::format("Within {:.2g} of reference in float64, on the first planes.",
                                     *run.reference_difference)});
    }
    findings.push_back({"Timed", what_was_timed(run)});
    return without_blanks(std::move(findings));
}

std::vector<Finding> findings_on_part(const Run& run, const StageKey& part) {
    const Stage total = total_of(run.stages, part);
    const auto [low, high] = spread_of(total);
    std::vector<Finding> findings{
        {"Time",
         fmt::format("{}, or {:.1f}% of {}.{}", format_duration(total.ms),
                     percent_of(total.ms, total_of(run.stages).ms), whole_of(run),
                     total.samples_ms.size() > 1
                         ? fmt::format(" Over {} calls, its quartiles are {} and {}.",
                                       total.samples_ms.size(), format_duration(low), format_duration(high))
                         : "")},
        {"FFTs", ffts_in_words(stages_in(run.stages, part))},
        {"Output", format_shape(total.shape, "×")}};
    if (!part.is_work()) {
        findings.push_back({"Meaning", part.name == idle_stage
                                           ? "A thread had nothing to do, or waited for another."
                                           : "A thread had work, but the system gave it no core."});
    }
    if (total.ms > 0) {
        findings.push_back({"Operations", total.flops > 0 ? operations(run, total.flops, total.ms) : ""});
        findings.push_back(
            {"Bytes", total.bytes > 0
                          ? traffic(run, total.bytes,
                                    "pass through its stages, from the cache or from memory", total.ms)
                          : ""});
    }
    if (total.shares_count && !part.name.empty()) {
        findings.push_back(
            {"Counts",
             "It shares its operations with other stages, and the counts are divided by their times."});
    }
    return without_blanks(std::move(findings));
}

bool is_gpu_copy(std::string_view stage) {
    return stage == cuda::staging_stage || stage == cuda::upload_stage || stage == cuda::download_stage;
}

Fit fit_of(const Run& run, double budget_ms) {
    const Statistics times = run.statistics();
    if (times.median > budget_ms) {
        return Fit::Over;
    }
    return times.p95.value_or(times.maximum) <= budget_ms ? Fit::Fits : Fit::Borderline;
}

std::string fit_mark(const Run& run, double budget_ms) {
    return name_of(fit_of(run, budget_ms), std::array{" ✓", " ~", ""});
}

std::string time_in_words(const Run& run) {
    const Statistics times = run.statistics();
    return fmt::format("{} ({}{})", format_duration(times.median), counted(times.count, "call"),
                       times.noisy() ? ", noisy" : "");
}

}  // namespace scatterscope
