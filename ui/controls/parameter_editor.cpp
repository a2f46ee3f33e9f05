
#include <QLineEdit>
#include <QRegularExpression>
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
    /// A text field that has the focus would say that its edit is finished, to a form that is half gone.
    ~SingleControlEditor() override { control_->blockSignals(true); }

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
        for (int index = 0; index < control().count(); ++index) {
            control().setItemData(index, control().itemText(index));
        }
        connect(&control(), &QComboBox::activated, this, &ParameterEditor::edited);
    }

    [[nodiscard]] Value value() const override {
        const std::string text = control().currentData().toString().toStdString();
        const std::optional<Index> number = parse_number<Index>(text);
        return number ? Value(*number) : Value(text);
    }
    void set_value(const Value& value) override {
        const QString text = qt(format_value(value));
        if (control().findData(text) < 0) {
            control().addItem(text, text);  // A document may hold a rare order of axes, or any number.
        }
        control().setCurrentIndex(control().findData(text));
    }

    void reword(const Rewording& words) override {
        for (int index = 0; index < control().count(); ++index) {
            const QString own = control().itemData(index).toString();
            control().setItemText(index, words.value(own, own));
        }
    }
};

class TextEditor final : public SingleControlEditor<QLineEdit> {
public:
    TextEditor() {
        control().setPlaceholderText("auto");
        control().setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        connect(&control(), &QLineEdit::editingFinished, this, &ParameterEditor::edited);
    }

    [[nodiscard]] Value value() const override { return control().text().trimmed().toStdString(); }
    void set_value(const Value& value) override { control().setText(qt(format_value(value))); }
};

/// Text that is no list of numbers gives way to the last list.
class ListEditor final : public SingleControlEditor<QLineEdit> {
public:
    ListEditor() {
        control().setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        connect(&control(), &QLineEdit::editingFinished, this, &ListEditor::read_text);
    }

    [[nodiscard]] Value value() const override { return numbers_; }
    void set_value(const Value& value) override {
        numbers_ = std::get<Factors>(value);
        control().setText(qt(format_value(value)).replace('x', ", "));
    }

private:
    void read_text() {
        static const QRegularExpression separator(R"([\s,;x×]+)");
        Factors typed;
        for (const QString& word : control().text().split(separator, Qt::SkipEmptyParts)) {
            typed.push_back(parse_number<double>(word.toStdString()).value_or(NAN));
        }
        const bool usable =
            !typed.empty() && std::ranges::all_of(typed, [](double each) { return std::isfinite(each); });
        set_value(usable ? typed : numbers_);
        emit edited();
    }

    Factors numbers_;
};

ParameterEditor* editor_for(const Parameter& parameter) {
    if (parameter.kind == Parameter::Kind::Numbers) {
        return new ListEditor;
    }
    if (parameter.kind == Parameter::Kind::Switch) {
        return new SwitchEditor;
    }
    if (!parameter.choices.empty()) {
        return new ChoiceEditor(parameter);
    }
    if (parameter.kind == Parameter::Kind::Text) {
        return new TextEditor;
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
