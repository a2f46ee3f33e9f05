#pragma once

#include "ui/synthesis/goal_bar.h"
#include "ui/synthesis/synthesis_frame.h"

namespace scatterscope::ui {

/// Runs a synthesis on a worker, and hands over pictures as fast as they can be painted.
class LiveSynthesis : public QObject {
    Q_OBJECT

public:
    explicit LiveSynthesis(TaskRunner& runner) : runner_(runner) {}

    /// The latest, or null.
    [[nodiscard]] const std::shared_ptr<const SynthesisFrame>& frame() const { return frame_; }

    /// Whether the frame is of the latest start, so that it can be continued.
    [[nodiscard]] bool started() const { return started_; }

    /// Of the page that the view shows.
    void start(const std::shared_ptr<const Outcome>& outcome, const ViewSettings& view,
               const SynthesisGoal& goal, const Omission& omission, std::uint32_t seed, Index iterations);

    /// Until it has had `iterations` in all.
    void resume(Index iterations);

    void clear();

signals:
    void frame_changed();

private:
    void improve(SynthesisFrame frame, Index iterations, const Job& job, const TaskRunner::Deliver& deliver);

    TaskRunner& runner_;
    std::shared_ptr<const SynthesisFrame> frame_;
    bool started_ = false;
};

}  // namespace scatterscope::ui
