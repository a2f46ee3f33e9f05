#pragma once

#include <QStringList>

#include "ui/viewer/colour_bar.h"
#include "ui/viewer/figure.h"

namespace scatterscope::ui {

/// Numbers in named rows and columns. All its text is plain.
struct Grid {
    QString title;
    QString row_label;
    QString column_label;
    QStringList rows;
    QStringList columns;
    std::vector<double> values;  ///< Row by row.
    ColourScale scale;
    bool spells_values = false;  ///< Where they fit.

    [[nodiscard]] double at(qsizetype row, qsizetype column) const {
        return values[row * columns.size() + column];
    }

    /// A row for each cell.
    [[nodiscard]] Table table() const;
};

/// Draws a grid in colours, with its bar. Hovering gives the numbers.
class HeatMap : public FigureWidget {
public:
    explicit HeatMap(const QString& name);

    [[nodiscard]] const Grid& grid() const { return grid_; }
    void show_grid(Grid grid);

    [[nodiscard]] int heightForWidth(int width) const override;

protected:
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    [[nodiscard]] int widest(const QStringList& names) const;

    /// Whether the columns' names must stand on end.
    [[nodiscard]] bool turns_names() const;
    [[nodiscard]] QRectF cells() const;
    void paint_names(QPainter& painter) const;

    Grid grid_;
};

}  // namespace scatterscope::ui
