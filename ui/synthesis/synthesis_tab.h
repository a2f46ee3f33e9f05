#pragma once

#include "ui/explorer/outcome_view.h"
#include "ui/synthesis/live_synthesis.h"

class QMenu;
class QPushButton;
class QSpinBox;

namespace scatterscope::ui {

class ChartView;
class PlainLabel;

/// The current image as it emerges from noise. It runs only while it is visible.
class SynthesisTab : public OutcomeView, public Tab {
public:
    SynthesisTab(const Viewing& viewing, TaskRunner& synthesizing, Camera& camera);

    [[nodiscard]] Camera* own_camera() const override { return &camera_; }
    [[nodiscard]] bool busy() const override {
        return OutcomeView::busy() || (synthesizing_.busy() && !live_.started());
    }

    [[nodiscard]] const LiveSynthesis& live() const { return live_; }
    void set_export_menu(QMenu* menu);

private:
    void refresh(const MapSet& maps) override;
    void hideEvent(QHideEvent* event) override;

    void list_switches();
    void restart();
    void go_on();
    void show_frame();
    void show_state();

    TaskRunner& synthesizing_;
    Camera& camera_;
    LiveSynthesis live_;
    QPushButton* pause_;
    QSpinBox* seed_;
    QSpinBox* iterations_;
    QPushButton* export_;
    QWidget* switches_;
    std::array<PictureCard*, 3> cards_;
    ChartView* losses_;
    PlainLabel* state_;
    PlainLabel* refusal_;

    std::shared_ptr<const Outcome> outcome_;
    Index page_ = 0;
    Omission omission_;
    Index goal_ = 0;
    bool hidden_while_running_ = false;
    Stopwatch since_chart_;
};

}  // namespace scatterscope::ui
