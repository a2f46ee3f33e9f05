#include <Eigen/Core>

#include "engine/study/statistics.h"

namespace scatterscope {

Scaling::Scaling(const DataSet& data, std::span<const Index> rows)
    : means(data.columns()), gains(data.columns()) {
    using Eigen::ArrayXd;
    ArrayXd counts = ArrayXd::Zero(data.columns());
    ArrayXd squares = counts;
    Eigen::Map<ArrayXd> mean(means.data(), data.columns());
    const auto values_of = [&](Index row) {
        return Eigen::Map<const Eigen::ArrayXf>(data.row(row).data(), data.columns());
    };
    const auto add = [&](ArrayXd& sums, Index row, const auto& terms) {
        if (std::isfinite(values_of(row).sum())) {
            sums += terms;
        } else {
            sums += values_of(row).isFinite().select(terms, 0);
        }
    };
    ArrayXd totals = counts;
    for (const Index row : rows) {
        add(totals, row, values_of(row).cast<double>());
        add(counts, row, ArrayXd::Ones(data.columns()));
    }
    mean = totals / counts.max(1);
    for (const Index row : rows) {
        add(squares, row, (values_of(row).cast<double>() - mean).square());
    }
    Eigen::Map<ArrayXd>(gains.data(), data.columns()) =
        (squares > 0).select(((counts - 1) / squares).sqrt(), 0);
}

}  // namespace scatterscope
