#pragma once

#include <QWidget>

#include "ui/plots/chart.h"
#include "ui/viewer/figure.h"

class QCPPainter;
class QCustomPlot;

namespace scatterscope::ui {

/// Gives a new plot a title and a legend, both above it, where scrolling starts.
void prepare_plot(QCustomPlot& plot);

/// Replaces what the plot shows, with one plottable for each series. `host` gives the size, font and palette.
void draw_chart(QCustomPlot& plot, const Chart& chart, const QWidget& host);

/// Is set on the plottables that only adorn a series.
constexpr auto helper_property = "helper";

/// A piece of a series' line, with its mark.
void paint_legend_mark(QCPPainter& painter, const QRectF& box, const Chart::Series& series,
                       std::size_t position, const QColor& ink);

/// Without those that the axes cannot show, which would upset QCustomPlot's scaling.
std::vector<Chart::Point> drawable_points(const Chart& chart, const Chart::Series& series);

/// Their names, as a figure's texts.
FigureWidget::OwnTexts legend_texts(std::vector<Chart::Series>& series);

/// Draws a chart in the palette's colours. Hovering gives the numbers.
class ChartView : public FigureWidget {
    Q_OBJECT

public:
    explicit ChartView(const QString& name);

    [[nodiscard]] const Chart& chart() const { return chart_; }
    void show_chart(Chart chart);

    /// The values that the plot itself holds, series by series.
    [[nodiscard]] std::vector<std::vector<double>> plotted_values() const;

    /// Empty where there is nothing near.
    [[nodiscard]] QString tip_at(const QPoint& position) const;

    [[nodiscard]] int heightForWidth(int width) const override;

    /// Where the point with this id is drawn.
    [[nodiscard]] QPoint position_of(qsizetype id) const;

signals:
    // With a point's id.
    void pointed(qsizetype id);
    void clicked(qsizetype id);

protected:
    [[nodiscard]] OwnTexts own_texts() override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    bool event(QEvent* event) override;

private:
    void draw();

    /// Visits each point that is drawn, with its plottable and its place there.
    template <class Visit>
    void for_each_point(const Visit& visit) const;

    [[nodiscard]] std::optional<Chart::Point> point_at(const QPoint& position) const;

    Chart chart_;
    QCustomPlot* plot_;
};

}  // namespace scatterscope::ui
