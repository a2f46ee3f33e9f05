#pragma once

#include <QWidget>

#include "ui/viewer/slice_cursor.h"

namespace scatterscope::ui {

/// Three slices through a cursor, side by side, at one scale and in true proportions. A click or a drag moves
/// the cursor, the wheel steps through a slice, and Ctrl with the wheel zooms.
class SliceView : public QWidget {
public:
    explicit SliceView(SliceCursor& cursor);

    [[nodiscard]] const SlicedVolume& slices() const { return slices_; }
    void show_slices(SlicedVolume slices);

    /// As in "Depth 3, row 10, column 5 (7.5, 7, 3.5 mm): 0.53".
    [[nodiscard]] QString readout(const Voxel& voxel) const;

    /// Where the slice through an axis is drawn.
    [[nodiscard]] QRectF frame_of(Index axis) const;
    /// From that slice's columns and rows, with (0, 0) at the corner of the first, to the widget.
    [[nodiscard]] QTransform transform(Index axis) const;

    [[nodiscard]] int heightForWidth(int width) const override;

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    /// In the axes' unit.
    [[nodiscard]] QSizeF extent_of(Index axis) const;
    /// Points for each of that unit, at which all three fit.
    [[nodiscard]] double fitted_scale() const;
    [[nodiscard]] Index axis_at(const QPointF& point) const;
    /// The nearest, if the point lies outside the volume.
    [[nodiscard]] Voxel voxel_at(Index axis, const QPointF& point) const;
    [[nodiscard]] QString place_along(Index axis, Index sample) const;
    void step(Index axis, Index voxels);
    void paint_slice(QPainter& painter, Index axis) const;
    void paint_cursor(QPainter& painter, Index axis) const;
    void paint_labels(QPainter& painter, Index axis) const;

    SliceCursor& cursor_;
    SlicedVolume slices_;
    Index active_ = 0;  ///< The axis of the slice that takes the keys.
    bool dragging_ = false;
    int wheel_angle_ = 0;  ///< What a touchpad has turned towards the next step.
};

}  // namespace scatterscope::ui
