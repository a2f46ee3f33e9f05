#pragma once

#include "engine/synthesis/synthesis_export.h"
#include "ui/document/outcome.h"
#include "ui/document/view.h"
#include "ui/plots/chart.h"
#include "ui/synthesis/animation.h"
#include "ui/viewer/picture_card.h"
#include "ui/viewer/sliced_volume.h"
#include "ui/viewer/strip.h"

namespace scatterscope::ui {

/// A synthesis at one iteration, drawn. Once it is handed over it never changes, and a paused synthesis goes
/// on from it. Only the worker may make one or draw it.
struct SynthesisFrame {
    /// Draws the original, which is the page that the view shows.
    SynthesisFrame(const std::shared_ptr<const Outcome>& outcome, const ViewSettings& view,
                   std::shared_ptr<Synthesizer> maker, const Job& job);

    /// Draws the rest. The spectra take longer than the pictures, so they may be left as they were.
    void draw(const Synthesis& latest, bool with_spectra, const Job& job);

    /// Whether the animation wants a frame of this iteration.
    [[nodiscard]] bool is_due(Index iteration) const;

    [[nodiscard]] InputKind kind() const { return kind_of(report.original); }
    [[nodiscard]] const Synthesis& synthesis() const { return report.syntheses.front(); }

    SynthesisReport report;
    Exhibit original;
    Exhibit result;
    Exhibit difference;
    std::vector<AnimationFrame> animation;
    Chart spectra;  ///< While noise is removed: of the data, the estimate, what was removed, and the noise.
    /// A signal has these instead: the waveform and the first order of the original, and then of the result.
    std::vector<Strip> strips;
    std::array<SlicedVolume, 2> slices;  ///< And a volume has these: the original and the result.
    bool lacks_gaps = false;             ///< It is to fill some, and has only the original to show.
    std::shared_ptr<Synthesizer> synthesizer;

private:
    [[nodiscard]] Exhibit exhibit_of(const QString& title, const Tensor& image) const;
    [[nodiscard]] Tensor shown_planes_of(const Tensor& image) const;
    void draw_difference(const Tensor& image, bool with_spectra, const Job& job);

    std::function<std::array<Strip, 2>(const Tensor&, const Job&)> strips_of_;
    Index channel_;
    QSizeF scene_size_;
    QImage holes_;
    ValueRange shown_;
    double difference_reach_ = 0;  ///< It is fixed, so that a difference fades or grows.
};

}  // namespace scatterscope::ui
