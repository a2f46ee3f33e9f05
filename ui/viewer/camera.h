#pragma once

#include <QObject>
#include <QPolygonF>
#include <optional>

class QColor;
class QPainter;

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

        void paint(QPainter& painter, const QColor& colour) const;
    };

    bool brush = false;  ///< Whether a drag draws, and does not pan.
    Stroke stroke;       ///< The one that is being drawn.

    void aim(std::optional<Shot> next);
    void zoom(double factor, std::optional<QPointF> around = {});
    void fit() { aim({}); }
    void show_actual_size() { aim(Shot{1, shot.value_or(fitted).centre}); }
    void set_cursor(std::optional<QPointF> position);

signals:
    void moved();
    void cursor_moved();
    void stroke_drawn(const scatterscope::ui::Camera::Stroke& stroke);
};

}  // namespace scatterscope::ui
