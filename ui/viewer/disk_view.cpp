#include "ui/viewer/disk_view.h"

#include <QMouseEvent>
#include <QPainter>
#include <QtMath>

#include "ui/controls/common_widgets.h"
#include "ui/viewer/figure.h"

namespace scatterscope::ui {
namespace {

constexpr double drawn_radius = 1000;

QPainterPath cell_outline(const DiskCell& cell) {
    const auto square = [](double radius) {
        return QRectF(-drawn_radius * radius, -drawn_radius * radius, 2 * drawn_radius * radius,
                      2 * drawn_radius * radius);
    };
    QPainterPath outline;
    for (const double start : {cell.first_degrees, cell.first_degrees + 180}) {
        outline.arcMoveTo(square(cell.outer), start);
        outline.arcTo(square(cell.outer), start, cell.span_degrees);
        outline.arcTo(square(cell.inner), start + cell.span_degrees, -cell.span_degrees);
        outline.closeSubpath();
    }
    return outline;
}

}  // namespace

DiskView::DiskView(Index order) : order_(order) {
    setObjectName(QString("disk_%1").arg(order));
    setAccessibleName(QString("The scattering disk of order %1").arg(order));
    setMouseTracking(true);
    setFocusPolicy(Qt::ClickFocus);
    setMinimumSize(140, 140);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void DiskView::set_paths(const PathOrder& paths) {
    if (std::exchange(paths_, paths) != paths) {
        cells_ = disk_cells(paths, order_);
        outlines_.resize(cells_.size());
        std::ranges::transform(cells_, outlines_.begin(), cell_outline);
        values_.assign(paths.count(), 0);
        update();
    }
}

void DiskView::show_values(std::vector<double> values, const ColourScale& scale, Index current) {
    values_ = std::move(values);
    scale_ = scale;
    current_ = current;
    update();
}

double DiskView::radius() const {
    return std::min(width() / 2.0 - 2.4 * fontMetrics().height(),
                    height() / 2.0 - 1.3 * fontMetrics().height());
}

Index DiskView::path_at(const QPointF& position) const {
    const QPointF from_centre = (position - QRectF(rect()).center()) / radius();
    const auto found = std::ranges::find_if(
        cells_, [&](const DiskCell& cell) { return cell.contains(from_centre.x(), -from_centre.y()); });
    return found != cells_.end() ? found->path : -1;
}

void DiskView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setPen(quiet_colour(palette()));
    if (cells_.empty()) {
        painter.drawText(rect(), Qt::AlignCenter, QString("There are no paths of order %1.").arg(order_));
        return;
    }
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(QRectF(rect()).center());
    paint_angles(painter);
    painter.scale(radius() / drawn_radius, radius() / drawn_radius);
    const double pixel = drawn_radius / radius();
    for (std::size_t index = 0; index < cells_.size(); ++index) {
        const auto [red, green, blue] = scale_.colour(values_[cells_[index].path]);
        const QColor colour(red, green, blue);
        painter.setPen(QPen(colour, 0));  // It closes the hairlines between neighbours.
        painter.setBrush(colour);
        painter.drawPath(outlines_[index]);
    }
    const auto chosen = std::ranges::find(cells_, current_, &DiskCell::path);
    if (chosen != cells_.end() && FigureWidget::export_frame(*this) == nullptr) {
        painter.strokePath(outlines_[chosen - cells_.begin()], QPen(Qt::black, 3 * pixel));
        painter.strokePath(outlines_[chosen - cells_.begin()], QPen(Qt::white, 1.5 * pixel));
    }
}

/// Each label is the direction of the edges, which is across that of the frequency.
void DiskView::paint_angles(QPainter& painter) const {
    const int line = fontMetrics().height();
    for (int degrees = 0; degrees < 360; degrees += 45) {
        const double angle = qDegreesToRadians(degrees + 90.0);
        const QPointF at((radius() + 1.3 * line) * std::cos(angle),
                         -(radius() + 0.7 * line) * std::sin(angle));
        painter.drawText(QRectF(at - QPointF(2 * line, line), QSizeF(4 * line, 2 * line)), Qt::AlignCenter,
                         QString("%1°").arg(degrees % 180));
    }
}

void DiskView::mousePressEvent(QMouseEvent* event) {
    if (const Index path = path_at(event->position()); path >= 0 && event->button() == Qt::LeftButton) {
        emit clicked(path);
    }
}

void DiskView::mouseMoveEvent(QMouseEvent* event) {
    emit hovered(path_at(event->position()));
}

}  // namespace scatterscope::ui
