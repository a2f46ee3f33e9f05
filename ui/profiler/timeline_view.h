#pragma once

#include "engine/profile/profile.h"
#include "ui/viewer/figure.h"

namespace scatterscope::ui {

/// What each thread or GPU stream did during one call. The wheel zooms, and dragging moves along.
class TimelineView : public FigureWidget {
public:
    TimelineView();

    void show_run(const Run& run);

    /// Around the middle. A factor of zero shows the whole call.
    void zoom(double factor) { zoom(factor, (from_ms_ + to_ms_) / 2); }
    [[nodiscard]] std::pair<double, double> range_ms() const { return {from_ms_, to_ms_}; }

    /// Empty where a thread was idle.
    [[nodiscard]] QString tip_at(const QPointF& point) const;

    [[nodiscard]] int heightForWidth(int width) const override;

protected:
    [[nodiscard]] OwnTexts own_texts() override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    struct Label {
        StageKey key;
        QColor colour;  ///< Only a stage has one.
    };

    void add_lanes(const Timeline::Track& track);
    void zoom(double factor, double around_ms);
    void show_range(double from_ms, double length_ms);
    void paint_axis(QPainter& painter) const;
    void paint_lane(QPainter& painter, std::size_t lane) const;

    /// The box of each entry of the legend, in a widget of this width.
    [[nodiscard]] std::vector<QRect> legend_boxes(int width) const;
    [[nodiscard]] int lane_height() const { return fontMetrics().height() + 8; }
    [[nodiscard]] QRectF lanes_box() const;
    [[nodiscard]] double ms_at(double x) const;
    [[nodiscard]] double x_at(double ms) const;

    std::vector<Label> labels_;
    std::vector<Timeline::Track> lanes_;  ///< Their keys are in `labels_`.
    std::vector<std::pair<QString, QColor>> legend_;
    QString axis_label_ =
        "Time from the start of the call (ms). Gaps are idle, and each order has its own grey.";
    double call_ms_ = 0;
    double from_ms_ = 0;
    double to_ms_ = 0;
    double grabbed_ms_ = 0;
};

}  // namespace scatterscope::ui
