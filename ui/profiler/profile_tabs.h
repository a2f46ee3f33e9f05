#pragma once

#include <QTabWidget>
#include <functional>

#include "ui/controls/common_widgets.h"
#include "ui/document/profiler.h"
#include "ui/document/view.h"
#include "ui/plots/chart_view.h"

namespace scatterscope::ui {

/// The views of the selected run, and of all the runs. Only the one in front is kept up to date.
class ProfileTabs : public QTabWidget {
    Q_OBJECT

public:
    explicit ProfileTabs(Profiler& profiler);

signals:
    /// On the selected run.
    void advice_wanted(const scatterscope::Advice& advice);

    /// The selected run's settings, in a tab that shows a part of its scattering.
    void part_wanted(scatterscope::ui::TabId tab, const scatterscope::StageKey& part);

protected:
    void showEvent(QShowEvent* event) override;

private:
    using Update = std::function<void(const RunSet::Entry& selected)>;

    /// `controls` go above `content`. Any change of theirs brings an update.
    void add_tab(const QString& title, std::initializer_list<BoxItem> controls, QWidget* content,
                 Update update);

    /// The shown runs that were timed in one benchmark with it.
    [[nodiscard]] RunSet benchmark_of(const Run& run) const;

    /// A click on one of its points selects that run.
    [[nodiscard]] ChartView* make_chart_of_runs();

    void add_findings();
    void add_advice(QVBoxLayout& rows, const RunSet::Entry& entry);
    void add_breakdown();
    void add_timeline();
    void add_comparison();
    void add_sweep();
    void add_charts();
    void refresh();

    Profiler& profiler_;
    std::vector<Update> updates_;
};

}  // namespace scatterscope::ui
