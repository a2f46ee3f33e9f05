#pragma once

#include <QSpinBox>

#include "ui/document/document.h"
#include "ui/explorer/harmonic_picker.h"
#include "ui/explorer/tab.h"
#include "ui/plots/chart_view.h"
#include "ui/viewer/slice_card.h"

namespace scatterscope::ui {

/// Slices through one solid harmonic in space and in frequency, and the gain of each scale of its degree. It
/// follows the settings, and does not wait for their result.
class VolumeFilterTab : public QWidget, public Tab {
public:
    VolumeFilterTab(View& view, const Document& document, Camera& camera);

    [[nodiscard]] QString manual_page() const override { return "volumes.md#in-the-window"; }
    [[nodiscard]] Camera* own_camera() const override { return &cursors_[0]->camera; }

protected:
    void showEvent(QShowEvent* /*event*/) override { refresh(); }

private:
    /// It does nothing while it is hidden.
    void refresh();

    View& view_;
    const Document& document_;
    std::array<SliceCursor*, 2> cursors_;
    std::array<SliceCard*, 2> cards_;  ///< In space, and in frequency.
    HarmonicPicker* picker_ = new HarmonicPicker(view_, HarmonicPicker::Nothing);
    QSpinBox* m_ = named("m", new QSpinBox, "Which of the degree's 2ℓ + 1 wavelets to show");
    ChartView* gains_ = new ChartView("gains");
};

}  // namespace scatterscope::ui
