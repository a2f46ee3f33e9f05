#pragma once

#include "ui/explorer/contrast_pane.h"
#include "ui/explorer/harmonic_picker.h"
#include "ui/viewer/heat_map.h"
#include "ui/viewer/slice_card.h"

namespace scatterscope::ui {

/// Slices through a volume and through one modulus, or whatever else its steps make, beside its coefficients.
class VolumeTab : public OutcomeView, public Tab {
public:
    VolumeTab(const Viewing& viewing, const ImageLibrary& library, ContrastPane& contrast, Camera& camera);

    [[nodiscard]] QString manual_page() const override { return "volumes.md#in-the-window"; }
    [[nodiscard]] Camera* own_camera() const override { return &cursor_->camera; }

private:
    void refresh(const MapSet& maps) override;
    /// It does not wait for the result, which may be slow or refused.
    void show_input();
    void show_made(SlicedVolume slices);
    void show_coefficients(const MapSet& maps);

    const ImageLibrary& library_;
    ContrastPane& contrast_;
    SliceCursor* cursor_;
    SliceCard* input_;
    SliceCard* made_;
    PlainLabel* hint_;
    HarmonicPicker* picker_ = new HarmonicPicker(view, HarmonicPicker::Powers | HarmonicPicker::SecondScales);
    std::array<HeatMap*, 2> orders_{new HeatMap("order_1"), new HeatMap("order_2")};
    std::optional<MapSet> shown_;  ///< That the lower slices are of.
    std::vector<Path> paths_;      ///< Of the grids.
    std::vector<double> coefficients_;
};

}  // namespace scatterscope::ui
