#pragma once

#include "engine/synthesis/synthesis_export.h"
#include "ui/document/outcome.h"
#include "ui/document/view.h"
#include "ui/synthesis/animation.h"
#include "ui/viewer/picture_card.h"
#include "ui/viewer/strip.h"

namespace scatterscope::ui {

/// A synthesis at one iteration, drawn. It never changes, and a paused synthesis goes on from it.
struct SynthesisFrame {
    [[nodiscard]] const Synthesis& synthesis() const { return report.syntheses.front(); }

    SynthesisReport report;
    Exhibit original;
    Exhibit result;
    Exhibit difference;
    std::vector<AnimationFrame> animation;
    /// A signal has these instead: the waveform and the first order of the original, and then of the result.
    std::vector<Strip> strips;
    std::function<std::array<Strip, 2>(const Tensor&, const Job&)> strips_of;  ///< Only for the worker.
    std::shared_ptr<Synthesizer> synthesizer;  ///< Only the worker may use it.
};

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
               const Omission& omission, std::uint32_t seed, Index iterations);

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
