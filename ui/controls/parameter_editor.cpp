
#include "engine/core/text.h"
#include "ui/controls/common_widgets.h"
#include "ui/controls/number_editor.h"
#include "ui/controls/settings_form.h"
#include "ui/document/text.h"

namespace scatterscope::ui {
namespace {

template <class Control>
class SingleControlEditor : public ParameterEditor {
public:
    SingleControlEditor() {
        setLayout(row_of({control_}, QMargins()));
        setFocusProxy(control_);
    }

protected:
    [[nodiscard]] Control& control() const { return *control_; }

private:
    Control* control_ = new Control;
};

class SwitchEditor final : public SingleControlEditor<QCheckBox> {
public:
    SwitchEditor() { connect(&control(), &QCheckBox::clicked, this, &ParameterEditor::edited); }

    [[nodiscard]] Value value() const override { return control().isChecked(); }
    void set_value(const Value& value) override { control().setChecked(std::get<bool>(value)); }
};

class ChoiceEditor final : public SingleControlEditor<QComboBox> {
public:
    explicit ChoiceEditor(const Parameter& parameter) {
        control().addItems(qt_list(parameter.choices));
        if (parameter.kind == Parameter::Kind::ChoiceOrInteger) {
            control().addItems({"256", "512", "1024", "2048"});
        }
        connect(&control(), &QComboBox::activated, this, &ParameterEditor::edited);
    }

    [[nodiscard]] Value value() const override {
        const std::string text = control().currentText().toStdString();
        const std::optional<Index> number = parse_number<Index>(text);
        return number ? Value(*number) : Value(text);
    }
    void set_value(const Value& value) override {
        const QString text = qt(format_value(value));
        if (control().findText(text) < 0) {
            control().addItem(text);  // A document may hold a rare order of axes, or any number.
        }
        control().setCurrentText(text);
    }
};

ParameterEditor* editor_for(const Parameter& parameter) {
    if (parameter.kind == Parameter::Kind::Switch) {
        return new SwitchEditor;
    }
    if (!parameter.choices.empty()) {
        return new ChoiceEditor(parameter);
    }
    return new NumberEditor(parameter);
}

}  // namespace

ParameterEditor* ParameterEditor::create(const Parameter& parameter) {
    ParameterEditor* const editor = editor_for(parameter);
    editor->setObjectName(qt(parameter.key));
    editor->setAccessibleName(qt(parameter.label));
    return editor;
}

}  // namespace scatterscope::ui
