#include <fmt/format.h>

#include <fmt/ranges.h>
#include <algorithm>

#include "engine/profile/findings.h"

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
    return {{"median ms", times.median},
            {"ratio to fastest", entry.ratio},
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
            {"% of peak", cell(percent_of_peak(entry))},
            {"MB moved", if_known(run.bytes / 1e6)},
            {"GB/s", if_known(run.gigabytes_per_second())},
            {"% of bandwidth", cell(percent_of_bandwidth(entry))},
            {"peak MB", if_known(run.peak_memory_bytes / 1e6)},
            {"GPU MB", if_known(run.device_memory_bytes / 1e6)},
            {"difference from reference", cell(run.reference_difference)}};
}

Figures figures(const RunSet::Entry& entry) {
    const Run& run = *entry.run;
    // A skipped run has the same columns, and nothing in them.
    const Run placeholder{.workload = run.workload, .samples_ms = {1}, .compute_samples_ms = {1}};
    Figures all{{"run", entry.label + (run.timed() ? "" : " (skipped)")}};
    for (const auto& [heading, value] :
         timings(run.timed() ? entry : RunSet::Entry{&placeholder, entry.machine})) {
        all.emplace_back(heading, run.timed() ? value : Cell());
    }
    all.insert(all.end(), {{"shape", format_shape(run.workload.shape)},
                           {"steps", fmt::to_string(fmt::join(run.workload.steps, " "))},
                           {"threads", static_cast<double>(run.target.threads)},
                           {"layout", run.target.layout},
                           {"device", run.device},
                           {"processor", entry.machine->processor},
                           {"skipped", run.skipped},
                           {"method", run.method},
                           {"profile", entry.facet("profile")}});
    return all;
}

}  // namespace

Table summary_table(const RunSet& run_set) {
    Table table;
    for (const RunSet::Entry& entry : run_set.entries()) {
        table.headings.clear();
        table.rows.emplace_back();
        for (auto& [heading, value] : figures(entry)) {
            table.headings.emplace_back(heading);
            table.rows.back().push_back(std::move(value));
        }
    }
    return table;
}

std::optional<double> percent_of_peak(const RunSet::Entry& entry) {
    const Run& run = *entry.run;
    const int cores = entry.machine->cores;
    const double share_of_cores =
        static_cast<double>(std::min(run.target.threads, cores)) / std::max(cores, 1);
    const double peak = entry.roof().peak_gflops * (run.on_gpu() ? 1 : share_of_cores);
    return peak > 0 && run.flops > 0 ? std::optional(100 * run.gflops_per_second() / peak) : std::nullopt;
}

std::optional<double> percent_of_bandwidth(const RunSet::Entry& entry) {
    const double bandwidth = entry.roof().bandwidth_gbps;
    return bandwidth > 0 && entry.run->bytes > 0
               ? std::optional(100 * entry.run->gigabytes_per_second() / bandwidth)
               : std::nullopt;
}

}  // namespace scatterscope
