#include "ui/profiler/profile_tabs.h"

#include "engine/profile/summary.h"
#include "ui/document/text.h"
#include "ui/profiler/profile_charts.h"
#include "ui/profiler/table_view.h"

namespace scatterscope::ui {
namespace {

QCheckBox* log_switch(bool checked) {
    QCheckBox* const box = make_switch("log_scale", "Log scale", "Logarithmic axes");
    box->setChecked(checked);
    return box;
}

}  // namespace

ProfileTabs::ProfileTabs(Profiler& profiler) : profiler_(profiler) {
    setObjectName("profile_tabs");
    setDocumentMode(true);
    add_findings();
    add_breakdown();
    add_timeline();
    add_comparison();
    add_sweep();
    add_charts();
    auto* const table = new TableView;
    add_tab("Table", {}, table, [this, table](const RunSet::Entry& /*selected*/) {
        table->show_table(summary_table(profiler_.runs()));
    });
    connect(&profiler, &Profiler::changed, this, &ProfileTabs::refresh);
    connect(&profiler, &Profiler::selection_changed, this, &ProfileTabs::refresh);
    connect(&profiler, &Profiler::benchmark_arrived, this, [this] {
        if (benchmark_of(*profiler_.selected()->run).swept_keys().size() > 1) {
            setCurrentWidget(findChild<QWidget*>("Sweep"));
        }
    });
    connect(this, &QTabWidget::currentChanged, this, &ProfileTabs::refresh);
}

void ProfileTabs::showEvent(QShowEvent* event) {
    QTabWidget::showEvent(event);
    refresh();
}

void ProfileTabs::add_tab(const QString& title, std::initializer_list<BoxItem> controls, QWidget* content,
                          Update update) {
    QWidget* const body = controls.size() > 0 ? stack_of({widget_of(row_of(controls)), content}) : content;
    QWidget* const page = stack_of({body});
    page->layout()->setContentsMargins(0, 6, 0, 0);
    page->setObjectName(title);
    for (const QComboBox* const box : page->findChildren<QComboBox*>()) {
        connect(box, &QComboBox::activated, this, &ProfileTabs::refresh);
    }
    for (const QCheckBox* const box : page->findChildren<QCheckBox*>()) {
        connect(box, &QCheckBox::clicked, this, &ProfileTabs::refresh);
    }
    addTab(page, title);
    updates_.push_back(std::move(update));
}

RunSet ProfileTabs::benchmark_of(const Run& run) const {
    return RunSet(profiler_.profile(),
                  [&](const Run& other) { return !other.hidden && other.started_us == run.started_us; });
}

ChartView* ProfileTabs::make_chart_of_runs() {
    auto* const view = new ChartView("chart");
    connect(view, &ChartView::clicked, &profiler_, &Profiler::select, Qt::QueuedConnection);
    return view;
}

void ProfileTabs::add_sweep() {
    QComboBox* const key = make_choice("key", "What lies along the horizontal axis");
    QComboBox* const style =
        make_choice("style", "How to draw two keys or more", {"as a heat map", "as lines"});
    QCheckBox* const all = make_switch("all", "All runs", "Not only those of the selected run's benchmark");
    QCheckBox* const per_image = make_switch("per_image", "For one image", "Divide each time by the batch");
    QCheckBox* const log = log_switch(true);
    ChartView* const lines = make_chart_of_runs();
    auto* const map = new HeatMap("heat_map");
    connect(map, &HeatMap::clicked, &profiler_, &Profiler::select, Qt::QueuedConnection);
    QWidget* const views = stack_of({{lines, 1}, map});
    add_tab("Sweep", {new QLabel("Against"), key, style, all, nullptr, per_image, log}, scrolling(views),
            [=, this](const RunSet::Entry& entry) {
                RunSet runs = benchmark_of(*entry.run);
                all->setEnabled(!runs.swept_keys().empty());
                if (all->isChecked() || !all->isEnabled()) {
                    runs = RunSet(profiler_.profile(), [](const Run& run) { return !run.hidden; });
                }
                reword({per_image}, input_kind_of(*entry.run));
                QStringList keys = qt_list(runs.swept_keys());
                if (keys.removeOne("size")) {
                    keys.prepend("size");
                }
                replace_items(*key, keys);
                const bool as_map = keys.size() > 1 && style->currentIndex() == 0;
                style->setVisible(keys.size() > 1);
                log->setEnabled(!as_map);
                map->setVisible(as_map);
                lines->setVisible(!as_map);
                if (as_map) {
                    Grid grid = sweep_grid(runs, key->currentText().toStdString(), per_image->isChecked());
                    grid.selected = entry.run->id;
                    map->setMinimumHeight(static_cast<int>(std::min<qsizetype>(grid.rows.size() + 5, 800)) *
                                          (fontMetrics().height() + 2));
                    map->show_grid(std::move(grid));
                } else {
                    Chart chart = sweep_chart(runs, key->currentText().toStdString(), log->isChecked(),
                                              per_image->isChecked());
                    chart.selected = entry.run->id;
                    lines->show_chart(std::move(chart));
                }
            });
}

void ProfileTabs::add_charts() {
    struct Kind {
        const char* title;
        bool has_log;
        std::function<Chart(const RunSet&, const RunSet::Entry&, bool log)> make;
    };
    static const std::vector<Kind> kinds{
        {"Time for one call", true,
         [](const RunSet& runs, const RunSet::Entry&, bool log) { return timing_chart(runs, log); }},
        {"Time for one image", true,
         [](const RunSet& runs, const RunSet::Entry&, bool log) { return timing_chart(runs, log, true); }},
        {"Cold and warm", true,
         [](const RunSet& runs, const RunSet::Entry&, bool log) { return cold_and_warm_chart(runs, log); }},
        {"Stages", false,
         [](const RunSet& runs, const RunSet::Entry&, bool) { return stacked_stage_chart(runs); }},
        {"Orders", false, [](const RunSet& runs, const RunSet::Entry&, bool) { return order_chart(runs); }},
        {"GFLOP/s", false, [](const RunSet& runs, const RunSet::Entry&, bool) { return rate_chart(runs); }},
        {"Roofline", false,
         [](const RunSet& runs, const RunSet::Entry& entry, bool) { return roofline_chart(runs, entry); }},
        {"Histogram of the selected run", false,
         [](const RunSet& runs, const RunSet::Entry& entry, bool) { return sample_chart(runs, entry); }}};
    QComboBox* const kind = make_choice("kind", "Which chart");
    std::ranges::for_each(kinds, [kind](const Kind& each) { kind->addItem(each.title); });
    QCheckBox* const log = log_switch(false);
    ChartView* const view = make_chart_of_runs();
    add_tab("Charts", {kind, log, nullptr}, scrolling(view), [=, this](const RunSet::Entry& entry) {
        for (int index = 0; index < kind->count(); ++index) {
            kind->setItemText(index, worded_for_runs(profiler_.runs(), kinds[index].title));
        }
        log->setEnabled(kinds[kind->currentIndex()].has_log);
        Chart chart = kinds[kind->currentIndex()].make(profiler_.runs(), entry, log->isChecked());
        chart.selected = entry.run->id;
        view->show_chart(std::move(chart));
    });
}

void ProfileTabs::refresh() {
    const RunSet::Entry* const entry = profiler_.selected();
    currentWidget()->layout()->itemAt(0)->widget()->setVisible(entry != nullptr);
    if (isVisible() && entry != nullptr) {
        updates_[currentIndex()](*entry);
    }
}

}  // namespace scatterscope::ui
