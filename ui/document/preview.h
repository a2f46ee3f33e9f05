#pragma once

#include <QObject>
#include <memory>
#include <vector>

#include "engine/profile/profile.h"
#include "ui/document/outcome.h"
#include "ui/document/task_runner.h"

namespace scatterscope::ui {

/// Computes a request on the worker, and then times it on the fast back ends. One worker does both,
/// so they never compete for the cores.
class Preview : public QObject {
    Q_OBJECT

public:
    Preview();

    /// The last result that was finished. A refusal or a stop leaves it.
    [[nodiscard]] const std::shared_ptr<const Outcome>& outcome() const { return outcome_; }
    [[nodiscard]] bool outdated() const { return outdated_; }

    /// What is in view is computed first. This is that excerpt while it is newer than the outcome, or else
    /// null.
    [[nodiscard]] const std::shared_ptr<const Outcome>& excerpt() const { return excerpt_; }
    [[nodiscard]] bool excerpt_is_current() const { return excerpt_is_current_; }

    /// The outcome's timings. `reference` has one only if it is the chosen back end.
    [[nodiscard]] const std::vector<Run>& runs() const { return runs_; }
    [[nodiscard]] bool timing() const { return timing_ && runner_.busy(); }
    [[nodiscard]] TaskRunner& runner() { return runner_; }

    void update(const Request& request, const std::shared_ptr<const LoadedImage>& image, const Focus& focus);

    /// Marks the outcome as outdated, and computes nothing.
    void hold();

    /// Timing waits while nobody would see it.
    void hold_timing(bool held);

signals:
    void outcome_changed();
    void excerpt_changed();
    void outdated_changed();
    void runs_changed();
    void refused(const scatterscope::ui::Error& error);

private:
    void show(std::shared_ptr<const Outcome> outcome);
    void show_excerpt(std::shared_ptr<const Outcome> excerpt);
    void time_backends();
    void set_outdated(bool outdated);

    std::shared_ptr<const Outcome> outcome_;
    std::shared_ptr<const Outcome> excerpt_;
    std::vector<Run> runs_;
    bool outdated_ = false;
    bool excerpt_is_current_ = false;
    bool timing_ = false;
    bool timing_held_ = false;
    bool timing_owed_ = false;
    Executor executor_;  ///< The worker's alone, so it is declared before the runner and outlives it.
    TaskRunner runner_;
};

}  // namespace scatterscope::ui
