#pragma once

#include <QDialog>

#include "ui/document/view.h"
#include "ui/viewer/printed_figure.h"

class QCheckBox;
class QComboBox;
class QDoubleSpinBox;
class QLabel;
class QSpinBox;

namespace scatterscope::ui {

class PlainLabel;

/// Sets a figure's size, text and parts beside a preview. Accepting it keeps the style in the preferences.
class FigureDialog : public QDialog {
public:
    /// The figure must outlive it.
    FigureDialog(QWidget& window, View& view, Figure& figure, std::function<FigureRecord()> record);

    /// "png", "svg", "pdf" or "csv".
    [[nodiscard]] QString suffix() const;
    [[nodiscard]] QStringList omitted() const;

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    [[nodiscard]] QLayout* make_form(const FigureStyle& style);
    [[nodiscard]] FigureStyle chosen_style() const;
    void show_preview();

    Figure& figure_;
    std::function<FigureRecord()> record_;
    QComboBox* format_;
    QComboBox* column_;
    QDoubleSpinBox* width_;
    QDoubleSpinBox* font_;
    QDoubleSpinBox* dpi_;
    QComboBox* colours_;
    QCheckBox* caption_;
    QList<QCheckBox*> parts_;
    QLabel* preview_;
    QSpinBox* page_;
    PlainLabel* facts_;
    QTimer* delay_;
};

}  // namespace scatterscope::ui
