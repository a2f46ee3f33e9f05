#pragma once

#include <QMenu>
#include <QPushButton>
#include <QSpinBox>

#include "ui/controls/common_widgets.h"
#include "ui/document/document.h"
#include "ui/explorer/outcome_view.h"
#include "ui/plots/chart_view.h"
#include "ui/synthesis/live_synthesis.h"
#include "ui/viewer/picture_card.h"
#include "ui/viewer/slice_card.h"
#include "ui/viewer/strip_view.h"

namespace scatterscope::ui {

/// The current image as it emerges from noise, or loses its gaps or its own noise. It runs only while it is
/// visible.
class SynthesisTab : public OutcomeView, public Tab {
public:
    SynthesisTab(const Viewing& viewing, Document& document, TaskRunner& synthesizing, Camera& camera);

    [[nodiscard]] QString manual_page() const override {
        return repairs() ? "fields.md#in-the-window" : "synthesis.md#in-the-window";
    }
    [[nodiscard]] Camera* own_camera() const override { return &camera_; }
    [[nodiscard]] bool busy() const override {
        return OutcomeView::busy() || (synthesizing_.busy() && !live_.started());
    }

    [[nodiscard]] Controls controls() const override;
    [[nodiscard]] const LiveSynthesis& live() const { return live_; }
    [[nodiscard]] GoalBar& goal_bar() const { return *goal_bar_; }
    void set_export_menu(QMenu* menu);

    /// Whether the mask's brush is in hand. Returns whether its strokes can be drawn here.
    bool set_drawing(bool drawing);

private:
    void refresh(const MapSet& maps) override;
    void hideEvent(QHideEvent* event) override;

    [[nodiscard]] SynthesisGoal goal() const;
    [[nodiscard]] bool repairs() const { return goal().kind != SynthesisGoal::Kind::NewImage; }
    [[nodiscard]] QString state_in_words(const SynthesisFrame& frame) const;

    void follow_goal();
    void list_switches();
    void restart();
    void go_on();
    void show_data_alone();
    void show_frame();
    void show_state();

    Document& document_;
    TaskRunner& synthesizing_;
    Camera& camera_;
    LiveSynthesis live_;
    GoalBar* goal_bar_ = new GoalBar;
    QPushButton* pause_ = named("pause", new QPushButton("Continue"));
    QSpinBox* seed_;
    QSpinBox* iterations_;
    QPushButton* export_ = new QPushButton("Export");
    QWidget* switches_;
    std::array<PictureCard*, 3> cards_{new PictureCard("original"), new PictureCard("result"),
                                       new PictureCard("difference")};
    std::array<StripView*, 4> strips_;  ///< In the order of a frame's.
    std::array<SliceCard*, 2> slices_{};
    ForEachKind<QWidget*> displays_;
    QBoxLayout* with_losses_ = nullptr;
    ChartView* losses_ = new ChartView("losses");
    ChartView* spectra_ = new ChartView("spectra");
    PlainLabel* cautions_ = named("cautions", new PlainLabel(PlainLabel::Tone::Strong));
    PlainLabel* state_ = named("state", new PlainLabel);
    PlainLabel* refusal_ = named("refusal", new PlainLabel(PlainLabel::Tone::Alert));

    std::shared_ptr<const Outcome> outcome_;
    ViewSettings seen_as_;
    Omission omission_;
    Index last_iteration_ = 0;
    SynthesisGoal::Kind kind_ = SynthesisGoal::Kind::NewImage;  ///< That the controls are set for.
    bool drawing_ = false;
    bool hidden_while_running_ = false;
    Stopwatch since_chart_;
};

}  // namespace scatterscope::ui
