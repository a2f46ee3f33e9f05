#include "ui/profiler/profile_tabs.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QScrollArea>

#include "engine/profile/findings.h"
#include "engine/profile/summary.h"
#include "ui/controls/common_widgets.h"
#include "ui/document/text.h"
#include "ui/plots/chart_view.h"
#include "ui/profiler/profile_charts.h"
#include "ui/profiler/table_view.h"

namespace scatterscope::ui {
namespace {

QCheckBox* log_switch(bool checked) {
    QCheckBox* const box = make_switch("log", "Log scale", "Logarithmic axes");
    box->setChecked(checked);
    return box;
}

/// Lists the timed runs in `box`, after `others`, and returns the chosen one or null.
const Lineup::Entry* chosen_run(QComboBox& box, const Lineup& lineup, QStringList others = {}) {
    const qsizetype first = others.size();
    const std::vector<const Lineup::Entry*> timed = lineup.timed();
    for (const Lineup::Entry* const entry : timed) {
        others += qt(entry->label);
    }
    replace_items(box, others);
    return box.currentIndex() >= first ? timed[box.currentIndex() - first] : nullptr;
}

QString findings_in_markup(const Lineup& lineup, const Lineup::Entry* entry) {
    if (entry == nullptr) {
        return {};
    }
    const Workload& work = entry->run->workload;
    std::vector<Finding> findings = findings_on(*entry);
    findings.insert(findings.begin(),
                    {"Timed", format_shape(work.shape, "×") + " on " +
                                  (entry->run->on_gpu() ? entry->run->device : entry->machine->processor)});
    for (const std::string& step : work.steps) {
        findings.front().text += ", " + step;
    }
    findings.push_back(gpu_finding(lineup));
    QString rows;
    for (const auto& [topic, text] : findings) {
        rows +=
            QString("<tr><td style='white-space: nowrap; padding-right: 12px'><b>%1</b></td><td>%2</td></tr>")
                .arg(qt(topic), qt(text).toHtmlEscaped());
    }
    return "<table cellspacing='3'>" + rows + "</table>";
}

}  // namespace

ProfileTabs::ProfileTabs(Profiler& profiler) : profiler_(profiler) {
    setObjectName("profile_tabs");
    setDocumentMode(true);
    add_overview();
    QCheckBox* const log = log_switch(true);
    add_chart("Cold and warm", {nullptr, log},
              [log](const Lineup& lineup) { return cold_and_warm_chart(lineup, log->isChecked()); });
    add_stages();
    add_sweep();
    add_histogram();
    add_chart("Roofline", {}, roofline_chart);
    auto* const table = new TableView;
    addTab(table, "Table");
    updates_.emplace_back([table](const Lineup& lineup) { table->show_table(summary_table(lineup)); });
    connect(&profiler, &Profiler::changed, this, &ProfileTabs::refresh);
    connect(&profiler.runner(), &TaskRunner::busy_changed, this, &ProfileTabs::refresh);
    connect(this, &QTabWidget::currentChanged, this, &ProfileTabs::refresh);
}

void ProfileTabs::showEvent(QShowEvent* event) {
    QTabWidget::showEvent(event);
    refresh();
}

void ProfileTabs::add_chart(const QString& title, std::initializer_list<QWidget*> controls,
                            const ChartMaker& make, QWidget* footer) {
    auto* const view = new ChartView("chart");
    auto* const scroller = new QScrollArea;
    scroller->setWidget(view);
    scroller->setWidgetResizable(true);
    auto* const page = new QWidget;
    page->setObjectName(title);
    auto* const layout = new QVBoxLayout(page);
    layout->setContentsMargins(0, 6, 0, 0);
    layout->addLayout(row_of(controls));
    layout->addWidget(scroller, 1);
    if (footer != nullptr) {
        layout->addWidget(footer);
    }
    for (const QComboBox* const box : page->findChildren<QComboBox*>()) {
        connect(box, &QComboBox::activated, this, &ProfileTabs::refresh);
    }
    for (const QCheckBox* const box : page->findChildren<QCheckBox*>()) {
        connect(box, &QCheckBox::toggled, this, &ProfileTabs::refresh);
    }
    addTab(page, title);
    updates_.emplace_back([this, view, make](const Lineup& lineup) {
        const Chart chart = make(lineup);
        view->show_chart(lineup.entries().empty()
                             ? Chart{.placeholder = profiler_.runner().busy()
                                                        ? "Timing…"
                                                        : "Press Benchmark, or open a profile."}
                             : chart);
    });
}

void ProfileTabs::add_overview() {
    QComboBox* const measure =
        make_choice("measure", "What the bars show", {"Time for one call", "Time for one image", "GFLOP/s"});
    QComboBox* const run = make_choice("run", "The run that the text below is about");
    QCheckBox* const log = log_switch(false);
    auto* const findings = new QLabel;
    findings->setObjectName("findings");
    findings->setTextFormat(Qt::RichText);
    findings->setWordWrap(true);
    findings->setTextInteractionFlags(Qt::TextSelectableByMouse);
    findings->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    add_chart(
        "Overview", {measure, log, nullptr, new QLabel("Explain"), run},
        [=](const Lineup& lineup) {
            findings->setText(findings_in_markup(lineup, chosen_run(*run, lineup)));
            log->setEnabled(measure->currentIndex() < 2);
            return log->isEnabled() ? timing_chart(lineup, log->isChecked(), measure->currentIndex() == 1)
                                    : rate_chart(lineup);
        },
        findings);
}

void ProfileTabs::add_stages() {
    QComboBox* const run = make_choice("run", "All runs, or one in detail");
    add_chart("Stages", {run, nullptr}, [run](const Lineup& lineup) {
        if (const Lineup::Entry* const entry =
                chosen_run(*run, lineup, {"All runs, by stage", "All runs, by order"})) {
            return stage_chart(*entry);
        }
        return run->currentIndex() == 0 ? stacked_stage_chart(lineup) : order_chart(lineup);
    });
}

void ProfileTabs::add_sweep() {
    QComboBox* const key = make_choice("key", "What lies along the horizontal axis");
    QCheckBox* const per_image = make_switch("per_image", "For one image", "Divide each time by the batch");
    QCheckBox* const log = log_switch(true);
    add_chart("Sweep", {new QLabel("Against"), key, per_image, nullptr, log}, [=](const Lineup& lineup) {
        replace_items(*key, qt_list(lineup.swept_keys()));
        return sweep_chart(lineup, key->currentText().toStdString(), log->isChecked(),
                           per_image->isChecked());
    });
}

void ProfileTabs::add_histogram() {
    QComboBox* const run = make_choice("run", "Whose samples to show");
    add_chart("Histogram", {run, nullptr}, [run](const Lineup& lineup) {
        const Lineup::Entry* const entry = chosen_run(*run, lineup);
        return entry != nullptr ? sample_chart(*entry) : Chart{.placeholder = "No run was timed."};
    });
}

void ProfileTabs::refresh() {
    if (isVisible()) {
        updates_[currentIndex()](Lineup(profiler_.profiles()));
    }
}

}  // namespace scatterscope::ui
