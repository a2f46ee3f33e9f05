#include "ui/profiler/profile_tabs.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QScrollArea>

#include "engine/profile/findings.h"
#include "ui/controls/common_widgets.h"
#include "ui/document/text.h"
#include "ui/plots/chart_view.h"

namespace scatterscope::ui {
namespace {

QCheckBox* log_switch(bool checked) {
    QCheckBox* const box = make_switch("log", "Log scale", "Logarithmic axes");
    box->setChecked(checked);
    return box;
}

/// Lists the timed runs in `box`, after `others`, and returns the chosen one or null.
const RunSet::Entry* chosen_run(QComboBox& box, const RunSet& run_set, QStringList others = {}) {
    const qsizetype first = others.size();
    const std::vector<const RunSet::Entry*> timed = run_set.timed();
    for (const RunSet::Entry* const entry : timed) {
        others += qt(entry->label);
    }
    replace_items(box, others);
    return box.currentIndex() >= first ? timed[box.currentIndex() - first] : nullptr;
}

QString findings_in_markup(const RunSet& run_set, const RunSet::Entry* entry) {
    if (entry == nullptr) {
        return {};
    }
    const Workload& work = entry->run->workload;
    std::vector<Finding> findings = findings_on(*entry);
    const std::string device = !entry->run->on_processor()
                                   ? entry->run->device
                                   : entry->machine->processor + " with " +
                                         counted(entry->run->target.threads, "thread").toStdString();
    findings.insert(findings.begin(), {"Timed", format_shape(work.shape, "×") + " on " + device});
    for (const std::string& step : work.steps) {
        findings.front().text += ", " + step;
    }
    findings.front().text += work.backward ? ", forward and backward" : "";
    findings.push_back(gpu_finding(run_set));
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
              [log](const RunSet& run_set) { return cold_and_warm_chart(run_set, log->isChecked()); });
    add_stages();
    add_sweep();
    add_histogram();
    add_chart("Roofline", {}, roofline_chart);
    auto* const table = new TableView;
    addTab(table, "Table");
    updates_.emplace_back([table](const RunSet& run_set) { table->show_table(summary_table(run_set)); });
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
    updates_.emplace_back([this, view, make](const RunSet& run_set) {
        Chart chart = make(run_set);
        // The runs' own labels name their profiles only when there are several.
        if (profiler_.profiles().size() == 2 && profiler_.latest().runs.empty() && !chart.title.isEmpty()) {
            chart.title += " (" + qt(profiler_.profiles().back().name) + ")";
        }
        view->show_chart(
            run_set.entries().empty()
                ? Chart{.placeholder = profiler_.runner().busy()
                                           ? "Timing…"
                                           : "Press Benchmark, open a profile, or look at the GPU example."}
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
        [=](const RunSet& run_set) {
            findings->setText(findings_in_markup(run_set, chosen_run(*run, run_set)));
            log->setEnabled(measure->currentIndex() < 2);
            return log->isEnabled() ? timing_chart(run_set, log->isChecked(), measure->currentIndex() == 1)
                                    : rate_chart(run_set);
        },
        findings);
}

void ProfileTabs::add_stages() {
    QComboBox* const run = make_choice("run", "All runs, or one in detail");
    add_chart("Stages", {run, nullptr}, [run](const RunSet& run_set) {
        if (const RunSet::Entry* const entry =
                chosen_run(*run, run_set, {"All runs, by stage", "All runs, by order"})) {
            return stage_chart(run_set, *entry);
        }
        return run->currentIndex() == 0 ? stacked_stage_chart(run_set) : order_chart(run_set);
    });
}

void ProfileTabs::add_sweep() {
    QComboBox* const key = make_choice("key", "What lies along the horizontal axis");
    QCheckBox* const per_image = make_switch("per_image", "For one image", "Divide each time by the batch");
    QCheckBox* const log = log_switch(true);
    add_chart("Sweep", {new QLabel("Against"), key, per_image, nullptr, log}, [=](const RunSet& run_set) {
        replace_items(*key, qt_list(run_set.swept_keys()));
        return sweep_chart(run_set, key->currentText().toStdString(), log->isChecked(),
                           per_image->isChecked());
    });
}

void ProfileTabs::add_histogram() {
    QComboBox* const run = make_choice("run", "Whose samples to show");
    add_chart("Histogram", {run, nullptr}, [run](const RunSet& run_set) {
        const RunSet::Entry* const entry = chosen_run(*run, run_set);
        return entry != nullptr ? sample_chart(run_set, *entry) : Chart{.placeholder = "No run was timed."};
    });
}

void ProfileTabs::refresh() {
    if (isVisible()) {
        updates_[currentIndex()](RunSet(profiler_.profiles()));
    }
}

}  // namespace scatterscope::ui
