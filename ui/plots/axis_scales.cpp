#include "ui/plots/axis_scales.h"

#include <algorithm>
#include <cmath>

namespace scatterscope::ui {
namespace {

/// A short range has too few powers of ten to read it by, so it also gets their doubles and halves.
class LogTicker final : public QCPAxisTickerLog {
    QVector<double> createTickVector(double step, const QCPRange& range) override {
        dense_ = range.upper < 300 * range.lower;
        if (!dense_) {
            return QCPAxisTickerLog::createTickVector(step, range);
        }
        QVector<double> ticks;
        for (int decade = 0; decade < 4; ++decade) {
            const double power = std::pow(10, std::floor(std::log10(range.lower)) + decade);
            ticks << power << 2 * power << 5 * power;
        }
        return ticks;
    }

    int getSubTickCount(double step) override { return dense_ ? 0 : QCPAxisTickerLog::getSubTickCount(step); }

    bool dense_ = false;
};

}  // namespace

void Extent::include(double value) {
    if (!log_ || value > 0) {
        low_ = std::min(low_, log_ ? std::log(value) : value);
        high_ = std::max(high_, log_ ? std::log(value) : value);
    }
}

QCPRange Extent::range(double before, double after) const {
    if (low_ > high_) {
        return {log_ ? 1.0 : 0.0, 10};
    }
    const double span = log_ ? std::max(high_ - low_, 2.0) : high_ - low_;
    const double unit = span > 0 ? span : std::max(std::abs(low_), 1.0);
    const QCPRange padded(low_ - before * unit, high_ + after * unit);
    return log_ ? QCPRange(std::exp(padded.lower), std::exp(padded.upper)) : padded;
}

QSharedPointer<QCPAxisTicker> number_ticker(bool log, int count) {
    QSharedPointer<QCPAxisTicker> ticker =
        log ? QSharedPointer<LogTicker>::create() : QSharedPointer<QCPAxisTicker>::create();
    ticker->setTickCount(count);
    return ticker;
}

}  // namespace scatterscope::ui
