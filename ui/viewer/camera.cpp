#include "ui/viewer/camera.h"

#include <QPainter>
#include <algorithm>

namespace scatterscope::ui {

void Camera::Stroke::paint(QPainter& painter, const QColor& colour) const {
    painter.setPen(QPen(colour, width, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    points.size() == 1 ? painter.drawPoint(points.front()) : painter.drawPolyline(points);
}

void Camera::aim(std::optional<Shot> next) {
    shot = next;
    emit moved();
}

void Camera::zoom(double factor, std::optional<QPointF> around) {
    const Shot now = shot.value_or(fitted);
    const double scale =
        std::clamp(now.scale * factor, std::min(fitted.scale, 1.0), std::max(fitted.scale, 64.0));
    const QPointF fixed = around.value_or(now.centre);
    aim(factor < 1 && scale <= fitted.scale
            ? std::nullopt
            : std::optional(Shot{scale, fixed + (now.centre - fixed) * now.scale / scale}));
}

void Camera::set_cursor(std::optional<QPointF> position) {
    cursor = position;
    emit cursor_moved();
}

}  // namespace scatterscope::ui
