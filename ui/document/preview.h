#pragma once

#include <QObject>
#include <memory>
#include <vector>

#include "engine/profile/profile.h"
#include "ui/document/outcome.h"
#include "ui/document/task_runner.h"

namespace scatterscope::ui {

/// Schedules all that is computed for the current image: an excerpt, the whole result, and then its timings
/// on the fast back ends. One worker does them in turn, so they never compete for the cores.
class Preview : public QObject {
    Q_OBJECT

public:
    struct Order {
        Request request;
        std::shared_ptr<const LoadedImage> image;
        Focus focus;
    };

    Preview();

    /// The last result that was finished. A refusal or a stop leaves it.
    [[nodiscard]] const std::shared_ptr<const Outcome>& outcome() const { return outcome_; }
    [[nodiscard]] bool outdated() const { return stage_ < Stage::Computed; }

    /// What is in view is computed first. This is that excerpt while it is newer than the outcome, or else
    /// null.
    [[nodiscard]] const std::shared_ptr<const Outcome>& excerpt() const { return excerpt_; }
    [[nodiscard]] bool excerpt_is_current() const { return stage_ == Stage::Excerpted; }

    /// The outcome's timings. `reference` has one only if it is the chosen back end.
    [[nodiscard]] const std::vector<Run>& runs() const { return runs_; }
    [[nodiscard]] bool timing() const { return !outdated() && runner_.busy(); }
    [[nodiscard]] TaskRunner& runner() { return runner_; }

    /// The outcome of an image that others are compared with. Null if there is none.
    [[nodiscard]] const std::shared_ptr<const Outcome>& pinned() const { return pinned_; }
    void pin(std::shared_ptr<const Outcome> outcome);

    /// The settings have changed, so the outcome is outdated. With no order, nothing is computed.
    void order(std::optional<Order> wanted);
    /// Gives up what is left of the order.
    void stop();
    /// While something else is being timed. The order is then taken up where it was left.
    void set_paused(bool paused);
    /// Timing waits while nobody would see it.
    void set_timings_shown(bool shown);

signals:
    void outcome_changed();
    void excerpt_changed();
    void outdated_changed();
    void runs_changed();
    void pinned_changed();
    void refused(const scatterscope::ui::Error& error);

private:
    /// How far the current settings have come.
    enum class Stage : std::uint8_t { Outdated, Excerpted, Computed, Timed };

    /// Starts whatever is next, in place of what was running.
    void schedule();
    void reach(Stage stage);
    void compute(const Order& wanted);
    void time_backends();

    std::shared_ptr<const Outcome> outcome_;
    std::shared_ptr<const Outcome> excerpt_;
    std::shared_ptr<const Outcome> pinned_;
    std::vector<Run> runs_;
    std::optional<Order> order_;
    Stage stage_ = Stage::Timed;
    bool paused_ = false;
    bool timings_shown_ = true;
    Executor executor_;  ///< The worker's alone, so it is declared before the runner and outlives it.
    TaskRunner runner_;
};

}  // namespace scatterscope::ui
