#pragma once

#include "ui/viewer/camera.h"
#include "ui/viewer/figure.h"
#include "ui/viewer/strip.h"

namespace scatterscope::ui {

/// Draws a strip with its axes. Those with one camera zoom and pan together, along time alone.
class StripView : public FigureWidget {
    Q_OBJECT

public:
    /// An export makes it `lines` of text tall.
    StripView(const QString& name, Camera& camera, int lines);

    [[nodiscard]] const Strip& strip() const { return strip_; }
    void show_strip(Strip strip);
    /// With a notch at its end. −1 marks none.
    void mark_row(Index row);

    /// The first and the last position in view.
    [[nodiscard]] std::pair<double, double> shown() const;
    /// Where a position lies, in the middle of a row.
    [[nodiscard]] QPointF point_of(double position, Index row) const;
    [[nodiscard]] int heightForWidth(int /*width*/) const override { return lines_ * fontMetrics().height(); }

signals:
    /// −1 once the pointer has left the rows.
    void pointed(scatterscope::Index row, const QString& readout);
    void clicked(scatterscope::Index row);

protected:
    [[nodiscard]] OwnTexts own_texts() override;
    void paintEvent(QPaintEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    struct Tick {
        double y;
        QString text;
    };

    /// Within the axes.
    [[nodiscard]] QRectF area() const;
    [[nodiscard]] double position_at(double x) const;
    [[nodiscard]] Index row_at(const QPointF& point) const;
    [[nodiscard]] double y_of_value(double value) const;
    [[nodiscard]] std::vector<Tick> upright_ticks() const;
    /// Brings a zoomed view within the recording, after moving it by some pixels.
    void pan(double pixels);

    void paint_values(QPainter& painter);
    void paint_samples(QPainter& painter) const;
    void paint_upright_axis(QPainter& painter) const;
    void paint_time_axis(QPainter& painter) const;
    void paint_heading(QPainter& painter) const;
    void paint_marks(QPainter& painter) const;

    Strip strip_;
    Camera& camera_;
    int lines_;
    QString time_label_;
    Index marked_ = -1;
    double width_on_screen_ = 1;  ///< An export shows as much time as the screen does.
    QPointF pressed_;
    double dragged_to_ = 0;
    QImage picture_;  ///< Is kept, since the cursor repaints it often.
    std::tuple<std::pair<double, double>, QSize, QRgb> pictured_;
};

}  // namespace scatterscope::ui
