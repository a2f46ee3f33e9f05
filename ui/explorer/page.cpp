#include "ui/explorer/page.h"

namespace scatterscope::ui {

Page::Page(Workbench& workbench, const QString& name) : bench(workbench) {
    setObjectName(name);
    runner.take_turns(bench.gate, BenchmarkGate::Role::Pausing);
    connect(&bench.preview, &Preview::outcome_changed, this, &Page::invalidate);
    connect(&bench.view, &View::changed, this, &Page::invalidate);
    connect(&runner, &TaskRunner::failed, this,
            [this](const Error& error) { emit bench.error_message(error.message); });
}

void Page::invalidate() {
    stale_ = true;
    const auto refresh_if_needed = [this] {
        if (stale_ && isVisible() && bench.preview.outcome()) {
            stale_ = false;
            refresh({bench.preview.outcome(), bench.view.settings()});
        }
    };
    QMetaObject::invokeMethod(this, refresh_if_needed, Qt::QueuedConnection);
}

void Page::showEvent(QShowEvent* /*event*/) {
    if (stale_) {
        invalidate();
    }
}

void Page::hideEvent(QHideEvent* /*event*/) {
    stale_ = stale_ || runner.busy();
    runner.stop();
}

}  // namespace scatterscope::ui
