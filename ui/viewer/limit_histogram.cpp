#include "ui/viewer/limit_histogram.h"

#include <QMouseEvent>
#include <QPainter>
#include <algorithm>
#include <cmath>

#include "ui/controls/common_widgets.h"

namespace scatterscope::ui {
namespace {

constexpr double inset = 6;
constexpr int bin_width = 3;

}  // namespace

LimitHistogram::LimitHistogram() {
    setObjectName("limits_histogram");
    setAccessibleName("The histogram, with the limits of the colours");
    setToolTip("Drag a limit");
    setCursor(Qt::SplitHCursor);
    setMinimumSize(120, 3 * fontMetrics().height());
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void LimitHistogram::show_values(Values values) {
    if (held_ == nullptr) {
        values_ = std::move(values);
        fit_axis();
    }
}

void LimitHistogram::fit_axis() {
    const ColourScale& scale = values_.scale;
    axis_ = {values_.range.joined(scale.range), scale.map, scale.stretch, 1, scale.softening};
    if (axis_.range.high > axis_.range.low && scale.range.high > scale.range.low) {
        axis_.softening *= (scale.range.high - scale.range.low) / (axis_.range.high - axis_.range.low);
    }
    update();
}

double LimitHistogram::position_of(double value) const {
    return inset + std::clamp(axis_.fraction(value), 0.0, 1.0) * (width() - 2 * inset);
}

double LimitHistogram::value_at(double position) const {
    return axis_.value_at(std::clamp((position - inset) / (width() - 2 * inset), 0.0, 1.0));
}

void LimitHistogram::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    if (values_.sample.empty()) {
        return;
    }
    std::vector<double> counts(width() / bin_width + 1);
    for (const double value : values_.sample) {
        ++counts[static_cast<std::size_t>(position_of(value) / bin_width)];
    }
    const double floor = height();
    const double tallest = std::log1p(std::ranges::max(counts));
    for (std::size_t bin = 0; bin < counts.size(); ++bin) {
        const double bar = (floor - inset) * std::log1p(counts[bin]) / tallest;
        painter.fillRect(QRectF(static_cast<double>(bin * bin_width), floor - bar, bin_width, bar),
                         palette().highlight());
    }
    const double low = position_of(values_.scale.ends().low);
    const double high = position_of(values_.scale.ends().high);
    QColor veil = palette().color(QPalette::Window);
    veil.setAlphaF(0.7F);
    painter.fillRect(QRectF(0, 0, low, floor), veil);
    painter.fillRect(QRectF(high, 0, width() - high, floor), veil);
    QPolygonF curve;
    for (int step = 0; step <= 64; ++step) {
        const double x = std::lerp(low, high, step / 64.0);
        curve += {x, std::lerp(floor - 1, 1.0, std::clamp(values_.scale.fraction(value_at(x)), 0.0, 1.0))};
    }
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(quiet_colour(palette()), 1));
    painter.drawPolyline(curve);
    painter.setPen(QPen(palette().text(), 1.5));
    painter.setBrush(palette().button());
    for (const double x : {low, high}) {
        painter.drawLine(QLineF(x, 0, x, floor));
        painter.drawRoundedRect(QRectF(x - 3.5, floor / 2 - 8, 7, 16), 2, 2);
    }
}

void LimitHistogram::mousePressEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton && !values_.sample.empty()) {
        const double middle =
            (position_of(values_.scale.ends().low) + position_of(values_.scale.ends().high)) / 2;
        held_ = event->position().x() < middle ? &ValueRange::low : &ValueRange::high;
    }
}

void LimitHistogram::mouseMoveEvent(QMouseEvent* event) {
    if (held_ == nullptr) {
        return;
    }
    ValueRange limits = values_.scale.ends();
    limits.*held_ = value_at(event->position().x());
    if (limits.low < limits.high) {
        values_.scale.range = limits;
        update();
        emit dragged(limits);
    }
}

void LimitHistogram::mouseReleaseEvent(QMouseEvent* /*event*/) {
    held_ = nullptr;
}

}  // namespace scatterscope::ui
