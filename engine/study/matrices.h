#pragma once

#include <Eigen/Core>

#include "engine/study/statistics.h"

namespace scatterscope {

/// How many rows or columns are scaled at a time.
constexpr Index block_size = 256;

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
