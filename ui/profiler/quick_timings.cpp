#include "engine/pipeline/catalogue.h"
#include "engine/profile/findings.h"
#include "ui/document/text.h"
#include "ui/profiler/profile_charts.h"
#include "ui/profiler/profiler_tab.h"

namespace scatterscope::ui {

QuickTimings::QuickTimings(Preview& preview) : ChartView("timings"), preview_(preview) {
    connect(&preview, &Preview::runs_changed, this, &QuickTimings::refresh);
    connect(&preview.runner(), &TaskRunner::busy_changed, this, &QuickTimings::refresh);
}

void QuickTimings::refresh() {
    Profile profile;
    std::ranges::for_each(preview_.runs(), [&](const Run& run) { profile.add(run); });
    const RunSet run_set(profile);
    Chart chart = timing_chart(run_set, false);
    chart.title.clear();
    for (qsizetype row = 0; const RunSet::Entry& entry : run_set.entries()) {
        chart.keys.names[row] = qt(entry.run->target.backend);
        if (entry.run->timed()) {
            chart.remarks[row] =
                qt(time_in_words(*entry.run) + (entry.ratio ? ", " + entry.ratio->figures() + " as long as " +
                                                                  profile.baseline()->target.backend
                                                            : ""));
        }
        ++row;
    }
    for (const Backend& backend : backends()) {
        if (chart.keys.names.contains(qt(backend.name))) {
            continue;
        }
        chart.keys.names += qt(backend.name);
        if (!backend.available()) {
            chart.remarks += "unavailable: " + qt(backend.unavailable);
        } else if (preview_.timing()) {
            chart.remarks += "timing…";
        } else {
            chart.remarks +=
                profile.runs.empty() ? "not timed" : "timed only while it is the chosen back end";
        }
    }
    show_chart(std::move(chart));
}

}  // namespace scatterscope::ui
