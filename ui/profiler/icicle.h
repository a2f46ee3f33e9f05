#pragma once

#include "engine/profile/profile.h"
#include "ui/viewer/figure.h"

namespace scatterscope::ui {

/// A call divided by step, order, scale and stage, each part under the one that holds it and as wide as its
/// time. A click chooses a part, and a double click fills the width with it.
class Icicle : public FigureWidget {
    Q_OBJECT

public:
    Icicle();

    /// The chosen part stays, if this run has it too.
    void show_run(const Run& run);

    [[nodiscard]] const StageKey& chosen() const { return chosen_; }
    void choose(const StageKey& part);

    /// Null if it is not in view.
    [[nodiscard]] QRectF box_of(const StageKey& part) const;

    [[nodiscard]] int heightForWidth(int width) const override;
    [[nodiscard]] QSize minimumSizeHint() const override { return {200, heightForWidth(0)}; }

signals:
    void chosen_changed();

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    struct Cell {
        Stage part;
        int depth;
        double start_ms;
        QColor colour;  ///< Only a stage has one.
    };

    [[nodiscard]] int row_height() const { return fontMetrics().height() + 6; }
    [[nodiscard]] QRectF box_of(const Cell& cell) const;
    [[nodiscard]] const Cell* cell_at(const QPointF& point) const;
    [[nodiscard]] QString share_of(const Cell& cell) const;

    std::vector<Cell> cells_;  ///< Each comes before its parts.
    std::size_t zoomed_ = 0;
    StageKey chosen_;
};

}  // namespace scatterscope::ui
