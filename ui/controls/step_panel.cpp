#include "ui/controls/step_panel.h"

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
    layout->addWidget(form_);
    full_resolution_->setObjectName("full_resolution");
    full_resolution_->setToolTip("Scatter every pixel, in tiles, starting with what is in view");
    note_->setObjectName("note");

    connect(this, &QGroupBox::clicked, this, &StepPanel::write_document);
    connect(full_resolution_, &QPushButton::clicked, this, &StepPanel::full_resolution_wanted);
    connect(form_, &SettingsForm::edited, this, &StepPanel::write_document);
    connect(&document, &Document::size_fitted, this, [this](const QString& note) {
        if (position_ == 0) {
            read_document();
            note_->show_text(note);
            full_resolution_->setVisible(!note.isEmpty());
        }
    });
}

void StepPanel::show_error(const Error& error) {
    const bool own = error.step == position_;
    form_->show_error(own ? error.key : "", own ? error.message : QString());
}

void StepPanel::read_document() {
    const Document::Entry& entry = document_.entries()[position_];
    note_->hide();
    full_resolution_->hide();
    setChecked(entry.enabled);
    form_->set_settings(entry.step.settings);
    show_form();
}

/// A step that is switched off folds away, which leaves room for those that are on.
void StepPanel::show_form() {
    form_->setVisible(isChecked());
    setMaximumHeight(isChecked() ? QWIDGETSIZE_MAX : fontMetrics().height() + 2);
}

void StepPanel::write_document() {
    show_form();
    document_.set_entry(position_,
                        {{document_.entries()[position_].step.definition, form_->settings()}, isChecked()});
}

}  // namespace scatterscope::ui
