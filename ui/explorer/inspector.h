#pragma once

#include <QBoxLayout>

#include "ui/controls/common_widgets.h"
#include "ui/explorer/outcome_view.h"
#include "ui/plots/chart_view.h"
#include "ui/viewer/image_view.h"
#include "ui/viewer/picture_card.h"

namespace scatterscope::ui {

/// The current map over the input and beside it, zoomed together, with its filters and its histogram.
class Inspector : public OutcomeView {
    Q_OBJECT

public:
    Inspector(const Viewing& viewing, Camera& camera);

signals:
    void enlarge_clicked();

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    struct Pictures;

    static Pictures draw(const MapSet& maps, Exhibit input, const Job& job);
    void refresh(const MapSet& maps) override;
    void show_pictures(const MapSet& maps, Pictures pictures);
    void show_details();
    void note_visible();
    void read_out() const;

    Camera& camera_;
    PictureCard* input_ = new PictureCard("input");
    PictureCard* selection_ = new PictureCard("selection");
    ImageView* filters_ = new ImageView;
    QWidget* filter_caption_;
    ChartView* histogram_ = new ChartView("histogram");
    QCheckBox* overlay_ =
        make_switch("overlay", "Overlay", "Lay the map over the input, at its true position");
    QCheckBox* modulus_ =
        make_switch("modulus", "Modulus", "Show the modulus before it is averaged, at every pixel");
    QBoxLayout* cards_ = new QBoxLayout(QBoxLayout::TopToBottom);
    std::optional<MapSet> shown_;
    Tensor shown_modulus_;
};

}  // namespace scatterscope::ui
