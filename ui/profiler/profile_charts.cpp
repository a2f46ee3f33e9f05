#include <algorithm>
#include <map>
#include <numeric>

#include "engine/core/text.h"
#include "engine/pipeline/catalogue.h"
#include "engine/profile/curves.h"
#include "engine/profile/findings.h"
#include "ui/document/text.h"
#include "ui/profiler/profile_tabs.h"

namespace scatterscope::ui {
namespace {

using Entry = RunSet::Entry;

QString duration(double ms) {
    return qt(format_duration(ms));
}

/// A back end has one colour in every chart. Those of other programs follow ours, as they first appear.
std::size_t colour_of(const RunSet& run_set, const Entry& entry) {
    QStringList names;
    std::ranges::transform(backends(), std::back_inserter(names),
                           [](const Backend& backend) { return qt(backend.name); });
    for (const Entry& each : run_set.entries()) {
        names += qt(each.run->target.backend);
    }
    names.removeDuplicates();
    return names.indexOf(qt(entry.run->target.backend));
}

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

/// Sizes and counts are swept by factors. J and the like are exponents already.
bool grows_by_factors(const std::string& key) {
    return key == "batch" || key == "threads" || key.ends_with("size");
}

/// A row for each run, or for all that a back end skipped for one reason. `fill` adds a timed run's bars, and
/// returns its remark.
template <class Fill>
Chart rows_of(const RunSet& run_set, Chart chart, Fill fill) {
    for (const Entry& entry : run_set.entries()) {
        const auto alike = [&](const Entry& other) {
            return other.machine == entry.machine && other.run->target.backend == entry.run->target.backend &&
                   other.run->skipped == entry.run->skipped;
        };
        const auto repeats = entry.run->timed() ? 1 : std::ranges::count_if(run_set.entries(), alike);
        if (repeats > 1 && &*std::ranges::find_if(run_set.entries(), alike) != &entry) {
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

void add_part(Chart& chart, const QString& name, const Entry& entry, double row, double ms) {
    Chart::Series& series = chart.series_named(name);
    series.colour = backends().size() + (&series - chart.series.data());  // The first are the back ends'.
    series.points.push_back({row, ms, QString("%1\n%2: %3").arg(qt(entry.label), name, duration(ms))});
}

Chart::Point median_point(const Entry& entry, double key, bool per_image) {
    const Statistics times = entry.run->statistics();
    const double images = per_image ? static_cast<double>(entry.run->workload.shape[0]) : 1;
    return {key, times.median / images,
            QString("%1\nmedian %2\nfastest %3, slowest %4\n%5 an image")
                .arg(qt(entry.label), qt(time_in_words(entry)), duration(times.minimum),
                     duration(times.maximum), duration(entry.run->ms_per_image())),
            std::pair(times.minimum / images, times.maximum / images)};
}

QString time_axis(bool per_image) {
    return QString("Time for one %1 (ms): median, with fastest and slowest")
        .arg(per_image ? "image" : "call");
}

/// A CPU's stages run on many threads at once, and a GPU's are timed one after another.
QString stage_axis(const std::vector<const Entry*>& entries) {
    const auto gpus = std::ranges::count_if(entries, [](const Entry* entry) { return entry->run->on_gpu(); });
    if (gpus == 0) {
        return "Time (ms), averaged over the threads";
    }
    return gpus == std::ssize(entries)
               ? "Time (ms), with no copy overlapping"
               : "Time (ms): a CPU's averaged over its threads, a GPU's with no copy overlapping";
}

/// The roof over a run, from the intensity `least` to `most`.
Chart::Series roof_line(const Entry& entry, double least, double most) {
    const auto [peak, bandwidth] = entry.roof();
    const double ridge = peak / bandwidth;
    const double start = std::min(least, ridge);
    const QString name = QString("%1 roof, %2: %3 GFLOP/s, %4 GB/s")
                             .arg(entry.run->on_gpu() ? qt(entry.run->device) : "CPU",
                                  qt(entry.facet("profile")), brief(peak, 5), brief(bandwidth, 4));
    return {name,
            {{start, start * bandwidth, name}, {ridge, peak, name}, {std::max(most, ridge), peak, name}},
            Chart::Style::Guide};
}

/// As many as there are colours for, leaving one for the rest.
std::vector<std::string> largest_stage_names(const RunSet& run_set) {
    std::map<std::string, double> shares;
    for (const Entry* const entry : run_set.timed()) {
        const double total = entry->run->breakdown.total_ms();
        for (const Stage& stage : entry->run->breakdown.stages) {
            shares[stage.name] += total > 0 ? stage.ms / total : 0;
        }
    }
    std::vector<std::string> names;
    names.reserve(shares.size());
    for (const auto& [name, share] : shares) {
        names.push_back(name);
    }
    std::ranges::sort(names, std::greater(), [&](const std::string& name) { return shares[name]; });
    names.resize(std::min<std::size_t>(names.size(), 10));
    return names;
}

}  // namespace

Chart timing_chart(const RunSet& run_set, bool log, bool per_image) {
    return rows_of(
        run_set, {.title = "Warm calls", .values = {time_axis(per_image), log}},
        [&](Chart& chart, const Entry& entry, double row) {
            chart.series_named("median").points.emplace_back(median_point(entry, row, per_image)).colour =
                colour_of(run_set, entry);
            if (per_image) {
                return duration(entry.run->ms_per_image()) + " an image";
            }
            return qt(time_in_words(entry)) +
                   (entry.run->on_gpu() ? "; computing takes " + duration(entry.run->compute_ms()) : "");
        });
}

Chart rate_chart(const RunSet& run_set) {
    return rows_of(run_set, {.title = "Rate of work", .values = {"GFLOP/s, without a GPU's copies"}},
                   [&](Chart& chart, const Entry& entry, double row) {
                       const Run& run = *entry.run;
                       if (run.workload.steps.empty()) {
                           return QString("not counted");
                       }
                       QString words =
                           QString("%1 GFLOP/s, %2 GFLOP an image")
                               .arg(brief(run.gflops_per_second(), 4),
                                    brief(run.flops / 1e9 / static_cast<double>(run.workload.shape[0])));
                       chart.series_named("rate").points.push_back({.key = row,
                                                                    .value = run.gflops_per_second(),
                                                                    .tip = qt(entry.label) + "\n" + words,
                                                                    .colour = colour_of(run_set, entry)});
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
    const std::vector<std::string> named = largest_stage_names(run_set);
    Chart stacked = rows_of(
        run_set,
        {.title = "Stages of one call",
         .kind = Chart::Kind::StackedBars,
         .values = {stage_axis(run_set.timed())}},
        [&](Chart& chart, const Entry& entry, double row) {
            Breakdown shown;
            for (const Stage& stage : entry.run->breakdown.stages) {
                shown.add(std::ranges::count(named, stage.name) > 0 ? stage.name : "the rest", stage.ms);
            }
            for (const Stage& stage : shown.stages) {
                add_part(chart, qt(stage.name), entry, row, stage.ms);
            }
            return shown.stages.empty() ? "not measured" : duration(shown.total_ms());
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
                       const auto& orders = entry.run->breakdown.order_ms;
                       for (std::size_t order = 0; order < orders.size(); ++order) {
                           add_part(chart, QString("order %1").arg(order), entry, row, orders[order]);
                       }
                       const char* const none = entry.run->external ? "not measured" : "no scattering";
                       return orders.empty() ? none : duration(std::reduce(orders.begin(), orders.end()));
                   });
}

Chart stage_chart(const RunSet& run_set, const Entry& entry) {
    Chart chart{.title = "Stages of " + qt(entry.label),
                .values = {stage_axis({&entry})},
                .placeholder = "This run has no stages."};
    for (const Stage& stage : entry.run->breakdown.stages) {
        QString remark = duration(stage.ms);
        if (!stage.shape.empty()) {
            remark +=
                QString(", %1, %2 GFLOP").arg(qt(format_shape(stage.shape, "×")), brief(stage.flops / 1e9));
        }
        series_for(chart, "stage", colour_of(run_set, entry))
            .points.push_back(
                {static_cast<double>(chart.remarks.size()), stage.ms, qt(stage.name) + ": " + remark});
        chart.keys.names += qt(stage.name);
        chart.remarks += remark;
    }
    return chart;
}

Chart sample_chart(const RunSet& run_set, const Entry& entry) {
    Chart chart = histogram_of(entry.run->samples_ms, "Time for one call (ms)", "calls");
    series_for(chart, "calls", colour_of(run_set, entry));
    chart.title = qt(entry.label + ": " + time_in_words(entry));
    return chart;
}

Chart sweep_chart(const RunSet& run_set, const std::string& key, bool log, bool per_image) {
    const SweepCurves sweep(run_set, key);
    Chart chart{
        .title = key.empty() ? QString() : "Time against " + qt(key),
        .kind = Chart::Kind::Curves,
        .keys = {qt(key), log && sweep.names.empty() && grows_by_factors(key)},
        .values = {per_image ? "Median time for one image (ms)" : "Median time for one call (ms)", log},
        .placeholder = "Choose something to sweep above, and press Benchmark."};
    if (const auto skipped = run_set.entries().size() - run_set.timed().size(); skipped > 0 && !key.empty()) {
        chart.title += QString(" (%1 skipped: see Overview)").arg(skipped);
    }
    chart.keys.names = qt_list(sweep.names);
    for (const Curve& curve : sweep.curves) {
        for (const auto& [x, entry] : curve.points) {
            series_for(chart, qt(curve.label), colour_of(run_set, *entry))
                .points.push_back(median_point(*entry, x, per_image));
            chart.keys.log = chart.keys.log && x > 0;
        }
    }
    for (const Crossing& crossing : sweep.crossings) {
        const QString words = QString("%1 overtakes %2 at about %3 %4")
                                  .arg(qt(crossing.winner), qt(crossing.loser), qt(key), brief(crossing.x));
        chart.series.push_back({words,
                                {{crossing.x, crossing.ms / (per_image ? crossing.images : 1), words}},
                                Chart::Style::Mark});
    }
    return chart;
}

Chart roofline_chart(const RunSet& run_set) {
    Chart chart{.title = "Roofline, by the documented count of operations and bytes",
                .kind = Chart::Kind::Curves,
                .keys = {"Operations for each byte moved (FLOP/byte)", true},
                .values = {"Rate (GFLOP/s)", true},
                .placeholder = "No run has a count of operations and bytes."};
    std::vector<const Entry*> roofed;
    double least = 0.1;
    double most = 100;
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
        const Roof roof = entry->roof();
        const bool has_roof = roof.peak_gflops > 0 && roof.bandwidth_gbps > 0;
        Chart::Series& series =
            series_for(chart,
                       qt(run_set.timed().size() > 10 ? run.target.backend : entry->label) +
                           (has_roof ? "" : " (its roof was not measured)"),
                       colour_of(run_set, *entry));
        series.style = Chart::Style::Dots;
        series.points.push_back({intensity, run.gflops_per_second(), tip});
        const auto shares_roof = [&](const Entry* other) {
            return other->machine == entry->machine && other->roof() == roof;
        };
        if (has_roof && std::ranges::none_of(roofed, shares_roof)) {
            roofed.push_back(entry);
        }
    }
    for (const Entry* const entry : roofed) {
        chart.series.emplace_back(roof_line(*entry, least, most)).colour = colour_of(run_set, *entry);
    }
    return chart;
}

}  // namespace scatterscope::ui
