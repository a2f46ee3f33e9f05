#pragma once

#include <QGroupBox>

#include "ui/document/document.h"
#include "ui/document/task_runner.h"

class QCheckBox;
class QPushButton;

namespace scatterscope::ui {

class PlainLabel;
class SettingsForm;

/// Edits one entry of the document. It is named after its step.
class StepPanel : public QGroupBox {
    Q_OBJECT

public:
    StepPanel(Document& document, Index position);

    /// Shows the error if it is about this step, and otherwise clears the last one.
    void show_error(const Error& error);

    void read_document();

signals:
    void full_resolution_wanted();

private:
    void show_form();
    void write_document();

    Document& document_;
    Index position_;
    SettingsForm* form_;
    QCheckBox* automatic_;
    PlainLabel* note_;
    QPushButton* full_resolution_;
};

}  // namespace scatterscope::ui
