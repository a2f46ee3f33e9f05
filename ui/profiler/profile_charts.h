#pragma once

// A point's id is that of its run.

#include <map>

#include "engine/profile/run_set.h"
#include "ui/plots/chart.h"
#include "ui/viewer/heat_map.h"

namespace scatterscope::ui {

/// A back end has one colour in every chart. Those of other programs follow ours, as they first appear.
std::size_t colour_of(const RunSet& run_set, const Run& run);

inline InputKind input_kind_of(const Run& run) {
    return kind_of(run.workload.shape);
}

/// Words about images, for another kind of input if all the runs are of it.
QString worded_for_runs(const RunSet& run_set, const QString& text);

/// A colour for each kind of stage: its usual one, unless a larger stage has taken that.
class StageColours {
public:
    explicit StageColours(const std::vector<const Run*>& runs);

    /// Null for those that are too small to have one of their own.
    [[nodiscard]] std::optional<std::size_t> number(const std::string& kind) const;
    [[nodiscard]] QColor of(const Stage& stage) const;

private:
    std::map<std::string, std::size_t> numbers_;
};

/// For a part of a call that is no single stage.
QColor layer_colour(const StageKey& part, const QPalette& palette);

/// A run's median, with its fastest call and its slowest.
Chart::Point median_point(const RunSet& run_set, const RunSet::Entry& entry, double key, bool per_image);

// A row for each run.
Chart timing_chart(const RunSet& run_set, bool log, bool per_image = false);
Chart rate_chart(const RunSet& run_set);
Chart cold_and_warm_chart(const RunSet& run_set, bool log);
Chart stacked_stage_chart(const RunSet& run_set);
Chart order_chart(const RunSet& run_set);

/// A bar for each stage within a part of a run's call, the costliest first.
Chart stage_chart(const Run& run, const StageKey& part);

/// Two bars for each of the sums that `sum` gives.
Chart stage_pair_chart(const RunSet::Entry& ours, const RunSet::Entry& theirs,
                       std::vector<Stage> (*sum)(const std::vector<Stage>&));

Chart sample_chart(const RunSet& run_set, const RunSet::Entry& entry);
Chart roofline_chart(const RunSet& run_set, const RunSet::Entry& selected);

Chart sweep_chart(const RunSet& run_set, const std::string& key, bool log, bool per_image);

/// A column for each value of `key`, and a row for each combination of the other keys.
Grid sweep_grid(const RunSet& run_set, const std::string& key, bool per_image);

}  // namespace scatterscope::ui
