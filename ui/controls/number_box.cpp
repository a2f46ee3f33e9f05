#include <QDoubleValidator>
#include <QLineEdit>
#include <QStyleOptionSpinBox>
#include <QWheelEvent>

#include "ui/controls/number_editor.h"

namespace scatterscope::ui {

NumberBox::NumberBox() {
    setLocale(QLocale::c());
    setKeyboardTracking(false);
    setFocusPolicy(Qt::StrongFocus);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    connect(this, &QDoubleSpinBox::valueChanged, this, &NumberBox::fit_arrows);
    connect(lineEdit(), &QLineEdit::textEdited, this, &NumberBox::fit_arrows);
}

void NumberBox::set_quietly(double number) {
    const QSignalBlocker quiet(this);
    setValue(number);
    fit_arrows();
}

QString NumberBox::textFromValue(double number) const {
    return QString::number(number, 'g', 13);
}

double NumberBox::valueFromText(const QString& text) const {
    return text.toDouble();
}

QValidator::State NumberBox::validate(QString& text, int& position) const {
    // Qt's own takes no exponent.
    QDoubleValidator scientific(minimum(), maximum(), -1);
    scientific.setLocale(locale());
    return decimals() > 0 && text.contains('e') ? scientific.validate(text, position)
                                                : QDoubleSpinBox::validate(text, position);
}

void NumberBox::stepBy(int steps) {
    singleStep() > 0 ? QDoubleSpinBox::stepBy(steps)
                     : setValue(textFromValue(value() * std::pow(10, steps)).toDouble());
}

void NumberBox::resizeEvent(QResizeEvent* event) {
    QDoubleSpinBox::resizeEvent(event);
    fit_arrows();
}

void NumberBox::wheelEvent(QWheelEvent* event) {
    // Scrolling the panel should not edit whatever passes under the pointer.
    if (hasFocus()) {
        QDoubleSpinBox::wheelEvent(event);
    } else {
        event->ignore();
    }
}

void NumberBox::fit_arrows() {
    constexpr int text_margins = 4;  // QLineEdit's own, which it does not publish.
    QStyleOptionSpinBox with_arrows;
    initStyleOption(&with_arrows);
    with_arrows.buttonSymbols = UpDownArrows;
    const QRect field =
        style()->subControlRect(QStyle::CC_SpinBox, &with_arrows, QStyle::SC_SpinBoxEditField, this);
    const bool fits = fontMetrics().horizontalAdvance(text()) + text_margins <= field.width();
    setButtonSymbols(fits ? UpDownArrows : NoButtons);
}

}  // namespace scatterscope::ui
