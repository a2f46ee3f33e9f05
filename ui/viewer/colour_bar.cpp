#include "ui/viewer/colour_bar.h"

#include <QPainter>
#include <numbers>

#include "ui/document/text.h"
#include "ui/viewer/picture_painting.h"

namespace scatterscope::ui {
namespace {

constexpr int gap = 6;

}  // namespace

Legend Legend::of_values(const QString& low, const QString& high, ColourMap map) {
    return {[map](double fraction) { return colour_at(map, fraction); }, low, high};
}

Legend Legend::of_scale(const ColourScale& scale) {
    return of_values((scale.log && scale.range.high > 0 ? "log: " : "") + brief(scale.ends().low),
                     brief(scale.ends().high), scale.map);
}

Legend Legend::of_phase() {
    return {[](double fraction) {
                return complex_colour(std::polar(1.0, std::numbers::pi * (2 * fraction - 1)));
            },
            "phase −π", "π"};
}

int Legend::width(const QFontMetrics& metrics) const {
    return metrics.horizontalAdvance(low + high) + 2 * gap + 110;
}

void Legend::paint(QPainter& painter, const QRect& box) const {
    if (!colour) {
        return;
    }
    Picture gradient(1, 256);
    for (Index column = 0; column < gradient.columns; ++column) {
        gradient.at(0, column) = colour(static_cast<double>(column) / 255);
    }
    painter.drawText(box, Qt::AlignLeft | Qt::AlignVCenter | Qt::TextDontClip, low);
    painter.drawText(box, Qt::AlignRight | Qt::AlignVCenter | Qt::TextDontClip, high);
    const QMargins labels(painter.fontMetrics().horizontalAdvance(low) + gap, 3,
                          painter.fontMetrics().horizontalAdvance(high) + gap, 3);
    painter.drawImage(box - labels, to_image(gradient));
}

ColourBar::ColourBar() {
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
}

void ColourBar::set_legend(Legend legend) {
    legend_ = std::move(legend);
    updateGeometry();
    update();
}

void ColourBar::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    legend_.paint(painter, rect());
}

}  // namespace scatterscope::ui
