#pragma once

#include <QObject>
#include <QPainter>
#include <QPolygonF>
#include <algorithm>
#include <optional>

namespace scatterscope::ui {

/// The zoom, the pan and the cursor that linked pictures share. Positions are in the pixels of what they all
/// show, from its top left corner.
class Camera : public QObject {
    Q_OBJECT

public:
    struct Shot {
        double scale;  ///< Points on screen for each pixel.
        QPointF centre;
    };

    std::optional<Shot> shot;  ///< Without one, each picture fits its frame.
    Shot fitted{1, {}};        ///< What fitting came to in the picture that was drawn last.
    std::optional<QPointF> cursor;

    struct Stroke {
        QPolygonF points;
        double width = 1;
        bool erases = false;

        void paint(QPainter& painter, const QColor& colour) const {
            painter.setPen(QPen(colour, width, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
            points.size() == 1 ? painter.drawPoint(points.front()) : painter.drawPolyline(points);
        }
    };

    bool brush = false;  ///< Whether a drag draws, and does not pan.
    QColor ink = Qt::black;
    double brush_points = 24;
    Stroke stroke;  ///< The one that is being drawn.

    void aim(std::optional<Shot> next) {
        shot = next;
        emit moved();
    }

    void zoom(double factor, std::optional<QPointF> around = {}) {
        const Shot now = shot.value_or(fitted);
        const double scale =
            std::clamp(now.scale * factor, std::min(fitted.scale, 1.0), std::max(fitted.scale, 64.0));
        const QPointF fixed = around.value_or(now.centre);
        aim(factor < 1 && scale <= fitted.scale
                ? std::nullopt
                : std::optional(Shot{scale, fixed + (now.centre - fixed) * now.scale / scale}));
    }

    void fit() { aim({}); }
    void show_actual_size() { aim(Shot{1, shot.value_or(fitted).centre}); }

    void set_cursor(std::optional<QPointF> position) {
        cursor = position;
        emit cursor_moved();
    }

signals:
    void moved();
    void cursor_moved();
    void stroke_drawn(const scatterscope::ui::Camera::Stroke& stroke);
};

}  // namespace scatterscope::ui
