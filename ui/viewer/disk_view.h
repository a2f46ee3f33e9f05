#pragma once

#include <QPainterPath>
#include <QWidget>

#include "engine/analysis/summaries.h"
#include "engine/render/colour_map.h"

namespace scatterscope::ui {

/// The scattering disk of one order.
class DiskView : public QWidget {
    Q_OBJECT

public:
    explicit DiskView(Index order);

    void set_paths(const PathOrder& paths);
    [[nodiscard]] const std::vector<DiskCell>& cells() const { return cells_; }

    /// `values` has one for every path of the transform.
    void show_values(std::vector<double> values, const ColourScale& scale, Index current);

    /// −1 outside every cell.
    [[nodiscard]] Index path_at(const QPointF& position) const;
    [[nodiscard]] double radius() const;

    [[nodiscard]] int heightForWidth(int width) const override { return width - 2 * fontMetrics().height(); }

signals:
    void clicked(scatterscope::Index path);
    void hovered(scatterscope::Index path);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    void paint_angles(QPainter& painter) const;

    Index order_;
    PathOrder paths_;
    std::vector<DiskCell> cells_;
    std::vector<QPainterPath> outlines_;  ///< On a disk of radius 1000.
    std::vector<double> values_;
    ColourScale scale_;
    Index current_ = -1;
};

}  // namespace scatterscope::ui
