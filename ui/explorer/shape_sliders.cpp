#include "ui/explorer/shape_sliders.h"

#include <QGridLayout>
#include <QPushButton>

#include "engine/steps/scatter/scatter_step.h"
#include "ui/controls/common_widgets.h"
#include "ui/document/text.h"

namespace scatterscope::ui {
namespace {

constexpr double steps_in_one = 100;

/// The sliders span the useful values. The panel on the left takes the rest.
struct Key {
    const char* name;
    double FilterBank::* member;
    double most;
};

constexpr std::array<Key, 3> shape_keys{
    {{"sigma", &FilterBank::sigma, 2.5}, {"xi", &FilterBank::xi, 1}, {"slant", &FilterBank::slant, 2.5}}};

const Parameter& parameter_of(const Key& key) {
    return *std::ranges::find(scatter_step().parameters, key.name, &Parameter::key);
}

}  // namespace

ShapeSliders::ShapeSliders(Document& document) : document_(document) {
    setObjectName("shape");
    auto* const grid = new QGridLayout(this);
    grid->setContentsMargins(4, 2, 4, 2);
    grid->setVerticalSpacing(4);
    for (const Key& key : shape_keys) {
        const Parameter& parameter = parameter_of(key);
        const int line = static_cast<int>(rows_.size());
        const Row row = rows_.emplace_back(Row{new QSlider(Qt::Horizontal), new QLabel});
        row.slider->setObjectName(key.name);
        row.slider->setAccessibleName(qt(parameter.label));
        row.slider->setToolTip(qt(parameter.help));
        row.slider->setRange(qRound(steps_in_one * parameter.minimum), qRound(steps_in_one * key.most));
        row.slider->setPageStep(5);
        row.number->setMinimumWidth(fontMetrics().horizontalAdvance("0.000"));
        grid->addWidget(new QLabel(qt(parameter.label)), line, 0);
        grid->addWidget(row.slider, line, 1);
        grid->addWidget(row.number, line, 2);
        connect(row.slider, &QSlider::sliderPressed, this, [this] { amends_ = false; });
        connect(row.slider, &QSlider::valueChanged, this, [this, row, name = key.name](int steps) {
            const bool dragged = row.slider->isSliderDown();
            document_.set_transform_key(name, steps / steps_in_one,
                                        std::exchange(amends_, dragged) && dragged);
        });
    }
    auto* const reset = named("reset", new QPushButton("Reset"), "Go back to Kymatio's wavelets");
    grid->addWidget(reset, 0, 3, static_cast<int>(shape_keys.size()), 1);
    connect(reset, &QPushButton::clicked, this, [this] {
        const Document::State before = document_.state();
        for (const Key& key : shape_keys) {
            document_.set_transform_key(key.name, parameter_of(key).default_value,
                                        document_.state() != before);
        }
    });
}

void ShapeSliders::show_bank(const FilterBank& bank) {
    for (std::size_t line = 0; line < shape_keys.size(); ++line) {
        const double value = bank.*shape_keys[line].member;
        const QSignalBlocker quiet(rows_[line].slider);
        rows_[line].slider->setValue(qRound(steps_in_one * value));
        rows_[line].number->setText(brief(value));
    }
}

}  // namespace scatterscope::ui
