#include <algorithm>
#include <cmath>
#include <set>

#include "engine/profile/curves.h"
#include "engine/profile/findings.h"
#include "ui/document/text.h"
#include "ui/profiler/profile_charts.h"

namespace scatterscope::ui {
namespace {

/// Sizes and counts are swept by factors. J and the like are exponents already.
bool grows_by_factors(const std::string& key) {
    return key == "batch" || key == "threads" || key.ends_with("size") || key.ends_with("length");
}

QString sweep_measure(const RunSet& run_set, bool per_image) {
    return worded_for_runs(run_set,
                           per_image ? "Median time for one image (ms)" : "Median time for one call (ms)");
}

QString skipped_note(const RunSet& run_set) {
    const auto skipped = run_set.shown().size() - run_set.timed().size();
    return skipped > 0 ? QString(" (%1 skipped: see the list)").arg(skipped) : QString();
}

}  // namespace

Chart sweep_chart(const RunSet& run_set, const std::string& key, bool log, bool per_image) {
    const SweepCurves sweep(run_set, key);
    Chart chart{.title = key.empty() ? QString() : "Time against " + qt(key) + skipped_note(run_set),
                .kind = Chart::Kind::Curves,
                .keys = {qt(key), log && sweep.numeric && grows_by_factors(key),
                         sweep.numeric ? QStringList() : qt_list(sweep.values)},
                .values = {sweep_measure(run_set, per_image), log},
                .placeholder = "Add a sweep above, and press Benchmark.",
                .budget_ms = per_image || key.empty() ? 0 : run_set.budget_ms()};
    std::set<std::size_t> backend_colours;
    for (const Curve& curve : sweep.curves) {
        backend_colours.insert(colour_of(run_set, *curve.points.front().entry->run));
    }
    for (const Curve& curve : sweep.curves) {
        // Back ends keep their colours only where that tells the curves apart.
        const std::size_t position = chart.series.size();
        Chart::Series& series = chart.series.emplace_back(Chart::Series{qt(curve.label)});
        series.colour = backend_colours.size() == sweep.curves.size()
                            ? colour_of(run_set, *curve.points.front().entry->run)
                            : position;
        series.variant = position / series_colour_count;
        for (const Curve::Point& point : curve.points) {
            series.points.push_back(median_point(run_set, *point.entry, point.x, per_image));
            chart.keys.log = chart.keys.log && point.x > 0;
        }
        if (sweep.curves.size() > series_colour_count) {
            series.points.back().label = qt(curve.points.back().entry->run->number());
        }
    }
    // A run that lacks the key, as a network lacks J, is a level to compare with.
    for (const RunSet::Entry* const entry : run_set.timed()) {
        if (entry->facet(key).empty() && !sweep.curves.empty()) {
            const std::vector<Curve::Point>& along = sweep.curves.front().points;
            Chart::Series& level =
                chart.series.emplace_back(Chart::Series{qt(entry->label), {}, Chart::Style::Guide});
            for (const double x : {along.front().x, along.back().x}) {
                level.points.emplace_back(median_point(run_set, *entry, x, per_image)).spread.reset();
            }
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

Grid sweep_grid(const RunSet& run_set, const std::string& key, bool per_image) {
    const SweepCurves sweep(run_set, key);
    const double budget_ms = run_set.budget_ms();
    Grid grid{.title = sweep_measure(run_set, per_image) +
                       (budget_ms > 0
                            ? ". ✓: a call's p95 fits " + duration(budget_ms) + ". ~: only its median does."
                            : "") +
                       skipped_note(run_set),
              .column_label = qt(key),
              .columns = qt_list(sweep.values),
              .values = std::vector<double>(sweep.curves.size() * sweep.values.size(), NAN),
              .scale = {.range = {INFINITY, 0}, .stretch = Stretch::Log},
              .spells_values = true};
    grid.cells.resize(grid.values.size());
    for (const Curve& curve : sweep.curves) {
        for (const Curve::Point& each : curve.points) {
            const std::size_t at = grid.rows.size() * sweep.values.size() + each.column;
            const Chart::Point point = median_point(run_set, *each.entry, 0, per_image);
            grid.values[at] = point.value;
            grid.cells[at] = {
                brief(point.value, point.value < 1000 ? 3 : 5) + qt(fit_mark(*each.entry->run, budget_ms)),
                point.tip, point.id};
            grid.scale.range = {std::min(grid.scale.range.low, point.value),
                                std::max(grid.scale.range.high, point.value)};
        }
        grid.rows += qt(curve.label);
    }
    return grid;
}

}  // namespace scatterscope::ui
