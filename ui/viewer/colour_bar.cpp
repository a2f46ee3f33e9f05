#include "ui/viewer/colour_bar.h"

#include <QPainter>
#include <cmath>
#include <numbers>

#include "ui/controls/images.h"
#include "ui/document/text.h"

namespace scatterscope::ui {
namespace {

constexpr int label_gap = 6;

}  // namespace

Legend Legend::of_values(const QString& low, const QString& high, ColourMap map) {
    return {[map](double fraction) { return colour_at(map, fraction); }, low, high};
}

QString Legend::stretch_in_words(const ColourScale& scale) {
    QStringList words;
    if (scale.is_log() || scale.stretch == Stretch::Asinh) {
        words += scale.is_log() ? "log" : "asinh";
    }
    if (scale.gamma != 1) {
        words += "γ " + brief(scale.gamma);
    }
    return words.empty() ? "" : words.join(", ") + ": ";
}

Legend Legend::of_scale(const ColourScale& scale) {
    const auto [low, high] = scale.ends();
    int digits = 3;
    // Enough to tell the ends apart, and to write thousands out.
    while (digits < 9 && ((low != high && brief(low, digits) == brief(high, digits)) ||
                          (high < 1e6 && high >= std::pow(10, digits)))) {
        ++digits;
    }
    const QString stretch = stretch_in_words(scale);
    Legend legend = of_values(stretch + brief(low, digits), brief(high, digits), scale.map);
    legend.middle = stretch.isEmpty() ? "" : brief(scale.value_at(0.5), digits);
    return legend;
}

Legend Legend::of_phase() {
    return {[](double fraction) {
                return complex_colour(std::polar(1.0, std::numbers::pi * (2 * fraction - 1)));
            },
            "phase −π", "π"};
}

int Legend::width(const QFontMetrics& metrics) const {
    return metrics.horizontalAdvance(low + middle + high) + 2 * label_gap + 110;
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
    const QMargins labels(painter.fontMetrics().horizontalAdvance(low) + label_gap, 3,
                          painter.fontMetrics().horizontalAdvance(high) + label_gap, 3);
    const QRect bar = box - labels;
    const QImage colours = to_image(gradient);
    painter.setRenderHint(QPainter::LosslessImageRendering);
    const int half = (bar.width() - painter.fontMetrics().horizontalAdvance(middle) - label_gap) / 2;
    if (middle.isEmpty() || half < 2 * label_gap) {
        painter.drawImage(bar, colours);
        return;
    }
    painter.drawText(bar, Qt::AlignCenter | Qt::TextDontClip, middle);
    painter.drawImage(bar.adjusted(0, 0, half - bar.width(), 0), colours.copy(0, 0, 128, 1));
    painter.drawImage(bar.adjusted(bar.width() - half, 0, 0, 0), colours.copy(128, 0, 128, 1));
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
