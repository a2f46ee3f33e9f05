#pragma once

#include <QSlider>

#include "engine/analysis/test_images.h"
#include "ui/controls/common_widgets.h"
#include "ui/explorer/map_set.h"
#include "ui/explorer/outcome_view.h"

namespace scatterscope::ui {

/// One channel of a pinned result, A, beside the same of the current result, B, which may have been moved.
struct Comparison {
    /// It computes, so it belongs on a worker.
    Comparison(const MapSet& pinned, const MapSet& current, const Motion& motion, const Job& job);

    /// What was scattered, and the current map. Each is A, B and then B − A, which is empty if their sizes
    /// differ.
    std::array<Exhibit, 3> inputs;
    std::array<Exhibit, 3> maps;

    QString sides;    ///< What A and B are.
    QString verdict;  ///< How far the pixels and the coefficients are apart.
};

/// The current result against the pinned one or, without one, against itself before it was moved.
class CompareTab : public OutcomeView, public Tab {
public:
    CompareTab(const Viewing& viewing, Camera& camera);

    [[nodiscard]] Camera* own_camera() const override { return &camera_; }

    /// Shows one side at a time, and changes sides.
    void flip();

private:
    [[nodiscard]] QWidget* make_slider(QSlider& slider, const QString& name, int reach, const QString& unit);
    void refresh(const MapSet& maps) override;
    void show_comparison();

    Camera& camera_;
    QComboBox* mode_ =
        make_choice("mode", "How to show the two", {"Side by side", "Flip with F", "Difference"});
    QComboBox* map_ = make_choice("map", "The map to compare");
    QSlider* shift_ = new QSlider(Qt::Horizontal);
    QSlider* turn_ = new QSlider(Qt::Horizontal);
    PlainLabel* verdict_ = named("verdict", new PlainLabel);
    std::array<PictureCard*, 4> cards_;
    std::optional<Comparison> comparison_;
    bool shows_b_ = false;
};

}  // namespace scatterscope::ui
