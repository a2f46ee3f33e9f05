#include "ui/controls/step_panel.h"

#include <QCheckBox>
#include <QPushButton>
#include <QVBoxLayout>

#include "ui/controls/common_widgets.h"
#include "ui/controls/settings_form.h"
#include "ui/document/text.h"

namespace scatterscope::ui {

StepPanel::StepPanel(Document& document, Index position)
    : document_(document),
      position_(position),
      form_(new SettingsForm(document.entries()[position].step.definition->parameters)),
      automatic_(
          make_switch("automatic", "Automatic size",
                      "Give each image its own size, reduced if it is large. Typing M × N unticks this.")),
      note_(new PlainLabel(PlainLabel::Tone::Quiet)),
      full_resolution_(new QPushButton("Full resolution")) {
    const StepDefinition& definition = *document.entries()[position].step.definition;
    setObjectName(qt(definition.name));
    setTitle(qt(definition.title));
    setToolTip(qt(definition.help));
    setCheckable(true);
    auto* const layout = new QVBoxLayout(this);
    layout->setContentsMargins(8, 6, 8, 3);
    layout->addWidget(note_);
    layout->addWidget(full_resolution_, 0, Qt::AlignLeft);
    layout->addWidget(automatic_);
    layout->addWidget(form_);
    full_resolution_->setObjectName("full_resolution");
    full_resolution_->setToolTip("Scatter every pixel, in tiles, starting with what is in view");
    note_->setObjectName("note");

    connect(this, &QGroupBox::clicked, this, &StepPanel::write_document);
    connect(full_resolution_, &QPushButton::clicked, this, &StepPanel::full_resolution_wanted);
    connect(form_, &SettingsForm::edited, this, &StepPanel::write_document);
    connect(automatic_, &QCheckBox::clicked, &document, &Document::set_automatic_size);
    if (position == 0) {
        connect(&document, &Document::image_changed, this, &StepPanel::read_document);
    }
}

void StepPanel::show_error(const Error& error) {
    const bool own = error.step == position_;
    form_->show_error(own ? error.key : "", own ? error.message : QString());
}

void StepPanel::read_document() {
    const Document::Entry entry = document_.shown_entry(position_);
    setChecked(entry.enabled);
    form_->set_settings(entry.step.settings);
    show_form();
}

/// A step that is switched off folds away, which leaves room for those that are on.
void StepPanel::show_form() {
    form_->setVisible(isChecked());
    automatic_->setVisible(isChecked() && position_ == 0);
    automatic_->setChecked(document_.has_automatic_size());
    note_->show_text(position_ == 0 ? document_.size_note() : QString());
    full_resolution_->setHidden(note_->isHidden());
    setMaximumHeight(isChecked() ? QWIDGETSIZE_MAX : fontMetrics().height() + 2);
}

void StepPanel::write_document() {
    document_.set_entry(position_,
                        {{document_.entries()[position_].step.definition, form_->settings()}, isChecked()});
    show_form();
}

}  // namespace scatterscope::ui
