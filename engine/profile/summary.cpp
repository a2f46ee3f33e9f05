#include "engine/profile/summary.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "engine/core/memory.h"
#include "engine/core/text.h"
#include "engine/profile/findings.h"
#include "engine/profile/stages.h"

namespace scatterscope {
namespace {

using Cell = Table::Cell;
using Figures = std::vector<std::pair<const char*, Cell>>;

Cell cell(std::optional<double> number) {
    return number ? Cell(*number) : Cell();
}

Cell if_known(double number) {
    return number > 0 ? Cell(number) : Cell();
}

Figures timings(const RunSet::Entry& entry) {
    const Run& run = *entry.run;
    const Statistics times = run.statistics();
    const auto interval = entry.ratio ? entry.ratio->interval : std::nullopt;
    return {{"median ms", times.median},
            {"p95 ms", cell(times.p95)},
            {"p99 ms", cell(times.p99)},
            {"ratio to baseline", entry.ratio ? entry.ratio->value : 1},
            {"ratio from", interval ? Cell(interval->first) : Cell()},
            {"ratio to", interval ? Cell(interval->second) : Cell()},
            {"min ms", times.minimum},
            {"mean ms", times.mean},
            {"max ms", times.maximum},
            {"std. dev. ms", times.standard_deviation},
            {"IQR ms", times.interquartile_range()},
            {"outliers", static_cast<double>(times.outliers)},
            {"rounds", static_cast<double>(times.count)},
            {"noisy", times.noisy() ? "yes" : "no"},
            {"ms an image", run.ms_per_image()},
            {"images a second", 1000 / run.ms_per_image()},
            {"set-up ms", run.external ? Cell() : Cell(run.setup_ms)},
            {"first call ms", run.first_ms},
            {"compute ms", run.compute_ms()},
            {"GFLOP", if_known(run.flops / 1e9)},
            {"GFLOP/s", if_known(run.gflops_per_second())},
            {"% of peak", cell(run.percent_of_peak(run.gflops_per_second()))},
            {"MB moved", if_known(run.bytes / 1e6)},
            {"GB/s", if_known(run.gigabytes_per_second())},
            {"% of bandwidth", cell(run.percent_of_bandwidth(run.gigabytes_per_second()))},
            {"output MB", if_known(entry.output_bytes() / 1e6)},
            {"peak MB", if_known(run.peak_memory_bytes / 1e6)},
            {"GPU MB", if_known(run.device_memory_bytes / 1e6)},
            {"difference from reference", cell(run.reference_difference)}};
}

Figures figures(const RunSet::Entry& entry, const RunSet::Entry* baseline) {
    const Run& run = *entry.run;
    // A skipped run has the same columns, and nothing in them.
    Run placeholder;
    placeholder.workload = run.workload;
    placeholder.samples_ms = placeholder.compute_samples_ms = {1};
    Figures all{{"run", entry.label + (run.timed() ? "" : " (skipped)")}};
    for (const auto& [heading, value] : timings(run.timed() ? entry : RunSet::Entry{&placeholder})) {
        all.emplace_back(heading, run.timed() ? value : Cell());
    }
    all.insert(all.end(), {{"baseline", baseline != nullptr ? baseline->label : ""},
                           {"shape", format_shape(run.workload.shape)},
                           {"steps", fmt::to_string(fmt::join(run.workload.steps, " "))},
                           {"threads", static_cast<double>(run.target.threads)},
                           {"layout", run.target.layout},
                           {"device", run.device},
                           {"processor", run.machine.processor},
                           {"skipped", run.skipped},
                           {"method", run.method},
                           {"profile", entry.facet("profile")}});
    return all;
}

std::string notes_on(const RunSet::Entry& entry) {
    const Run& run = *entry.run;
    if (!run.timed()) {
        return "skipped: " + run.skipped;
    }
    std::vector<std::string> notes;
    if (lacked_cores(run)) {
        notes.emplace_back(run.outnumbers_cores() ? "too few cores" : "busy machine");
    } else if (run.statistics().noisy()) {
        notes.emplace_back("noisy");
    }
    if (run.took_fewer_threads()) {
        notes.emplace_back("fewer threads");
    }
    if (entry.ratio && entry.ratio->timed_apart) {
        notes.emplace_back("timed apart");
    }
    return fmt::to_string(fmt::join(notes, ", "));
}

}  // namespace

Table summary_table(const RunSet& run_set) {
    Table table;
    for (const RunSet::Entry* const entry : run_set.shown()) {
        table.headings.clear();
        table.rows.emplace_back();
        for (auto& [heading, value] : figures(*entry, run_set.baseline())) {
            table.headings.emplace_back(heading);
            table.rows.back().push_back(std::move(value));
        }
    }
    return table;
}

std::vector<ListCell> list_row(const RunSet& run_set, const RunSet::Entry& entry) {
    constexpr double last = std::numeric_limits<double>::infinity();
    const Run& run = *entry.run;
    const Statistics times(run.timed() ? run.samples_ms : std::vector{1.0});
    const auto time = [&](const std::string& heading, std::optional<double> ms) {
        return ms && run.timed() ? ListCell{heading, format_duration(*ms), *ms}
                                 : ListCell{heading, "–", last};
    };
    const RunSet::Entry* const baseline = run_set.baseline();
    ListCell ratio{baseline != nullptr ? "ratio to " + baseline->run->number() : "ratio",
                   run.timed() ? "baseline" : "–", run.timed() ? 1 : last};
    if (entry.ratio) {
        ratio = {ratio.heading, entry.ratio->figures(), entry.ratio->value};
    }
    std::vector<ListCell> cells{{"#", std::to_string(run.id), static_cast<double>(run.id)},
                                {"run", run.name.empty() ? entry.description : run.name},
                                time("median", times.median),
                                time("p95", times.p95),
                                time("p99", times.p99)};
    if (const double budget = run_set.budget_ms(); budget > 0) {
        cells.push_back({"in " + format_duration(budget),
                         run.timed() ? name_of(fit_of(run, budget), fit_names) : "–",
                         run.timed() ? times.median : last});
    }
    if (run_set.has_batches()) {
        cells.push_back(time(with_article(run_set.noun()), times.median / run.images()));
    }
    cells.insert(cells.end(), {ratio,
                               {"output", entry.output.empty() ? "–" : format_bytes(entry.output_bytes()),
                                entry.output_bytes()},
                               {"notes", notes_on(entry)}});
    return cells;
}

}  // namespace scatterscope
