#include "ui/profiler/profiler_page.h"

#include <QBoxLayout>
#include <QToolButton>

#include "ui/profiler/benchmark_form.h"
#include "ui/profiler/profile_tabs.h"

namespace scatterscope::ui {

ProfilerPage::ProfilerPage(Workbench& bench)
    : bench_(bench), form_(new BenchmarkForm(bench.document, bench.library)), buttons_(new QHBoxLayout) {
    setObjectName("Profiler");
    auto* const layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 2, 8, 4);
    layout->addWidget(form_);
    layout->addLayout(buttons_);
    layout->addWidget(new ProfileTabs(bench.profiler), 1);
    connect(form_, &BenchmarkForm::submitted, this, &ProfilerPage::benchmark);
}

void ProfilerPage::add_buttons(QAction* on_the_left, const QList<QAction*>& on_the_right) {
    for (QAction* const action : QList{on_the_left} + on_the_right) {
        auto* const button = new QToolButton;
        button->setDefaultAction(action);
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        buttons_->addWidget(button);
    }
    buttons_->insertStretch(1, 1);
}

void ProfilerPage::benchmark() {
    bench_.view.set_tab(objectName());
    bench_.attempt([this] { bench_.benchmark(form_->benchmark(), form_->keeps_earlier_runs()); });
}

}  // namespace scatterscope::ui
