#include "ui/controls/number_editor.h"

#include <QHBoxLayout>
#include <algorithm>

#include "ui/document/text.h"

namespace scatterscope::ui {
namespace {

using Kind = Parameter::Kind;

bool is_optional(const Parameter& parameter) {
    return std::holds_alternative<std::monostate>(parameter.default_value);
}

Factors numbers_of(const Value& value) {
    if (const auto* const sizes = std::get_if<Sizes>(&value)) {
        return {sizes->begin(), sizes->end()};
    }
    if (const auto* const factors = std::get_if<Factors>(&value)) {
        return *factors;
    }
    if (const auto* const number = std::get_if<double>(&value)) {
        return {*number};
    }
    return {std::holds_alternative<Index>(value) ? static_cast<double>(std::get<Index>(value)) : 0};
}

}  // namespace

NumberEditor::NumberEditor(const Parameter& parameter) : parameter_(parameter) {
    auto* const layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(3);
    if (parameter.kind == Kind::Integer || parameter.kind == Kind::Real) {
        layout->addWidget(boxes_.emplace_back(make_box()));
        return;
    }
    for (const char* const axis : {"depth", "rows", "columns"}) {
        layout->addWidget(boxes_.emplace_back(make_box()), 1);
        boxes_.back()->setObjectName(axis);
        boxes_.back()->setAccessibleName(qt(parameter.label) + ", " + axis);
    }
    link_ = new QToolButton;
    link_->setText("▢");
    link_->setToolTip("Keep the axes equal");
    link_->setCheckable(true);
    layout->addWidget(link_);
    connect(link_, &QToolButton::clicked, this, [this](bool linked) {
        if (linked) {
            copy_to_all(boxes_.end()[-axes_]->value());
        }
        emit edited();
    });
    set_axis_count(2);
}

NumberBox* NumberEditor::make_box() {
    auto* const box = new NumberBox;
    const bool real = parameter_.kind == Kind::Real;
    const bool whole = parameter_.kind != Kind::AxisFactors && !real;
    const bool tiny = real && parameter_.minimum > 0 && parameter_.minimum < 1e-6;
    const int decimals = tiny ? 320 : 12;
    box->setDecimals(whole ? 0 : decimals);
    const double fraction = real ? 0.05 : 0.25;
    box->setSingleStep(whole ? 1 : fraction * (tiny ? 0 : 1));
    box->setRange(0, std::max(parameter_.maximum, 9999.0));
    if (is_optional(parameter_)) {
        box->setSpecialValueText(parameter_.default_from.empty() && !real && parameter_.key != "T" ? "off"
                                                                                                   : "auto");
    }
    connect(box, &QDoubleSpinBox::valueChanged, this, [this](double number) {
        if (link_ != nullptr && link_->isChecked()) {
            copy_to_all(number);
        }
        fit_boxes();
        emit edited();
    });
    return box;
}

Value NumberEditor::value() const {
    Factors numbers;
    const Index count = link_ != nullptr && link_->isChecked() ? 1 : axes_;
    std::transform(boxes_.end() - count, boxes_.end(), std::back_inserter(numbers),
                   std::mem_fn(&QDoubleSpinBox::value));
    if (is_optional(parameter_) && std::ranges::max(numbers) == 0) {
        return {};
    }
    if (parameter_.kind == Kind::Real) {
        return numbers.front();
    }
    if (parameter_.kind == Kind::Integer) {
        return static_cast<Index>(numbers.front());
    }
    return parameter_.kind == Kind::AxisSizes ? Value(Sizes(numbers.begin(), numbers.end())) : Value(numbers);
}

void NumberEditor::set_value(const Value& value) {
    const Factors numbers = numbers_of(value);
    copy_to_all(numbers.front());
    if (link_ != nullptr) {
        link_->setChecked(numbers.size() == 1);
    }
    for (Index back = 1; back <= std::min(std::ssize(numbers), std::ssize(boxes_)); ++back) {
        boxes_.end()[-back]->set_quietly(numbers.end()[-back]);
    }
    fit_boxes();
}

void NumberEditor::set_axis_count(Index count) {
    axes_ = std::clamp<Index>(count, 1, std::ssize(boxes_));
    for (Index back = 1; back <= std::ssize(boxes_); ++back) {
        boxes_.end()[-back]->setHidden(back > axes_);
    }
    if (link_ != nullptr) {
        link_->setHidden(axes_ == 1);
    }
}

void NumberEditor::resizeEvent(QResizeEvent* /*event*/) {
    fit_boxes();
}

void NumberEditor::fit_boxes() {
    constexpr int frame = 14;
    const int room =
        (width() - (link_ != nullptr ? link_->sizeHint().width() : 0)) / static_cast<int>(axes_) - frame;
    const bool crowded =
        link_ != nullptr && std::any_of(boxes_.end() - axes_, boxes_.end(), [&](const NumberBox* box) {
            return fontMetrics().horizontalAdvance(box->text()) > room;
        });
    qobject_cast<QBoxLayout*>(layout())->setDirection(crowded ? QBoxLayout::TopToBottom
                                                              : QBoxLayout::LeftToRight);
}

void NumberEditor::copy_to_all(double number) {
    for (NumberBox* const box : boxes_) {
        box->set_quietly(number);
    }
}

}  // namespace scatterscope::ui
