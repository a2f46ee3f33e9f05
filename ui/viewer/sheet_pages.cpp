#include <QPainter>
#include <QRegularExpression>

#include "ui/viewer/picture_painting.h"
#include "ui/viewer/sheet_painter.h"

namespace scatterscope::ui {
namespace {

constexpr int print_gap = 6;

/// As in "Order 2".
QString figure_part_of(const SheetSection& section) {
    static const QRegularExpression rest("[,:].*");
    return typeset(section.title).remove(rest);
}

void paint_tiles(QPainter& painter, const SheetPainter& parts, const Sheet& sheet, const SheetLayout& layout,
                 double pixel_ratio) {
    for (const SheetLayout::Heading& heading : layout.headings) {
        parts.heading(heading);
    }
    for (const SheetLayout::Tile& tile : layout.tiles) {
        parts.caption(tile, false);
        const QImage picture =
            sheet.picture(tile.id, qRound(static_cast<double>(tile.box.width) * pixel_ratio));
        paint_picture(painter, fitted_in(tile.box, picture), picture, pixel_ratio, true);
    }
}

}  // namespace

QStringList sheet_parts(const Sheet& sheet) {
    QStringList parts{sheet_banner_part};
    std::ranges::transform(sheet.sections, std::back_inserter(parts), figure_part_of);
    parts.removeDuplicates();
    return parts;
}

std::vector<FigurePage> sheet_pages(Sheet sheet, const QFont& font, const FigureFrame& frame) {
    std::erase_if(sheet.sections, [&](const SheetSection& section) {
        return frame.edits.omitted.contains(figure_part_of(section));
    });
    const QFontMetrics metrics(font);
    const int line = metrics.height();
    const auto columns = static_cast<int>(most_columns(sheet.sections));
    // A tile has room for its angle, and a lone one does not fill the page.
    const int tile = std::clamp((frame.width - print_gap) / columns - print_gap,
                                metrics.horizontalAdvance("157.5°") - print_gap / 2, 16 * line);
    const int width = std::max(frame.width, print_gap + columns * (tile + print_gap));
    int banner_width = metrics.horizontalAdvance(sheet.title + ", page 00 of 00");
    for (const Legend& legend : sheet.legends) {
        banner_width += legend.width(metrics) + 3 * print_gap;
    }
    const int banner_lines =
        banner_width > width - 2 * print_gap ? 1 + static_cast<int>(sheet.legends.size()) : 1;
    const int top = frame.edits.omitted.contains(sheet_banner_part) ? 0 : print_gap + banner_lines * line;
    std::vector<SheetLayout> layouts =
        paginate(sheet.sections, {tile, qRound(tile * std::clamp(sheet.aspect, 0.25, 1.25)), line, print_gap},
                 frame.page_height * width / frame.width - top);
    const auto shared = std::make_shared<const Sheet>(std::move(sheet));
    std::vector<FigurePage> pages;
    for (SheetLayout& layout : layouts) {
        const QString title =
            shared->title +
            (layouts.size() > 1 ? QString(" (%1 of %2)").arg(pages.size() + 1).arg(layouts.size()) : "");
        const QSize size(width, top + static_cast<int>(layout.height));
        pages.push_back(
            {size, [=, layout = std::move(layout)](QPainter& painter, const FigureFrame& drawn_in) {
                 const SheetPainter parts(painter, font, drawn_in.palette);
                 for (int row = 0; top > 0 && row < banner_lines; ++row) {
                     const QRect box(print_gap, print_gap + row * line, width - 2 * print_gap, line);
                     row == 0 ? parts.banner(title,
                                             banner_lines > 1 ? std::vector<Legend>() : shared->legends, box)
                              : parts.banner({}, {shared->legends[row - 1]}, box);
                 }
                 painter.translate(0, top);
                 paint_tiles(painter, parts, *shared, layout, drawn_in.pixel_ratio);
             }});
    }
    return pages;
}

}  // namespace scatterscope::ui
