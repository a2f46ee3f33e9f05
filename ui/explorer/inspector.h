#pragma once

#include "ui/explorer/outcome_view.h"

class QBoxLayout;
class QCheckBox;

namespace scatterscope::ui {

class ChartView;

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
    PictureCard* input_;
    PictureCard* selection_;
    ImageView* filters_;
    QWidget* filter_caption_;
    ChartView* histogram_;
    QCheckBox* overlay_;
    QCheckBox* modulus_;
    QBoxLayout* cards_;
    std::optional<MapSet> shown_;
    Tensor shown_modulus_;
};

}  // namespace scatterscope::ui
