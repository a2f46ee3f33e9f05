#pragma once

#include <QWidget>

#include "engine/render/contrast.h"

namespace scatterscope::ui {

/// A histogram with a handle on each limit of a colour scale, and the scale's curve between them. Its axis is
/// stretched as the scale is, and its counts are logarithmic.
class LimitHistogram : public QWidget {
    Q_OBJECT

public:
    struct Values {
        std::vector<double> sample;
        ValueRange range;
        ColourScale scale;
    };

    LimitHistogram();

    void show_values(Values values);

    /// Where a value lies across the widget.
    [[nodiscard]] double position_of(double value) const;

signals:
    void dragged(const scatterscope::ValueRange& limits);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    void fit_axis();
    [[nodiscard]] double value_at(double position) const;

    Values values_;
    ColourScale axis_;  ///< It holds still during a drag.
    double ValueRange::* held_ = nullptr;
};

}  // namespace scatterscope::ui
