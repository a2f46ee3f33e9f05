#pragma once

#include <QHBoxLayout>
#include <QWidget>

#include "ui/document/document.h"
#include "ui/document/preview.h"
#include "ui/document/profiler.h"
#include "ui/explorer/outcome_view.h"
#include "ui/plots/chart_view.h"
#include "ui/profiler/benchmark_form.h"
#include "ui/profiler/run_list.h"

namespace scatterscope::ui {

/// The Profiler tab: what to time, the list of runs, and their views.
class ProfilerTab : public QWidget, public Tab {
public:
    ProfilerTab(Viewing viewing, Document& document, ImageLibrary& library, Profiler& profiler);

    [[nodiscard]] QString manual_page() const override { return "profiling.md#in-the-window"; }

    /// The actions are the menu's.
    void add_buttons(QAction* start, const QList<QAction*>& on_files);

    /// Comes to the front, and starts what its form says.
    void benchmark();

private:
    void add_budget();
    void add_run_actions();

    /// Of the selected run. Returns whether that worked.
    bool take_settings();
    void show_part(TabId tab, const StageKey& part);

    Viewing viewing_;
    Document& document_;
    Profiler& profiler_;
    BenchmarkForm* form_;
    RunList* list_;
    QHBoxLayout* buttons_ = new QHBoxLayout;
};

/// A row for each back end, with its time for the result on screen or the reason that it has none.
class QuickTimings : public ChartView {
public:
    explicit QuickTimings(Preview& preview);

private:
    void refresh();

    const Preview& preview_;
};

}  // namespace scatterscope::ui
