#include "ui/explorer/page.h"

namespace scatterscope::ui {

Page::Page(Workbench& workbench, const QString& name, Shows shows) : bench(workbench), shows_(shows) {
    setObjectName(name);
    runner.take_turns(bench.gate, BenchmarkGate::Role::Pausing);
    connect(&bench.preview, &Preview::outcome_changed, this, &Page::invalidate);
    if (shows == Shows::ExcerptsToo) {
        connect(&bench.preview, &Preview::excerpt_changed, this, [this] {
            if (bench.preview.excerpt_is_current()) {
                invalidate();
            }
        });
    }
    connect(&bench.view, &View::changed, this, [this](const ViewSettings& before) {
        if (follows(before, bench.view.settings())) {
            invalidate();
        }
    });
    connect(&runner, &TaskRunner::failed, this,
            [this](const Error& error) { emit bench.error_message(error.message); });
}

void Page::invalidate() {
    stale_ = true;
    const auto refresh_if_needed = [this] {
        const auto& latest = shows_ == Shows::ExcerptsToo && bench.preview.excerpt()
                                 ? bench.preview.excerpt()
                                 : bench.preview.outcome();
        if (stale_ && isVisible() && latest) {
            stale_ = false;
            refresh({latest, bench.view.settings()});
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
