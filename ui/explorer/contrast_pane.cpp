#include "ui/explorer/contrast_pane.h"

#include <cmath>

#include "ui/document/text.h"

namespace scatterscope::ui {
namespace {

using Limits = Contrast::Limits;

constexpr int gamma_steps = 40;  // For each factor of ten.

QLineEdit* limit_field(const QString& name) {
    auto* const field = named(name, new QLineEdit);
    field->setAccessibleName("The " + name + " limit");
    field->setToolTip(field->accessibleName());
    field->setMinimumWidth(field->fontMetrics().horizontalAdvance("-0.0001234") + 10);
    field->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    return field;
}

}  // namespace

ContrastEditor::ContrastEditor(View& view, Messages& messages, Contrast ViewSettings::* member,
                               const QString& title, QWidget* extra)
    : view_(view), messages_(messages), member_(member), ends_{limit_field("low"), limit_field("high")} {
    setObjectName(title.toLower() + "_contrast");
    set_title(title);
    gamma_->setAccessibleName("Gamma");
    gamma_->setToolTip("A gamma under 1 brightens");
    gamma_->setRange(-gamma_steps, gamma_steps);
    gamma_->setPageStep(4);
    gamma_text_->setMinimumWidth(fontMetrics().horizontalAdvance("Gamma 0.00"));
    QHBoxLayout* const heading = row_of({title_, nullptr, new QLabel("Stretch"), stretch_});
    QHBoxLayout* const last = row_of({gamma_text_, gamma_});
    if (extra != nullptr) {
        last->addWidget(extra);
    }
    setLayout(
        column_of({heading, {histogram_, 1}, row_of({ends_[0], limits_, ends_[1]}), last}, QMargins(), 3));

    connect(histogram_, &LimitHistogram::dragged, this, [this](const ValueRange& limits) {
        edit([&](Contrast& wanted) {
            wanted.limits = Limits::Fixed;
            wanted.fixed = limits;
        });
    });
    connect(limits_, &QComboBox::activated, this, [this](int index) {
        edit([&](Contrast& wanted) {
            wanted.limits = static_cast<Limits>(index);
            wanted.fixed = wanted.limits == Limits::Fixed && shown_.low < shown_.high ? shown_ : wanted.fixed;
        });
    });
    connect(stretch_, &QComboBox::activated, this, [this](int index) {
        edit([&](Contrast& wanted) { wanted.stretch = static_cast<Stretch>(index); });
    });
    connect(gamma_, &QSlider::valueChanged, this, [this](int step) {
        edit([&](Contrast& wanted) {
            wanted.gamma = std::round(100 * std::pow(10.0, static_cast<double>(step) / gamma_steps)) / 100;
        });
    });
    for (const QLineEdit* const end : ends_) {
        connect(end, &QLineEdit::editingFinished, this, &ContrastEditor::read_limits);
    }
    connect(&view, &View::changed, this, &ContrastEditor::show_contrast);
    show_contrast();
}

void ContrastEditor::show_values(LimitHistogram::Values values) {
    shown_ = values.scale.ends();
    histogram_->show_values(std::move(values));
    show_contrast();
}

void ContrastEditor::edit(const std::function<void(Contrast&)>& change) {
    Contrast wanted = contrast();
    change(wanted);
    view_.set(member_, wanted);
}

ValueRange ContrastEditor::limits_in_fields() const {
    const Contrast& now = contrast();
    return std::array{shown_, now.percentiles, now.fixed}.at(static_cast<std::size_t>(now.limits));
}

void ContrastEditor::show_contrast() {
    const Contrast& now = contrast();
    const QSignalBlocker quiet(gamma_);
    limits_->setCurrentIndex(static_cast<int>(now.limits));
    stretch_->setCurrentIndex(static_cast<int>(now.stretch));
    gamma_->setValue(qRound(gamma_steps * std::log10(now.gamma)));
    gamma_text_->setText("Gamma " + brief(now.gamma));
    const ValueRange range = limits_in_fields();
    for (QLineEdit* const end : ends_) {
        if (!end->isModified()) {
            end->setText(brief(end == ends_[0] ? range.low : range.high, 4) +
                         (now.limits == Limits::Percentiles ? "%" : ""));
            end->setCursorPosition(0);
        }
    }
}

void ContrastEditor::read_limits() {
    if (std::ranges::none_of(ends_, &QLineEdit::isModified)) {
        return;
    }
    const bool percent = contrast().limits == Limits::Percentiles;
    ValueRange range = limits_in_fields();
    bool usable = true;
    for (const QLineEdit* const end : ends_) {
        if (usable && end->isModified()) {
            (end == ends_[0] ? range.low : range.high) =
                (percent ? end->text().remove('%') : end->text()).toDouble(&usable);
        }
    }
    usable = usable && range.low < range.high && std::isfinite(range.high - range.low) &&
             (!percent || (range.low >= 0 && range.high <= 100));
    const char* const rule =
        percent ? "Percentiles are two numbers from 0 to 100, the lower first, as in 0.5 and 99.5."
                : "Limits are two numbers, the lower first, as in 0 and 0.05.";
    emit messages_.error(usable ? "" : rule);
    std::ranges::for_each(ends_, [](QLineEdit* end) { end->setModified(false); });
    show_contrast();  // What was refused gives way to the limits in force.
    if (usable) {
        edit([&](Contrast& wanted) {
            wanted.limits = percent ? Limits::Percentiles : Limits::Fixed;
            (percent ? wanted.percentiles : wanted.fixed) = range;
        });
    }
}

ContrastPane::ContrastPane(const Viewing& viewing)
    : OutcomeView(viewing, "contrast"),
      input_(new ContrastEditor(view, messages, &ViewSettings::input, "Input", nullptr)),
      maps_(new ContrastEditor(view, messages, &ViewSettings::maps, "Maps", by_order_)) {
    setLayout(row_of({{input_, 1}, {maps_, 1}}, QMargins(4, 4, 4, 2), 16));
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    connect(by_order_, &QCheckBox::clicked, this, [this](bool on) { view.set(&ViewSettings::by_order, on); });
}

void ContrastPane::show_volumes(const SlicedVolume& input, const SlicedVolume& made) {
    runner.stop();
    by_order_->hide();
    maps_->set_title("Result");
    for (const auto& [editor, slices] : {std::pair{input_, &input}, {maps_, &made}}) {
        editor->setVisible(slices->values != nullptr);
        if (slices->values) {
            editor->show_values({slices->distribution().sample(), slices->range, slices->scale});
        }
    }
}

void ContrastPane::refresh(const MapSet& maps) {
    if (maps.kind() == InputKind::Volume) {
        return;
    }
    by_order_->show();
    by_order_->setChecked(maps.view().by_order);
    by_order_->setEnabled(maps.view().maps.limits != Limits::Fixed);
    maps_->setVisible(!maps.is_covariance());
    maps_->set_title(maps.is_signal() ? "Order 1" : "Maps");
    input_->setVisible(!maps.is_signal());
    using Both = std::array<LimitHistogram::Values, 2>;
    const auto work = [maps](const Job& /*job*/) {
        const Distribution pixels =
            maps.is_signal() ? Distribution()
                             : Distribution::of_image(maps.outcome().image->values, maps.view().batch_index);
        // Fixed limits are shared with all maps, among which this one would be lost.
        ViewSettings unfixed = maps.view();
        unfixed.maps.limits = Limits::Auto;
        const Distribution own = maps.seen_as(unfixed).distribution(maps.current());
        return Both{{{pixels.sample(), pixels.range, maps.view().input.levels(pixels)},
                     {own.sample(), own.range, maps.scale(maps.current())}}};
    };
    in_background(work, [this](Both both) {
        input_->show_values(std::move(both[0]));
        maps_->show_values(std::move(both[1]));
    });
}

}  // namespace scatterscope::ui
