#pragma once

#include <QGroupBox>
#include <QPushButton>

#include "ui/controls/common_widgets.h"
#include "ui/controls/settings_form.h"
#include "ui/document/document.h"
#include "ui/document/task_runner.h"
#include "ui/document/text.h"

namespace scatterscope::ui {

/// Edits one entry of the document. It is named after its step.
class StepPanel : public QGroupBox {
    Q_OBJECT

public:
    StepPanel(Document& document, Index position)
        : document_(document),
          position_(position),
          fits_scales_(Document::can_fit_scales(document.entries()[position].step)),
          form_(new SettingsForm(document.entries()[position].step.definition->parameters,
                                 QStringList(document.kind() == InputKind::Signal ? 1 : 0, "dims"))),
          automatic_(
              fits_scales_
                  ? make_switch("automatic", "Automatic J",
                                worded_for(document.kind(),
                                           "Fit J to each image, or to the data set. Typing J unticks this."))
                  : make_switch(
                        "automatic", "Automatic size",
                        "Give each image its own size, reduced if it is large. Typing M × N unticks this.")) {
        const StepDefinition& definition = *document.entries()[position].step.definition;
        setObjectName(qt(definition.name));
        setTitle(qt(definition.title));
        setToolTip(qt(definition.help));
        setCheckable(true);
        setLayout(column_of({note_, {full_resolution_, 0, Qt::AlignLeft}, automatic_, form_},
                            QMargins(8, 6, 8, 3)));

        connect(this, &QGroupBox::clicked, this, &StepPanel::write_document);
        connect(full_resolution_, &QPushButton::clicked, this, &StepPanel::full_resolution_wanted);
        connect(form_, &SettingsForm::edited, this, &StepPanel::write_document);
        connect(automatic_, &QCheckBox::clicked, &document,
                fits_scales_ ? &Document::set_automatic_scales : &Document::set_automatic_size);
        form_->adapt({},
                     {{"M × N", ForEachKind<const char*>{"Samples", "M × N", "D × H × W"}[document.kind()]}});
        if (position == 0 || fits_scales_) {
            connect(&document, &Document::image_changed, this, &StepPanel::read_document);
        }
    }

    /// Shows the error if it is about this step, and otherwise clears the last one.
    void show_error(const Error& error) {
        const bool own = error.step == position_;
        form_->show_error(own ? error.key : "", own ? error.message : QString());
    }

    void read_document() {
        const Document::Entry entry = document_.shown_entry(position_);
        setChecked(entry.enabled);
        form_->set_settings(entry.step.settings);
        show_form();
    }

signals:
    void full_resolution_wanted();

private:
    /// A step that is switched off folds away, which leaves room for those that are on.
    void show_form() {
        form_->setVisible(isChecked());
        automatic_->setVisible(isChecked() &&
                               (document_.kind() == InputKind::Image ? position_ == 0 : fits_scales_));
        automatic_->setChecked(fits_scales_ ? document_.chain().automatic_scales
                                            : document_.has_automatic_size());
        note_->show_text(position_ == 0 ? document_.size_note() : QString());
        full_resolution_->setHidden(note_->isHidden());
        setMaximumHeight(isChecked() ? QWIDGETSIZE_MAX : fontMetrics().height() + 2);
    }

    void write_document() {
        document_.set_entry(
            position_, {{document_.entries()[position_].step.definition, form_->settings()}, isChecked()});
        show_form();
    }

    Document& document_;
    Index position_;
    bool fits_scales_;
    SettingsForm* form_;
    QCheckBox* automatic_;
    PlainLabel* note_ = named("note", new PlainLabel(PlainLabel::Tone::Quiet));
    QPushButton* full_resolution_ = named("full_resolution", new QPushButton("Full resolution"),
                                          "Scatter every pixel, in tiles, starting with what is in view");
};

}  // namespace scatterscope::ui
