#pragma once

#include <QLineEdit>
#include <QSlider>

#include "ui/controls/common_widgets.h"
#include "ui/explorer/outcome_view.h"
#include "ui/viewer/limit_histogram.h"
#include "ui/viewer/sliced_volume.h"

namespace scatterscope::ui {

/// The controls of one `Contrast` of the view.
class ContrastEditor : public QWidget {
public:
    /// `extra` stands beside the gamma, and may be null.
    ContrastEditor(View& view, Messages& messages, Contrast ViewSettings::* member, const QString& title,
                   QWidget* extra);

    void show_values(LimitHistogram::Values values);
    void set_title(const QString& title) { title_->setText(title); }

private:
    [[nodiscard]] const Contrast& contrast() const { return view_.settings().*member_; }
    [[nodiscard]] ValueRange limits_in_fields() const;
    void edit(const std::function<void(Contrast&)>& change);
    void show_contrast();
    void read_limits();

    View& view_;
    Messages& messages_;
    Contrast ViewSettings::* member_;
    PlainLabel* title_ = new PlainLabel(PlainLabel::Tone::Strong);
    LimitHistogram* histogram_ = new LimitHistogram;
    QComboBox* limits_ = make_choice("limits", "What sets the limits", {"Auto", "Percentiles", "Fixed"});
    std::array<QLineEdit*, 2> ends_;
    QComboBox* stretch_ =
        make_choice("stretch", "The curve between the limits. Auto is asinh for a faint image.",
                    {"Auto", "Linear", "Log", "Asinh"});
    QSlider* gamma_ = named("gamma", new QSlider(Qt::Horizontal));
    QLabel* gamma_text_ = new QLabel;
    ValueRange shown_;  ///< The limits in force.
};

/// The contrast of the input and of the maps, side by side.
class ContrastPane : public OutcomeView {
public:
    explicit ContrastPane(const Viewing& viewing);

    /// A modulus is no part of an outcome, so the tab that computes it says what is in view.
    void show_volumes(const SlicedVolume& input, const SlicedVolume& made);

private:
    void refresh(const MapSet& maps) override;

    QCheckBox* by_order_ =
        make_switch("by_order", "By order", "Give all the maps of an order the same limits");
    ContrastEditor* input_;
    ContrastEditor* maps_;
};

}  // namespace scatterscope::ui
