#pragma once

#include "ui/explorer/outcome_view.h"
#include "ui/viewer/limit_histogram.h"

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;
class QSlider;

namespace scatterscope::ui {

/// The controls of one `Contrast` of the view.
class ContrastEditor : public QWidget {
public:
    /// `extra` stands beside the gamma, and may be null.
    ContrastEditor(View& view, Messages& messages, Contrast ViewSettings::* member, const QString& title,
                   QWidget* extra);

    void show_values(LimitHistogram::Values values);

private:
    [[nodiscard]] const Contrast& contrast() const { return view_.settings().*member_; }
    [[nodiscard]] ValueRange limits_in_fields() const;
    void edit(const std::function<void(Contrast&)>& change);
    void show_contrast();
    void read_limits();

    View& view_;
    Messages& messages_;
    Contrast ViewSettings::* member_;
    LimitHistogram* histogram_;
    QComboBox* limits_;
    std::array<QLineEdit*, 2> ends_;
    QComboBox* stretch_;
    QSlider* gamma_;
    QLabel* gamma_text_;
    ValueRange shown_;  ///< The limits in force.
};

/// The contrast of the input and of the maps, side by side.
class ContrastPane : public OutcomeView {
public:
    explicit ContrastPane(const Viewing& viewing);

private:
    void refresh(const MapSet& maps) override;

    QCheckBox* by_order_;
    ContrastEditor* input_;
    ContrastEditor* maps_;
};

}  // namespace scatterscope::ui
