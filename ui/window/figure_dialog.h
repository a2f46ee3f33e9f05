#pragma once

#include <QDialog>
#include <QDoubleSpinBox>
#include <QPushButton>
#include <QSpinBox>
#include <QTimer>

#include "ui/controls/common_widgets.h"
#include "ui/document/view.h"
#include "ui/viewer/printed_figure.h"
#include "ui/window/figure_text_form.h"

namespace scatterscope::ui {

/// Sets a figure's size, parts and wording beside a preview. Accepting it keeps the style in the preferences.
class FigureDialog : public QDialog {
public:
    /// The figure must outlive it.
    FigureDialog(QWidget& window, View& view, Figure& figure, std::function<FigureRecord()> record);

    /// "png", "svg", "pdf" or "csv".
    [[nodiscard]] QString suffix() const;
    [[nodiscard]] FigureEdits edits() const;

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    [[nodiscard]] QLayout* make_form(const FigureStyle& style);
    [[nodiscard]] FigureStyle chosen_style() const;
    void show_preview();
    void copy_page();

    Figure& figure_;
    std::function<FigureRecord()> record_;
    QComboBox* format_ = make_choice("format", "The kind of file", {"PDF", "SVG", "PNG"});
    QComboBox* column_ = make_choice("column", "A journal's width");
    QDoubleSpinBox* width_;
    QDoubleSpinBox* font_;
    QDoubleSpinBox* dpi_;
    QComboBox* colours_ = make_choice("colours", "The figure's background", {"Light", "Dark"});
    QCheckBox* caption_ =
        make_switch("caption", "Caption with the steps", "The file's metadata has them either way");
    QList<QCheckBox*> parts_;
    FigureTextForm* texts_;
    QPushButton* copy_ = named("copy", new QPushButton("&Copy"), "Copy the page in the preview as an image");
    QLabel* preview_ = named("preview", new QLabel);
    QSpinBox* page_ = named("page", new QSpinBox);
    PlainLabel* facts_ = named("facts", new PlainLabel(PlainLabel::Tone::Quiet));
    QTimer* delay_ = new QTimer(this);
};

}  // namespace scatterscope::ui
