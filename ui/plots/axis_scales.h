#pragma once

#include <qcustomplot.h>

#include <limits>

namespace scatterscope::ui {

/// The values that an axis must show.
class Extent {
public:
    explicit Extent(bool log) : log_(log) {}

    void include(double value);

    /// With margins, as shares of the span.
    [[nodiscard]] QCPRange range(double before, double after) const;

private:
    bool log_;
    double low_ = std::numeric_limits<double>::infinity();
    double high_ = -std::numeric_limits<double>::infinity();
};

/// For an axis of numbers, with about `count` ticks.
QSharedPointer<QCPAxisTicker> number_ticker(bool log, int count);

}  // namespace scatterscope::ui
