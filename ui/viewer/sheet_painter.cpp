#include "ui/viewer/sheet_painter.h"

#include <QPainter>
#include <QRegularExpression>
#include <ranges>

#include "ui/controls/common_widgets.h"
#include "ui/viewer/picture_painting.h"

namespace scatterscope::ui {
namespace {

constexpr int banner_gap = 16;

}  // namespace

QRect SheetPainter::cell_of(const SheetLayout::Tile& tile) {
    return to_rect(tile.box).united(to_rect(tile.caption_box)).adjusted(1, -3, -1, 0);
}

void SheetPainter::heading(const SheetLayout::Heading& heading) const {
    const QRect box = to_rect(heading.box);
    painter_.setFont(font_);
    painter_.setPen(quiet_colour(palette_));
    if (heading.role == SheetLayout::Role::Angle) {
        painter_.drawText(box, Qt::AlignCenter, typeset(heading.text) + "°");
        return;
    }
    // A title is a name, and then a hint after a colon.
    const QFont bold = in_bold(font_);
    const QString name = typeset(heading.text).section(": ", 0, 0);
    const int indent = QFontMetrics(bold).horizontalAdvance(name) + banner_gap;
    if (const QString hint = typeset(heading.text).section(": ", 1);
        indent + painter_.fontMetrics().horizontalAdvance(hint) <= box.width()) {
        painter_.drawText(box.translated(indent, 0), Qt::AlignVCenter | Qt::TextDontClip, hint);
    }
    painter_.setFont(bold);
    painter_.setPen(palette_.color(QPalette::Text));
    painter_.drawText(box, Qt::AlignVCenter | Qt::TextDontClip, name);
}

void SheetPainter::caption(const SheetLayout::Tile& tile, bool selected) const {
    if (selected) {
        painter_.fillRect(cell_of(tile), palette_.highlight());
    }
    QFont small = font_;
    small.setPointSizeF(small.pointSizeF() * 0.9);
    painter_.setFont(small);
    painter_.setPen(palette_.color(selected ? QPalette::HighlightedText : QPalette::Text));
    // Where room is short, a pair of wavelets leaves its scales to the section's title.
    static const QRegularExpression scale(R"(j\d+ )");
    const QString whole = typeset(tile.caption);
    const QString shorter = whole.contains("→") ? QString(whole).remove(scale) : whole;
    for (const QString& text : {whole, shorter, QString(shorter).remove(' ')}) {
        if (painter_.fontMetrics().horizontalAdvance(text) <= tile.caption_box.width) {
            painter_.drawText(to_rect(tile.caption_box), Qt::AlignCenter, text);
            return;
        }
    }
}

void SheetPainter::banner(const QString& title, const std::vector<Legend>& legends, const QRect& box) const {
    painter_.setFont(font_);
    painter_.setPen(palette_.color(QPalette::Text));
    QRect left = box;
    for (const Legend& legend : std::views::reverse(legends)) {
        const int width = legend.width(painter_.fontMetrics());
        legend.paint(painter_, {left.right() - width, box.top(), width, box.height()});
        left.setRight(left.right() - width - banner_gap);
    }
    painter_.drawText(left, Qt::AlignVCenter,
                      painter_.fontMetrics().elidedText(title, Qt::ElideMiddle, left.width()));
}

}  // namespace scatterscope::ui
