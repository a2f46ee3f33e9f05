#include "ui/controls/settings_form.h"

#include <QGridLayout>
#include <algorithm>

#include "ui/document/text.h"

namespace scatterscope::ui {
namespace {

QString tool_tip(const Parameter& parameter) {
    QString text = qt(parameter.help) + ".";
    if (!parameter.default_from.empty()) {
        text += QString(" Auto is the %1.").arg(qt(parameter.default_from));
    }
    if (parameter.applies.holds) {
        text += QString(" Applies only %1.").arg(qt(parameter.applies.wording));
    }
    return QString("<b>%1</b><br>%2").arg(qt(parameter.key), text.toHtmlEscaped());
}

}  // namespace

SettingsForm::SettingsForm(const std::vector<Parameter>& parameters, const QStringList& left_out)
    : settings_(parameters), has_dims_(std::ranges::count(parameters, "dims", &Parameter::key) > 0) {
    auto* const grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->setVerticalSpacing(3);
    grid->setColumnMinimumWidth(0, fontMetrics().horizontalAdvance("Interpolation "));
    grid->setColumnStretch(1, 1);
    const auto add_rows = [&](bool advanced) {
        for (const Parameter& parameter : parameters) {
            if (parameter.advanced != advanced || left_out.contains(qt(parameter.key))) {
                continue;
            }
            const Row& row = rows_.emplace_back(
                Row{&parameter, new PlainLabel(PlainLabel::Tone::Normal, qt(parameter.label)),
                    ParameterEditor::create(parameter), new PlainLabel(PlainLabel::Tone::Alert)});
            row.label->setToolTip(tool_tip(parameter));
            row.editor->setToolTip(tool_tip(parameter));
            row.error->setObjectName(row.editor->objectName() + "_error");
            const int line = grid->rowCount();
            grid->addWidget(row.label, line, 0);
            grid->addWidget(row.editor, line, 1);
            grid->addWidget(row.error, line + 1, 0, 1, 2);
            connect(row.editor, &ParameterEditor::edited, this, &SettingsForm::read_editors);
        }
    };
    add_rows(false);
    grid->addWidget(more_, grid->rowCount(), 0, 1, 2, Qt::AlignLeft);
    add_rows(true);
    grid->addWidget(general_error_, grid->rowCount(), 0, 1, 2);

    more_->setCheckable(true);
    more_->setAutoRaise(true);
    more_->setFixedHeight(fontMetrics().height() + 4);

    connect(more_, &QToolButton::toggled, this, &SettingsForm::refresh);
    show_error({}, {});
    set_settings(settings_);
}

void SettingsForm::set_settings(const Settings& settings) {
    settings_ = settings;
    for (const Row& row : rows_) {
        const Value& value = settings_.stored(row.parameter->key);
        row.editor->set_value(value);
        if (row.parameter->advanced && !is_default(*row.parameter, value)) {
            more_->setChecked(true);
        }
    }
    refresh();
}

void SettingsForm::adapt(const QStringList& hidden, const Rewording& words) {
    hidden_ = hidden;
    for (const Row& row : rows_) {
        row.label->setText(words.value(qt(row.parameter->label), qt(row.parameter->label)));
        row.editor->reword(words);
    }
    refresh();
}

void SettingsForm::show_error(const std::string& key, const QString& message) {
    bool placed = false;
    for (const Row& row : rows_) {
        const bool at_fault = row.parameter->key == key;
        row.error->show_text(at_fault ? message : QString());
        if (at_fault && row.parameter->advanced) {
            more_->setChecked(true);
        }
        placed = placed || at_fault;
    }
    general_error_->show_text(placed ? QString() : message);
}

void SettingsForm::read_editors() {
    // Twice, because the number of axes that the first pass finds changes what the others hold.
    for (int pass = 0; pass < 2; ++pass) {
        for (const Row& row : rows_) {
            settings_.set(row.parameter->key, row.editor->value());
        }
        refresh();
    }
    emit edited();
}

void SettingsForm::refresh() {
    const auto is_offered = [this](const Row& row) { return !hidden_.contains(qt(row.parameter->key)); };
    more_->setHidden(std::ranges::none_of(
        rows_, [&](const Row& row) { return row.parameter->advanced && is_offered(row); }));
    more_->setText(more_->isChecked() ? "▾ More" : "▸ More");
    for (const Row& row : rows_) {
        row.editor->set_axis_count(has_dims_ ? settings_.get<Index>("dims") : 2);
        for (QWidget* const widget : {static_cast<QWidget*>(row.label), static_cast<QWidget*>(row.editor)}) {
            widget->setEnabled(settings_.applies(row.parameter->key));
            widget->setHidden(!is_offered(row) || (row.parameter->advanced && !more_->isChecked()));
        }
    }
}

}  // namespace scatterscope::ui
