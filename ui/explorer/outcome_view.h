#pragma once

#include <QWidget>

#include "ui/document/messages.h"
#include "ui/document/preview.h"
#include "ui/explorer/map_set.h"
#include "ui/explorer/tab.h"

namespace scatterscope::ui {

/// The state that every view of an outcome uses. One that needs more asks for it.
struct Viewing {
    Preview& preview;
    View& view;
    Messages& messages;
    std::shared_ptr<BenchmarkGate> gate;
};

/// A view of the latest outcome that does no work while it is hidden.
class OutcomeView : public QWidget {
    Q_OBJECT

public:
    /// Whether it waits for a whole outcome, shows the excerpt that comes first, or needs no outcome at all.
    enum class Shows : std::uint8_t { Outcomes, ExcerptsToo, OtherState };

    /// With `takes`, it is given only the outcomes of that kind of input.
    OutcomeView(const Viewing& viewing, const QString& name, std::optional<InputKind> takes = {},
                Shows shows = Shows::Outcomes)
        : preview(viewing.preview),
          view(viewing.view),
          messages(viewing.messages),
          takes_(takes),
          shows_(shows) {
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

    /// Whether it has yet to show the latest outcome and settings.
    [[nodiscard]] virtual bool busy() const { return stale_ || runner.busy(); }

protected:
    virtual void refresh(const MapSet& /*maps*/) {}
    /// In place of that for `Shows::OtherState`, since the first outcome may be slow or refused.
    virtual void refresh_state() {}

    /// Whether a change of the view calls for a refresh.
    [[nodiscard]] virtual bool follows(const ViewSettings& /*before*/, const ViewSettings& /*now*/) const {
        return true;
    }

    /// Refreshes once control is back in the event loop, however many changes come before.
    void invalidate() {
        stale_ = true;
        const auto refresh_if_needed = [this] {
            const auto& latest =
                shows_ == Shows::ExcerptsToo && preview.excerpt() ? preview.excerpt() : preview.outcome();
            if (shows_ == Shows::OtherState && isVisible() && std::exchange(stale_, false)) {
                refresh_state();
            } else if (isVisible() && latest && std::exchange(stale_, false) &&
                       takes_.value_or(latest->kind()) == latest->kind()) {
                refresh({latest, view.settings()});
            }
        };
        QMetaObject::invokeMethod(this, refresh_if_needed, Qt::QueuedConnection);
    }

    void showEvent(QShowEvent* /*event*/) override {
        if (stale_) {
            invalidate();
        }
    }

    void hideEvent(QHideEvent* /*event*/) override {
        stale_ = stale_ || runner.busy();
        runner.stop();
    }

    /// Runs `work` on its own worker, and then `show` with its result, unless newer work has replaced
    /// it.
    template <class Work, class Show>
    void in_background(const Work& work, const Show& show) {
        runner.start([work, show](const Job& job, const TaskRunner::Deliver& deliver) {
            deliver([show, result = std::make_shared<decltype(work(job))>(work(job))] {
                show(std::move(*result));
            });
        });
    }

    Preview& preview;
    View& view;
    Messages& messages;
    TaskRunner runner;

private:
    std::optional<InputKind> takes_;
    Shows shows_;
    bool stale_ = true;
};

}  // namespace scatterscope::ui
