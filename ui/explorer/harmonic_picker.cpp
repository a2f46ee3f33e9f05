#include "ui/explorer/harmonic_picker.h"

#include "ui/document/text.h"

namespace scatterscope::ui {

HarmonicPicker::HarmonicPicker(View& view, int extras) : view_(view), extras_(extras) {
    setLayout(row_of({scale_, second_, degree_, power_}, QMargins()));
    const auto bind = [this]<class T>(QComboBox* box, T HarmonicChoice::* member) {
        connect(box, &QComboBox::activated, this, [this, box, member] {
            HarmonicChoice choice = view_.settings().harmonic;
            choice.*member = box->currentData().value<T>();
            view_.set(&ViewSettings::harmonic, choice);
        });
    };
    bind(scale_, &HarmonicChoice::scale);
    bind(second_, &HarmonicChoice::second_scale);
    bind(degree_, &HarmonicChoice::degree);
    bind(power_, &HarmonicChoice::power);
    connect(&view, &View::changed, this, &HarmonicPicker::show_choice);
}

void HarmonicPicker::offer(std::vector<Path> paths) {
    paths_ = std::move(paths);
    setVisible(!paths_.empty());
    show_choice();
}

void HarmonicPicker::show_choice() {
    if (paths_.empty()) {
        return;
    }
    const HarmonicChoice chosen = HarmonicChoice::of(paths_[view_.settings().harmonic.among(paths_)]);
    const auto list = [](QComboBox* box, const QString& text, auto value, auto current) {
        if (box->findText(text) < 0) {
            box->addItem(text, QVariant::fromValue(value));
            box->setCurrentIndex(value == current ? box->count() - 1 : box->currentIndex());
        }
    };
    std::ranges::for_each(std::array{scale_, second_, degree_, power_}, &QComboBox::clear);
    for (const Path& path : paths_) {
        if (path.order() == 0) {
            continue;
        }
        const HarmonicChoice own = HarmonicChoice::of(path);
        list(scale_, QString("Scale j%1").arg(own.scale), own.scale, chosen.scale);
        list(degree_, QString("Degree ℓ%1").arg(own.degree), own.degree, chosen.degree);
        list(power_, "Power " + brief(own.power, 6), own.power, chosen.power);
        if (own.scale == chosen.scale) {
            list(second_, path.order() > 1 ? QString("then j%1").arg(own.second_scale) : "no second scale",
                 own.second_scale, chosen.second_scale);
        }
    }
    second_->setVisible((extras_ & SecondScales) != 0 && paths_.back().order() > 1);
    power_->setVisible((extras_ & Powers) != 0);
}

}  // namespace scatterscope::ui
