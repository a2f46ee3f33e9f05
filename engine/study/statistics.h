#pragma once

#include <array>

#include "engine/study/data_set.h"

namespace scatterscope {

/// The mean and the spread of the finite values that it has been given.
class Tally {
public:
    void add(double value) {
        if (std::isfinite(value)) {
            const double step = value - mean_;
            mean_ += step / ++count_;
            squares_ += step * (value - mean_);
        }
    }

    [[nodiscard]] double count() const { return count_; }
    [[nodiscard]] double mean() const { return count_ > 0 ? mean_ : std::nan(""); }
    [[nodiscard]] double deviation() const { return count_ > 1 ? std::sqrt(squares_ / (count_ - 1)) : 0; }
    [[nodiscard]] double standard_error() const { return deviation() / std::sqrt(count_); }

private:
    double count_ = 0;
    double mean_ = 0;
    double squares_ = 0;
};

/// Gives each column a mean of 0 and a standard deviation of 1. Missing values and constant columns become 0.
struct Scaling {
    Scaling() = default;
    Scaling(const DataSet& data, std::span<const Index> rows);

    [[nodiscard]] double operator()(double value, Index column) const {
        return std::isfinite(value) ? (value - means[column]) * gains[column] : 0;
    }

    std::vector<double> means;
    std::vector<double> gains;
};

/// The first two principal components of the standardised features.
struct Projection {
    Projection(const DataSet& data, const Job& job);

    std::vector<std::array<double, 2>> points;  ///< Each row's.
    std::array<double, 2> shares{};             ///< Of the variance.
};

/// For each map of a channel, the second class's mean less the first's, in pooled standard deviations.
std::vector<double> separation(const DataSet& data, Index channel, Index first_class, Index second_class);

}  // namespace scatterscope
