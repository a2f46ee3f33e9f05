#include "ui/profiler/profile_charts.h"

#include <algorithm>
#include <numeric>

#include "engine/core/text.h"
#include "engine/pipeline/catalogue.h"
#include "engine/profile/findings.h"
#include "engine/profile/stages.h"
#include "ui/document/text.h"

namespace scatterscope::ui {
namespace {

using Entry = RunSet::Entry;

/// One that is about a single back end.
Chart::Series& series_for(Chart& chart, const QString& name, std::size_t colour) {
    const auto alike = std::ranges::count(chart.series, colour, &Chart::Series::colour);
    Chart::Series& series = chart.series_named(name);
    if (!series.colour) {
        series.colour = colour;
        series.variant = alike;
    }
    return series;
}

/// A row for each run, or for all that a back end skipped for one reason. `fill` adds a timed run's bars, and
/// returns its remark.
template <class Fill>
Chart rows_of(const RunSet& run_set, Chart chart, Fill fill) {
    const std::vector<const Entry*> shown = run_set.shown();
    for (const Entry* const each : shown) {
        const Entry& entry = *each;
        const auto alike = [&](const Entry* other) {
            return other->run->source == entry.run->source &&
                   other->run->target.backend == entry.run->target.backend &&
                   other->run->skipped == entry.run->skipped;
        };
        const auto repeats = entry.run->timed() ? 1 : std::ranges::count_if(shown, alike);
        if (repeats > 1 && *std::ranges::find_if(shown, alike) != each) {
            continue;
        }
        const auto row = static_cast<double>(chart.keys.names.size());
        chart.keys.names +=
            repeats > 1 ? QString("%1, %2 runs").arg(qt(entry.run->target.backend), QString::number(repeats))
                        : qt(entry.label);
        const QString remark =
            entry.run->timed() ? fill(chart, entry, row) : "skipped: " + qt(entry.run->skipped);
        chart.remarks += remark;
    }
    return chart;
}

/// By default, its colour follows those of the back ends.
void add_part(Chart& chart, const QString& name, const Entry& entry, double row, double ms,
              std::optional<std::size_t> colour = {}) {
    Chart::Series& series = chart.series_named(name);
    series.colour = colour.value_or(backends().size() + (&series - chart.series.data()));
    series.points.push_back({.key = row,
                             .value = ms,
                             .tip = QString("%1\n%2: %3").arg(qt(entry.label), name, duration(ms)),
                             .id = entry.run->id});
}

/// As in ", 1.93× (1.85–2.01) the time an image of #1". Empty for the baseline itself.
QString ratio_in_brief(const RunSet& run_set, const Entry& entry) {
    return entry.ratio ? worded_for_runs(run_set, ", %1 the time an image of #%2")
                             .arg(qt(entry.ratio->figures()))
                             .arg(run_set.baseline_id())
                       : QString();
}

QString time_axis(bool per_image) {
    return QString("Time for one %1 (ms): median, with fastest and slowest")
        .arg(per_image ? "image" : "call");
}

/// A CPU's stages run on many threads at once, and a GPU's on several streams.
QString stage_axis(const std::vector<const Entry*>& entries) {
    const auto gpus = std::ranges::count_if(entries, [](const Entry* entry) { return entry->run->on_gpu(); });
    if (gpus == 0) {
        return "Time (ms), averaged over the threads";
    }
    return gpus == std::ssize(entries)
               ? "Time (ms), where copies may overlap with computing"
               : "Time (ms): a CPU's averaged over its threads, a GPU's with copies that may overlap";
}

/// The roof over a run, from the intensity `least` to `most`.
Chart::Series roof_line(const Entry& entry, double least, double most) {
    const auto [peak, bandwidth] = entry.run->roof();
    const double ridge = peak / bandwidth;
    const double start = std::min(least, ridge / 2);
    const QString name = QString("%1 roof%2: %3 GFLOP/s, %4 GB/s")
                             .arg(entry.run->on_gpu() ? qt(entry.run->device) : "CPU",
                                  entry.run->source.empty() ? "" : qt(", " + entry.run->source),
                                  brief(peak, 5), brief(bandwidth, 4));
    return {name,
            {{start, start * bandwidth, name}, {ridge, peak, name}, {std::max(most, ridge), peak, name}},
            Chart::Style::Guide};
}

}  // namespace

std::size_t colour_of(const RunSet& run_set, const Run& run) {
    std::vector<std::string> names;
    std::ranges::transform(backends(), std::back_inserter(names),
                           [](const Backend& backend) { return backend.name; });
    for (auto entry = run_set.entries().begin();
         entry != run_set.entries().end() && std::ranges::count(names, run.target.backend) == 0; ++entry) {
        if (std::ranges::count(names, entry->run->target.backend) == 0) {
            names.push_back(entry->run->target.backend);
        }
    }
    return std::ranges::find(names, run.target.backend) - names.begin();
}

QString worded_for_runs(const RunSet& run_set, const QString& text) {
    const std::vector<Entry>& entries = run_set.entries();
    const auto is_like_first = [&](const Entry& entry) {
        return input_kind_of(*entry.run) == input_kind_of(*entries.front().run);
    };
    return !entries.empty() && std::ranges::all_of(entries, is_like_first)
               ? worded_for(input_kind_of(*entries.front().run), text)
               : text;
}

Chart::Point median_point(const RunSet& run_set, const Entry& entry, double key, bool per_image) {
    const Run& run = *entry.run;
    const Statistics times = run.statistics();
    const double images = per_image ? run.images() : 1;
    return {.key = key,
            .value = times.median / images,
            .tip = worded_for(input_kind_of(run), "%1\nmedian %2\nfastest %3, slowest %4\n%5 an image%6")
                       .arg(qt(entry.label), qt(time_in_words(run)), duration(times.minimum),
                            duration(times.maximum), duration(run.ms_per_image()),
                            ratio_in_brief(run_set, entry)),
            .spread = std::pair(times.minimum / images, times.maximum / images),
            .id = run.id};
}

Chart timing_chart(const RunSet& run_set, bool log, bool per_image) {
    return rows_of(run_set,
                   {.title = "Warm calls",
                    .values = {worded_for_runs(run_set, time_axis(per_image)), log},
                    .budget_ms = per_image ? 0 : run_set.budget_ms()},
                   [&](Chart& chart, const Entry& entry, double row) {
                       const Run& run = *entry.run;
                       chart.series_named("median")
                           .points.emplace_back(median_point(run_set, entry, row, per_image))
                           .colour = colour_of(run_set, run);
                       if (per_image) {
                           return duration(run.ms_per_image()) + ratio_in_brief(run_set, entry);
                       }
                       return qt(time_in_words(run)) +
                              (run.on_gpu() ? "; computing takes " + duration(run.compute_ms()) : "");
                   });
}

Chart rate_chart(const RunSet& run_set) {
    return rows_of(
        run_set, {.title = "Rate of work", .values = {"GFLOP/s, without a GPU's copies"}},
        [&](Chart& chart, const Entry& entry, double row) {
            const Run& run = *entry.run;
            if (run.workload.steps.empty()) {
                return QString("not counted");
            }
            QString words = worded_for(input_kind_of(run), "%1 GFLOP/s, %2 GFLOP an image")
                                .arg(brief(run.gflops_per_second(), 4),
                                     brief(run.flops / 1e9 / static_cast<double>(run.workload.shape[0])));
            chart.series_named("rate").points.push_back({.key = row,
                                                         .value = run.gflops_per_second(),
                                                         .tip = qt(entry.label) + "\n" + words,
                                                         .id = entry.run->id,
                                                         .colour = colour_of(run_set, *entry.run)});
            return words;
        });
}

Chart cold_and_warm_chart(const RunSet& run_set, bool log) {
    return rows_of(run_set, {.title = "Cold against warm", .values = {"Time (ms)", log}},
                   [](Chart& chart, const Entry& entry, double row) {
                       const Run& run = *entry.run;
                       if (!run.external) {
                           add_part(chart, "set-up", entry, row, run.setup_ms);
                       }
                       add_part(chart, "first call", entry, row, run.first_ms);
                       add_part(chart, "warm call", entry, row, run.median_ms());
                       return QString("%1 %2, %3 warm")
                           .arg(duration(run.setup_ms + run.first_ms),
                                run.external ? "without its set-up" : "cold", duration(run.median_ms()));
                   });
}

Chart stacked_stage_chart(const RunSet& run_set) {
    std::vector<const Run*> runs;
    std::ranges::transform(run_set.timed(), std::back_inserter(runs), &Entry::run);
    const StageColours colours(runs);
    Chart stacked =
        rows_of(run_set,
                {.title = "Stages of one call",
                 .kind = Chart::Kind::StackedBars,
                 .values = {stage_axis(run_set.timed())}},
                [&](Chart& chart, const Entry& entry, double row) {
                    const std::vector<Stage> shown = summed_by(entry.run->stages, [&](const Stage& stage) {
                        return StageKey{colours.number(kind_of(stage)) ? kind_of(stage) : "the rest"};
                    });
                    for (const Stage& stage : shown) {
                        add_part(chart, qt(stage.key.name), entry, row, stage.ms,
                                 colours.number(stage.key.name).value_or(series_colour_count - 1));
                    }
                    if (shown.empty()) {
                        return QString("not measured");
                    }
                    return duration(total_of(shown).ms) +
                           (doubt_about_stages(*entry.run).empty() ? "" : ", uncertain");
                });
    // Copies go last, so that a GPU's computing starts at zero and can be compared with a CPU's.
    // Under Clang, libstdc++ 12's `stable_partition` warns of a deprecated call of its own.
    const auto is_copy = [](const Chart::Series& series) { return is_gpu_copy(series.name.toStdString()); };
    const std::vector<Chart::Series> all = stacked.series;
    std::ranges::copy_if(all, std::ranges::remove_copy_if(all, stacked.series.begin(), is_copy).out, is_copy);
    return stacked;
}

Chart order_chart(const RunSet& run_set) {
    return rows_of(run_set,
                   {.title = "Orders of scattering in one call",
                    .kind = Chart::Kind::StackedBars,
                    .values = {stage_axis(run_set.timed())}},
                   [](Chart& chart, const Entry& entry, double row) {
                       const auto& orders = entry.run->order_ms;
                       for (std::size_t order = 0; order < orders.size(); ++order) {
                           add_part(chart, QString("order %1").arg(order), entry, row, orders[order]);
                       }
                       const char* const none = entry.run->external ? "not measured" : "no scattering";
                       return orders.empty() ? none : duration(std::reduce(orders.begin(), orders.end()));
                   });
}

Chart sample_chart(const RunSet& run_set, const Entry& entry) {
    if (!entry.run->timed()) {
        return {.placeholder = "This run was skipped."};
    }
    Chart chart = histogram_of(entry.run->samples_ms, "Time for one call (ms)", "calls");
    series_for(chart, "calls", colour_of(run_set, *entry.run));
    chart.title = qt(entry.label + ": " + time_in_words(*entry.run));
    return chart;
}

Chart roofline_chart(const RunSet& run_set, const Entry& selected) {
    const bool few = run_set.timed().size() <= 8;
    Chart chart{.title = "Roofline, by the documented count of operations and bytes",
                .kind = Chart::Kind::Curves,
                .keys = {"Operations for each byte moved (FLOP/byte)", true},
                .values = {"Rate (GFLOP/s)", true},
                .placeholder = "No run has a count of operations and bytes."};
    std::vector<const Entry*> roofed;
    double least = std::numeric_limits<double>::infinity();
    double most = 0;
    for (const Entry* const entry : run_set.timed()) {
        const Run& run = *entry->run;
        if (run.bytes <= 0 || run.flops <= 0) {
            continue;
        }
        const double intensity = run.flops / run.bytes;
        least = std::min(least, intensity / 2);
        most = std::max(most, intensity * 2);
        const QString tip = QString("%1\n%2 GFLOP/s, %3 GB/s, %4 FLOP/byte")
                                .arg(qt(entry->label), brief(run.gflops_per_second(), 4),
                                     brief(run.gigabytes_per_second()), brief(intensity));
        const Roof roof = run.roof();
        const bool has_roof = roof.peak_gflops > 0 && roof.bandwidth_gbps > 0;
        Chart::Series& series =
            series_for(chart, qt(run.target.backend) + (has_roof ? "" : " (its roof was not measured)"),
                       colour_of(run_set, *entry->run));
        series.style = Chart::Style::Dots;
        series.points.push_back({intensity, run.gflops_per_second(), tip});
        series.points.back().id = run.id;
        // More would cover one another. Hovering names them all.
        series.points.back().label = few || entry == &selected ? qt(run.number()) : QString();
        const auto shares_roof = [&](const Entry* other) {
            return other->run->machine == run.machine && other->run->roof() == roof;
        };
        if (has_roof && std::ranges::none_of(roofed, shares_roof)) {
            roofed.push_back(entry);
        }
    }
    for (const Entry* const entry : roofed) {
        chart.series.emplace_back(roof_line(*entry, least, most)).colour = colour_of(run_set, *entry->run);
    }
    return chart;
}

}  // namespace scatterscope::ui
