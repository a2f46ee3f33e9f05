#pragma once

#include <Eigen/Core>
#include <numeric>

#include "engine/study/statistics.h"

namespace scatterscope {

/// How many rows or columns are scaled at a time.
constexpr Index block_size = 256;

inline std::vector<Index> all_rows(const DataSet& data) {
    std::vector<Index> rows(data.rows());
    std::iota(rows.begin(), rows.end(), 0);
    return rows;
}

/// The first `count` principal components of some standardised rows, the largest first.
struct Components {
    Components(const DataSet& data, std::span<const Index> rows, const Scaling& scaling, Index count,
               int most_passes, const Job& job);

    Eigen::MatrixXd directions;  ///< One in each column.
    Eigen::VectorXd squares;     ///< The sum of the rows' squares along each.
    double total = 0;            ///< The same in all directions.
};

/// Some rows of a data set, scaled, each as a column.
template <class T>
Eigen::MatrixX<T> scaled_rows(const DataSet& data, std::span<const Index> rows, const Scaling& scaling) {
    Eigen::MatrixX<T> matrix(data.columns(), std::ssize(rows));
    for (Index sample = 0; sample < matrix.cols(); ++sample) {
        const std::span values = data.row(rows[sample]);
        for (Index feature = 0; feature < matrix.rows(); ++feature) {
            matrix(feature, sample) = static_cast<T>(scaling(values[feature], feature));
        }
    }
    return matrix;
}

/// Visits `rows` in blocks, so that no copy of a whole data set is made, with each block's first position.
template <class T, class Visit>
void for_each_block(const DataSet& data, std::span<const Index> rows, const Scaling& scaling, const Job& job,
                    const Visit& visit) {
    for (Index first = 0; first < std::ssize(rows); first += block_size) {
        job.check();
        visit(first, scaled_rows<T>(data, rows.subspan(first, std::min(block_size, std::ssize(rows) - first)),
                                    scaling));
    }
}

}  // namespace scatterscope
