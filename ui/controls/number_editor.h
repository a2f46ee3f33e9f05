#pragma once

#include <QDoubleSpinBox>
#include <QToolButton>
#include <vector>

#include "ui/controls/settings_form.h"

namespace scatterscope::ui {

/// A spin box for a narrow, scrolling panel. It takes whatever width is left, and gives up its arrows when
/// its number needs the room.
class NumberBox final : public QDoubleSpinBox {
public:
    NumberBox();

    /// Does not emit `valueChanged`.
    void set_quietly(double number);

    [[nodiscard]] QString textFromValue(double number) const override;
    [[nodiscard]] double valueFromText(const QString& text) const override;
    QValidator::State validate(QString& text, int& position) const override;
    /// With a single step of 0, each step is a factor of ten.
    void stepBy(int steps) override;

protected:
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    void fit_arrows();
};

/// One number, or one for each axis with a button that keeps them equal. Zero stands for unset where a
/// parameter has no default.
class NumberEditor final : public ParameterEditor {
public:
    explicit NumberEditor(const Parameter& parameter);

    [[nodiscard]] Value value() const override;
    void set_value(const Value& value) override;
    void set_axis_count(Index count) override;

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    /// Numbers that are too long to stand side by side get a line each.
    void fit_boxes();

    [[nodiscard]] NumberBox* make_box();
    void copy_to_all(double number);

    const Parameter& parameter_;
    std::vector<NumberBox*> boxes_;  ///< Depth, rows and columns; the last `axes_` are in use.
    QToolButton* link_ = nullptr;
    Index axes_ = 1;
};

}  // namespace scatterscope::ui
