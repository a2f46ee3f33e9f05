#pragma once

#include <QSplitter>

#include "ui/document/prediction.h"
#include "ui/document/study.h"
#include "ui/explorer/outcome_view.h"
#include "ui/study/gallery.h"
#include "ui/study/model_actions.h"
#include "ui/viewer/picture_card.h"
#include "ui/viewer/slice_card.h"
#include "ui/viewer/strip_view.h"

namespace scatterscope::ui {

/// A model's answers for new images, and its map of the chosen one.
class PredictTab : public OutcomeView, public Tab {
public:
    PredictTab(const Viewing& viewing, const Prediction& prediction, const Study& study, Camera& camera);
    void offer(const ModelActions& actions);

    [[nodiscard]] Camera* own_camera() const override { return &camera_; }
    [[nodiscard]] QString manual_page() const override;

    /// Empty if none is shown.
    [[nodiscard]] std::filesystem::path shown_file() const;

private:
    void refresh_state() override;
    void show_answers();
    void show_image();

    const Prediction& prediction_;
    const Study& study_;
    Camera& camera_;
    SliceCard* slices_;
    PlainLabel* facts_ = named("model_facts", new PlainLabel);
    PlainLabel* concerns_ = named("model_concerns", new PlainLabel(PlainLabel::Tone::Alert));
    QWidget* save_ = new QWidget;
    QWidget* no_model_ = named("no_model", new QWidget);
    QWidget* no_inputs_ = named("no_inputs", new QWidget);
    QSplitter* found_ = new QSplitter;
    Gallery* gallery_ = new Gallery("answers", 2);
    QHBoxLayout* below_gallery_ = new QHBoxLayout;
    PictureCard* card_ = new PictureCard("answered");
    StripView* waveform_ = new StripView("answered_waveform", camera_, 12);
    QList<QObject*> worded_;  ///< Those whose fixed texts speak of images.
    QCheckBox* overlay_ =
        make_switch("show_map", "Show the map", "Lay the model's answer for each place over the image");
    QWidget* below_card_ = new QWidget;
    std::shared_ptr<const Model> model_;
    std::shared_ptr<const Predictions> answers_;
    std::vector<Index> order_;  ///< The row of each item in the gallery.
    Index chosen_ = 0;
};

}  // namespace scatterscope::ui
