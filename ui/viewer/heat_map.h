#pragma once

#include <QStringList>

#include "ui/viewer/colour_bar.h"
#include "ui/viewer/figure.h"

namespace scatterscope::ui {

/// Numbers in named rows and columns. All its text is plain.
struct Grid {
    /// What a cell says in place of its bare value, and what a click on it reports.
    struct Cell {
        QString text;
        QString tip;
        qsizetype id = -1;
    };

    QString title;
    QString row_label;
    QString column_label;
    QStringList rows;
    QStringList columns;
    std::vector<double> values;  ///< Row by row. NaN leaves a cell empty.
    ColourScale scale;
    bool spells_values = false;  ///< Where they fit.
    bool spells_all_or_none = false;
    std::vector<Cell> cells;  ///< One for each value, or none.
    qsizetype selected = -1;  ///< The id of a cell to frame.

    [[nodiscard]] double at(qsizetype row, qsizetype column) const {
        return values[row * columns.size() + column];
    }

    /// A row for each cell.
    [[nodiscard]] Table table() const;
};

/// Draws a grid in colours, with its bar. Hovering gives the numbers.
class HeatMap : public FigureWidget {
    Q_OBJECT

public:
    explicit HeatMap(const QString& name);

    [[nodiscard]] const Grid& grid() const { return grid_; }
    void show_grid(Grid grid);

    [[nodiscard]] int heightForWidth(int width) const override;

signals:
    void clicked(qsizetype id);

protected:
    [[nodiscard]] OwnTexts own_texts() override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    /// An export wraps the title, which the view cuts short.
    [[nodiscard]] int title_height() const;
    [[nodiscard]] int widest(const QStringList& names) const;

    /// Whether the columns' names must stand on end.
    [[nodiscard]] bool turns_names() const;
    [[nodiscard]] QRectF cells() const;

    /// In the grid's values.
    [[nodiscard]] std::optional<qsizetype> cell_at(const QPointF& point) const;
    void paint_names(QPainter& painter) const;

    Grid grid_;
};

}  // namespace scatterscope::ui
