#pragma once

#include "ui/explorer/outcome_view.h"
#include "ui/viewer/strip_view.h"

namespace scatterscope::ui {

/// A recording's waveform, its first order, and the second order of one band, against the same time.
class SignalTab : public OutcomeView, public Tab {
public:
    SignalTab(const Viewing& viewing, const ImageLibrary& library, Camera& camera);

    [[nodiscard]] QString manual_page() const override { return "window.md#recordings"; }
    [[nodiscard]] Camera* own_camera() const override { return &camera_; }

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void refresh(const MapSet& maps) override;
    /// It does not wait for the result, which may be slow or refused.
    void show_waveform();
    /// Of the band under the pointer, or else of the chosen one.
    void show_second_order();
    void choose_band(Index row);

    const ImageLibrary& library_;
    Camera& camera_;
    StripView* waveform_;
    StripView* first_;
    StripView* second_;
    std::optional<MapSet> shown_;
    Index pointed_ = -1;
};

}  // namespace scatterscope::ui
