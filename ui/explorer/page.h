#pragma once

#include <QWidget>

#include "ui/document/workbench.h"
#include "ui/explorer/map_set.h"

namespace scatterscope::ui {

/// A view of the latest outcome that does no work while it is hidden.
class Page : public QWidget {
    Q_OBJECT

public:
    /// Whether it waits for a whole outcome, or shows the excerpt that comes first.
    enum class Shows : std::uint8_t { Outcomes, ExcerptsToo };

    Page(Workbench& workbench, const QString& name, Shows shows = Shows::Outcomes);

    /// Whether it has yet to show the latest outcome and settings.
    [[nodiscard]] bool busy() const { return stale_ || runner.busy(); }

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

    /// Runs `work` on this page's own worker, and then `show` with its result, unless newer work has replaced
    /// it.
    template <class Work, class Show>
    void in_background(const Work& work, const Show& show) {
        runner.start([work, show](const Job& job, const TaskRunner::Deliver& deliver) {
            deliver([show, result = std::make_shared<decltype(work(job))>(work(job))] {
                show(std::move(*result));
            });
        });
    }

    Workbench& bench;
    TaskRunner runner;

private:
    Shows shows_;
    bool stale_ = true;
};

}  // namespace scatterscope::ui
