#pragma once

#include <QButtonGroup>
#include <QLineEdit>

#include "engine/models/painting.h"
#include "ui/document/document.h"
#include "ui/document/painting.h"
#include "ui/explorer/outcome_view.h"
#include "ui/study/model_actions.h"
#include "ui/viewer/picture_card.h"

namespace scatterscope::ui {

/// The current image, classified by the strokes that are painted on it.
class PaintTab : public OutcomeView, public Tab {
public:
    PaintTab(const Viewing& viewing, const Document& document, Painting& painting, Camera& camera);
    void offer(const ModelActions& actions);

    [[nodiscard]] Camera* own_camera() const override { return &camera_; }
    [[nodiscard]] QString manual_page() const override { return "models.md#painting"; }

    [[nodiscard]] bool busy() const override { return OutcomeView::busy() || behind_; }

    /// Gives the model of the present strokes, on any thread. Throws `Refusal` if there is none yet.
    [[nodiscard]] std::function<Model(const Job&)> trainer() const;

private:
    /// What the canvas is of.
    struct Source {
        std::shared_ptr<const LoadedImage> image;
        Index page = 0;
        Request request;

        bool operator==(const Source&) const = default;
    };

    void refresh(const MapSet& maps) override;
    void show_classes();
    void choose_class(int label);
    void rename_class();
    void edit(const std::function<void(Painting::State&)>& change);
    [[nodiscard]] bool is_here(const Painting::Stroke& stroke) const;
    [[nodiscard]] Painting::Stroke painted(const Camera::Stroke& stroke) const;
    /// Those of this page, with the one that is being drawn.
    [[nodiscard]] Painting::State strokes_here() const;
    void classify();

    const Document& document_;
    Painting& painting_;
    Camera& camera_;
    QButtonGroup* classes_ = new QButtonGroup(this);
    QHBoxLayout* class_row_ = new QHBoxLayout;
    QPushButton* add_ = named("add_class", new QPushButton("Add a class"));
    QLineEdit* name_ = named("class_name", new QLineEdit, "The name of the chosen class");
    QCheckBox* overlay_ = make_switch("show_classes", "Map", "Lay each place's class over the image");
    QCheckBox* strokes_ = make_switch("show_strokes", "Strokes", "Show the strokes, here and in a figure");
    QHBoxLayout* bottom_ = new QHBoxLayout;
    PlainLabel* hint_ = named("paint_hint", new PlainLabel(PlainLabel::Tone::Quiet));
    PictureCard* card_ = new PictureCard("painted");
    int label_ = 0;
    Source source_;
    Scene scene_;
    std::shared_ptr<const Canvas> canvas_;
    bool behind_ = false;  ///< The strokes changed while the worker was busy.
};

}  // namespace scatterscope::ui
