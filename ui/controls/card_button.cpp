#include "ui/controls/card_button.h"

#include <QPainter>

#include "ui/controls/common_widgets.h"
#include "ui/controls/theme.h"

namespace scatterscope::ui {

CardButton::CardButton(const QString& icon, const QString& title, const QString& line)
    : QPushButton(icon_named(icon), title) {
    setObjectName(title);
    setAccessibleDescription(line);
    setAutoDefault(true);  // So that Return presses it.
    setAttribute(Qt::WA_Hover);
    setSizePolicy(QSizePolicy::Minimum, QSizePolicy::Minimum);  // A row is as tall as its tallest.
    setCursor(Qt::PointingHandCursor);
}

QSize CardButton::sizeHint() const {
    const int line = fontMetrics().height();
    const QRect words =
        fontMetrics().boundingRect({0, 0, 12 * line, 0}, Qt::TextWordWrap, accessibleDescription());
    return {14 * line, 13 * line / 2 + std::max(words.height(), 2 * line)};
}

void CardButton::paintEvent(QPaintEvent* /*event*/) {
    const double line = fontMetrics().height();
    const QColor accent =
        theme_palette(palette().color(QPalette::Base).lightness() < 128).color(QPalette::Link);
    QColor edge = palette().color(QPalette::Text);
    edge.setAlphaF(0.14F);
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(underMouse() || hasFocus() ? QPen(accent, 2) : QPen(edge));
    painter.setBrush(isDown() ? palette().alternateBase() : palette().base());
    painter.drawRoundedRect(QRectF(rect()).adjusted(1.5, 1.5, -1.5, -1.5), 0.7 * line, 0.7 * line);

    const int side = qRound(2.6 * line);
    QPixmap symbol = icon().pixmap(QSize(side, side), devicePixelRatio());
    QPainter tint(&symbol);
    tint.setCompositionMode(QPainter::CompositionMode_SourceIn);
    tint.fillRect(symbol.rect(), accent);
    tint.end();
    painter.drawPixmap(QRect((width() - side) / 2, qRound(1.1 * line), side, side), symbol);

    painter.setPen(quiet_colour(palette()));
    painter.drawText(QRectF(line, 5.8 * line, width() - 2 * line, height()),
                     Qt::AlignHCenter | Qt::TextWordWrap, accessibleDescription());
    QFont large = in_bold(font());
    large.setPointSizeF(QFontInfo(large).pointSizeF() * 1.3);
    painter.setFont(large);
    painter.setPen(palette().color(QPalette::Text));
    painter.drawText(QRectF(0, 3.9 * line, width(), 2 * line), Qt::AlignCenter, text());
}

}  // namespace scatterscope::ui
