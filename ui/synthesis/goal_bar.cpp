#include "ui/synthesis/goal_bar.h"

#include <QRadioButton>

#include "ui/document/text.h"

namespace scatterscope::ui {

GoalBar::GoalBar()
    : sigma_(named("noise_sigma", new QLineEdit,
                   "The standard deviation of white Gaussian noise, in the image's units, or one for each "
                   "channel between commas")),
      for_gaps_(widget_of(row_of({}, QMargins()))),
      for_noise_(widget_of(row_of({new QLabel("Noise deviation"), sigma_, new QLabel("or")}, QMargins()))) {
    setObjectName("goal");
    sigma_->setAccessibleName("The noise's standard deviation");
    sigma_->setFixedWidth(6 * fontMetrics().height());
    files_->setWordWrap(false);
    files_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    QHBoxLayout* const row = row_of({}, QMargins());
    for (const auto& [name, text, help] :
         {std::tuple{"new_image", "Make an image", "Rebuild it from its maps, or make a new texture like it"},
          {"fill_gaps", "Fill gaps", "Give its holes a texture that matches the rest"},
          {"remove_noise", "Remove noise", "Recover its statistics from under its noise"}}) {
        auto* const button = named(name, new QRadioButton(text), help);
        kinds_->addButton(button, static_cast<int>(kinds_->buttons().size()));
        row->addWidget(button);
    }
    row->addSpacing(fontMetrics().height());
    row->addWidget(for_gaps_);
    row->addWidget(for_noise_);
    row->addWidget(files_, 1);
    setLayout(row);
    show_goal();

    connect(kinds_, &QButtonGroup::idClicked, this,
            [this](int id) { choose(static_cast<SynthesisGoal::Kind>(id)); });
    connect(sigma_, &QLineEdit::editingFinished, this, [this] {
        if (const QString typed = sigma_->text().trimmed(); typed != goal_.noise_sigma) {
            goal_ = {goal_.kind, typed};
            show_goal();
            emit changed();
        }
    });
}

void GoalBar::choose(SynthesisGoal::Kind kind) {
    goal_.kind = kind;
    show_goal();
    if (goal_.lacks_noise()) {
        sigma_->setFocus();
    }
    emit changed();
}

void GoalBar::use_noise_samples(const QStringList& files) {
    goal_ = {.noise_files = files};
    choose(SynthesisGoal::Kind::RemoveNoise);
}

void GoalBar::offer(QAction* load_mask, QAction* draw_mask, QAction* clear_mask, QAction* load_noise) {
    QPushButton* const draw = named("draw_gaps", button_for(draw_mask, "Draw gaps"), draw_mask->toolTip());
    draw->setCheckable(true);
    connect(draw_mask, &QAction::toggled, draw, &QPushButton::setChecked);
    for_gaps_->layout()->addWidget(draw);
    for_gaps_->layout()->addWidget(button_for(load_mask, "Load a mask…"));
    for_gaps_->layout()->addWidget(button_for(clear_mask, "Clear the mask"));
    connect(this, &GoalBar::changed, draw_mask, [draw_mask] { draw_mask->setChecked(false); });
    for_noise_->layout()->addWidget(button_for(load_noise, "Load samples…"));
}

void GoalBar::show_goal() {
    const bool of_noise = goal_.kind == SynthesisGoal::Kind::RemoveNoise;
    kinds_->button(static_cast<int>(goal_.kind))->setChecked(true);
    for_gaps_->setVisible(goal_.kind == SynthesisGoal::Kind::FillGaps);
    for_noise_->setVisible(of_noise);
    sigma_->setText(goal_.noise_sigma);
    files_->setText(of_noise ? file_names(goal_.noise_files).join(", ") : QString());
}

}  // namespace scatterscope::ui
