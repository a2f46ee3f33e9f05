#pragma once

#include <QWidget>
#include <functional>

#include "engine/render/sheet.h"
#include "ui/viewer/colour_bar.h"
#include "ui/viewer/figure.h"

namespace scatterscope::ui {

/// Labelled tiles, which are drawn only when they come into view.
struct Sheet {
    QString title;
    std::vector<SheetSection> sections;
    std::vector<Legend> legends;
    double aspect = 1;  ///< A tile's height over its width.

    /// It need have no more detail than `width` pixels can show.
    std::function<QImage(Index id, int width)> picture;
};

/// Draws the parts of a sheet in a font and a palette.
class SheetPainter {
public:
    SheetPainter(QPainter& painter, const QFont& font, QPalette palette)
        : painter_(painter), font_(font), palette_(std::move(palette)) {}

    /// A tile with its caption.
    static QRect cell_of(const SheetLayout::Tile& tile);

    void heading(const SheetLayout::Heading& heading) const;
    void caption(const SheetLayout::Tile& tile, bool selected) const;

    /// A title and colour bars, on one line.
    void banner(const QString& title, const std::vector<Legend>& legends, const QRect& box) const;

private:
    QPainter& painter_;
    QFont font_;
    QPalette palette_;
};

// A sheet as a figure. Its parts are its kinds of section, and its banner.
constexpr auto sheet_banner_part = "Title and colour bar";
QStringList sheet_parts(const Sheet& sheet);
std::vector<FigurePage> sheet_pages(Sheet sheet, const QFont& font, const FigureFrame& frame);

}  // namespace scatterscope::ui
