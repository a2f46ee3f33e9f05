#pragma once

#include <QToolButton>
#include <vector>

#include <QMap>
#include "engine/core/parameter.h"
#include "engine/core/settings.h"
#include "ui/controls/common_widgets.h"

namespace scatterscope::ui {

/// What to show in place of some labels and choices.
using Rewording = QMap<QString, QString>;

/// The control for one parameter. It accepts numbers that are out of range, so that the engine can say what
/// is wrong with them.
class ParameterEditor : public QWidget {
    Q_OBJECT

public:
    /// The parameter must outlive the editor, which is named after its key.
    static ParameterEditor* create(const Parameter& parameter);

    [[nodiscard]] virtual Value value() const = 0;

    /// Does not emit `edited`.
    virtual void set_value(const Value& value) = 0;

    /// For the parameters that have a number for each axis.
    virtual void set_axis_count(Index /*count*/) {}
    virtual void reword(const Rewording& /*words*/) {}

signals:
    void edited();
};

/// A control for each parameter of a list, made from its declaration, with room for a message under each.
class SettingsForm : public QWidget {
    Q_OBJECT

public:
    explicit SettingsForm(const std::vector<Parameter>& parameters, const QStringList& left_out = {});

    [[nodiscard]] const Settings& settings() const { return settings_; }
    void set_settings(const Settings& settings);
    /// For another kind of input. The hidden keys keep their values.
    void adapt(const QStringList& hidden, const Rewording& words);

    /// Under the control for `key`, or at the end if there is none. An empty message clears the last one.
    void show_error(const std::string& key, const QString& message);

signals:
    void edited();

private:
    struct Row {
        const Parameter* parameter;
        QLabel* label;
        ParameterEditor* editor;
        PlainLabel* error;
    };

    void read_editors();
    void refresh();

    Settings settings_;
    bool has_dims_;
    QStringList hidden_;
    std::vector<Row> rows_;
    QToolButton* more_ = named("more", new QToolButton);
    PlainLabel* general_error_ = named("error", new PlainLabel(PlainLabel::Tone::Alert));
};

}  // namespace scatterscope::ui
