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
    /// Whether it waits for a whole outcome, or shows the excerpt that comes first.
    enum class Shows : std::uint8_t { Outcomes, ExcerptsToo };

    OutcomeView(const Viewing& viewing, const QString& name, Shows shows = Shows::Outcomes);

    /// Whether it has yet to show the latest outcome and settings.
    [[nodiscard]] virtual bool busy() const { return stale_ || runner.busy(); }

protected:
    virtual void refresh(const MapSet& maps) = 0;

    /// Whether a change of the view calls for a refresh.
    [[nodiscard]] virtual bool follows(const ViewSettings& /*before*/, const ViewSettings& /*now*/) const {
        return true;
    }

    /// Refreshes once control is back in the event loop, however many changes come before.
    void invalidate();

    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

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
    Shows shows_;
    bool stale_ = true;
};

}  // namespace scatterscope::ui
