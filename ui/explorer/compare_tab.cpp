#include "ui/explorer/compare_tab.h"

#include <QPushButton>

#include "ui/document/text.h"

namespace scatterscope::ui {
namespace {

enum Mode : std::uint8_t { SideBySide, Flip, Difference };

}  // namespace

CompareTab::CompareTab(const Viewing& viewing, Camera& camera)
    : OutcomeView(viewing, "Compare", InputKind::Image),
      Tab(TabId::Compare, "&Compare", Subject::PinnedAndResult, Pages | Channels | Steps | Colours),
      camera_(camera),
      cards_{new PictureCard("first"), new PictureCard("second"), new PictureCard("third"),
             new PictureCard("fourth")} {
    auto* const pin = new QPushButton("Pin as A");
    auto* const unpin = new QPushButton("Unpin");
    unpin->setEnabled(false);
    auto* const reset = new QPushButton("Reset");
    reset->setToolTip("Put both sliders back to zero");
    auto* const figure = new FigureWidget;
    auto* const grid = new QGridLayout(figure);
    grid->setContentsMargins(4, 4, 4, 4);
    for (int index = 0; index < std::ssize(cards_); ++index) {
        grid->addWidget(cards_[index], index / 2, index % 2);
    }
    grid->addWidget(verdict_, 2, 0, 1, 2);
    figure->add_part("First row", {cards_[0], cards_[1]});
    figure->add_part("Second row", {cards_[2], cards_[3]});
    figure->add_part("Distances", {verdict_});
    setLayout(column_of({row_of({pin, unpin, mode_, map_, make_slider(*shift_, "Shift", 32, " px"),
                                 make_slider(*turn_, "Turn", 45, "°"), reset}),
                         {figure, 1}},
                        QMargins(4, 0, 4, 0)));

    connect(pin, &QPushButton::clicked, this, [this] { preview.pin(preview.outcome()); });
    connect(unpin, &QPushButton::clicked, this, [this] { preview.pin(nullptr); });
    connect(reset, &QPushButton::clicked, this, [this] {
        shift_->setValue(0);
        turn_->setValue(0);
    });
    connect(&preview, &Preview::pinned_changed, this, [this, unpin, reset] {
        reset->click();
        unpin->setEnabled(preview.pinned() != nullptr);
        invalidate();
    });
    connect(mode_, &QComboBox::activated, this, &CompareTab::show_comparison);
    connect(map_, &QComboBox::activated, this,
            [this] { view.set(&ViewSettings::map, map_->currentText().toStdString()); });
}

void CompareTab::flip() {
    shows_b_ = !shows_b_;
    mode_->setCurrentIndex(Flip);
    show_comparison();
}

QWidget* CompareTab::make_slider(QSlider& slider, const QString& name, int reach, const QString& unit) {
    auto* const label = new QLabel;
    const auto show_value = [=](int value) {
        label->setText(QString("%1 %2%3").arg(name).arg(value).arg(unit));
    };
    show_value(-reach);
    label->setFixedWidth(label->sizeHint().width());
    label->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    show_value(0);
    slider.setObjectName(name.toLower());
    slider.setAccessibleName(name);
    slider.setToolTip(name + " B just before it is scattered");
    slider.setRange(-reach, reach);
    slider.setPageStep(4);
    connect(&slider, &QSlider::valueChanged, this, [this, show_value](int value) {
        show_value(value);
        invalidate();
    });
    return widget_of(row_of({label, &slider}));
}

void CompareTab::refresh(const MapSet& maps) {
    QStringList names;
    for (Index map = 0; map < maps.count(); ++map) {
        names += qt(maps.name(map));
    }
    replace_items(*map_, names);
    map_->setCurrentIndex(static_cast<int>(maps.current()));
    ViewSettings settings = maps.view();
    settings.map = maps.name(maps.current());
    const MapSet pinned = preview.pinned() ? MapSet(preview.pinned(), settings) : maps;
    const Motion motion{static_cast<double>(shift_->value()), static_cast<double>(turn_->value())};
    in_background([=](const Job& job) { return Comparison(pinned, maps, motion, job); },
                  [this](Comparison comparison) {
                      comparison_ = std::move(comparison);
                      show_comparison();
                  });
}

void CompareTab::show_comparison() {
    if (!comparison_) {
        return;
    }
    const Comparison& shown = *comparison_;
    const std::size_t side = mode_->currentIndex() == Difference ? 2 : static_cast<std::size_t>(shows_b_);
    const std::vector<Exhibit> exhibits =
        mode_->currentIndex() == SideBySide
            ? std::vector{shown.inputs[0], shown.inputs[1], shown.maps[0], shown.maps[1]}
            : std::vector{shown.inputs[side], shown.maps[side]};
    for (std::size_t index = 0; index < cards_.size(); ++index) {
        cards_[index]->setVisible(index < exhibits.size());
        cards_[index]->show_exhibit(index < exhibits.size() ? exhibits[index] : Exhibit{}, &camera_);
    }
    const bool idle = !preview.pinned() && shift_->value() == 0 && turn_->value() == 0;
    const auto verdict =
        mode_->currentIndex() == Difference ? shown.sides + " " + shown.verdict : shown.verdict;
    verdict_->setText(idle ? "Pin this result as A, and then change the image, a setting or the back end. Or "
                             "move B with the sliders."
                           : verdict);
}

}  // namespace scatterscope::ui
