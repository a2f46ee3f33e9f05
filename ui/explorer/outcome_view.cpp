#include "ui/explorer/outcome_view.h"

namespace scatterscope::ui {

OutcomeView::OutcomeView(const Viewing& viewing, const QString& name, Shows shows)
    : preview(viewing.preview), view(viewing.view), messages(viewing.messages), shows_(shows) {
    setObjectName(name);
    runner.take_turns(viewing.gate, BenchmarkGate::Role::Pausing);
    connect(&preview, &Preview::outcome_changed, this, &OutcomeView::invalidate);
    if (shows == Shows::ExcerptsToo) {
        connect(&preview, &Preview::excerpt_changed, this, [this] {
            if (preview.excerpt_is_current()) {
                invalidate();
            }
        });
    }
    connect(&view, &View::changed, this, [this](const ViewSettings& before) {
        if (follows(before, view.settings())) {
            invalidate();
        }
    });
    connect(&runner, &TaskRunner::failed, &messages, &Messages::report);
}

void OutcomeView::invalidate() {
    stale_ = true;
    const auto refresh_if_needed = [this] {
        const auto& latest =
            shows_ == Shows::ExcerptsToo && preview.excerpt() ? preview.excerpt() : preview.outcome();
        if (stale_ && isVisible() && latest) {
            stale_ = false;
            refresh({latest, view.settings()});
        }
    };
    QMetaObject::invokeMethod(this, refresh_if_needed, Qt::QueuedConnection);
}

void OutcomeView::showEvent(QShowEvent* /*event*/) {
    if (stale_) {
        invalidate();
    }
}

void OutcomeView::hideEvent(QHideEvent* /*event*/) {
    stale_ = stale_ || runner.busy();
    runner.stop();
}

}  // namespace scatterscope::ui
