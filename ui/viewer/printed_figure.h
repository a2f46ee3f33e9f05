#pragma once

#include "engine/core/job.h"
#include "ui/document/preferences.h"
#include "ui/viewer/figure.h"

namespace scatterscope::ui {

/// How a figure was made.
struct FigureRecord {
    QString caption;
    QString metadata;  ///< With every key of every step.
};

/// A figure's pages at their size on paper, each between the title and the caption.
class PrintedFigure {
public:
    static constexpr double page_height_mm = 240;

    PrintedFigure(Figure& figure, const FigureStyle& style, const FigureEdits& edits, FigureRecord record);

    /// The layout does not depend on it, and stays.
    void set_dpi(double dpi);

    [[nodiscard]] qsizetype page_count() const { return std::ssize(pages_); }
    [[nodiscard]] QSizeF millimetres(qsizetype page) const;
    [[nodiscard]] QSize pixels(qsizetype page) const;

    /// Under the style's, if the figure had to be shrunk to fit.
    [[nodiscard]] double font_points() const;

    [[nodiscard]] QImage image(qsizetype page) const;

    /// For the suffix png, svg or pdf. A PDF is one file, and the others are one for each page.
    [[nodiscard]] std::vector<QByteArray> encode(const QString& suffix, const Job& job) const;

private:
    [[nodiscard]] int title_height(int width) const;
    [[nodiscard]] int caption_height(int width) const;

    /// With its title and caption, in the window's pixels.
    [[nodiscard]] QSize size(qsizetype page) const;

    /// Across `width` of the painter's units.
    void draw(QPainter& painter, qsizetype page, double width) const;

    [[nodiscard]] QByteArray png(qsizetype page) const;
    [[nodiscard]] QByteArray svg(qsizetype page) const;
    [[nodiscard]] QByteArray pdf(const Job& job) const;

    FigureStyle style_;
    FigureRecord record_;
    QString title_;
    QFont font_;
    double pixels_an_inch_;  ///< Of the window's pixels.
    FigureFrame frame_{};
    std::vector<FigurePage> pages_;
};

}  // namespace scatterscope::ui
