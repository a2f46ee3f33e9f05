#include "engine/study/statistics.h"

#include <Eigen/Eigenvalues>
#include <Eigen/QR>
#include <numbers>

#include "engine/study/matrices.h"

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

/// Subspace iteration, which needs a few passes over the rows and never their whole covariance matrix.
Components::Components(const DataSet& data, std::span<const Index> rows, const Scaling& scaling, Index count,
                       int most_passes, const Job& job) {
    constexpr double settled = 1e-5;
    using Eigen::MatrixXd;
    using Eigen::MatrixXf;
    // More directions than are wanted make those settle sooner.
    const Index width = std::min<Index>(data.columns(), count + 10);
    const Tensor start = random_tensor({data.columns() * width}, DType::Float64, 1);
    MatrixXd image =
        Eigen::Map<const MatrixXd>(start.values<double>().data(), data.columns(), width).array() - 0.5;
    MatrixXd basis;
    Eigen::SelfAdjointEigenSolver<MatrixXd> small;
    double last = -1;
    for (int pass = 0; pass < most_passes; ++pass) {
        basis = image.householderQr().householderQ() * MatrixXd::Identity(data.columns(), width);
        const MatrixXf narrow = basis.cast<float>();
        image.setZero();
        total = 0;
        for_each_block<float>(data, rows, scaling, job, [&](Index /*first*/, const MatrixXf& block) {
            const MatrixXf along = block.transpose() * narrow;
            image += (block * along).cast<double>();
            total += block.squaredNorm();
        });
        small.compute(basis.transpose() * image);
        if (const double next = small.eigenvalues()[width - count];
            std::abs(next - std::exchange(last, next)) <= settled * next) {
            break;
        }
    }
    directions = basis * small.eigenvectors().rightCols(count).rowwise().reverse();
    squares = small.eigenvalues().tail(count).reverse();
}

Projection::Projection(const DataSet& data, const Job& job) : points(data.rows()) {
    using Eigen::MatrixXf;
    const std::vector<Index> all = all_rows(data);
    const Scaling scaling(data, all);
    const Index kept = std::min<Index>(data.columns(), 2);
    const Components found(data, all, scaling, kept, 30, job);
    MatrixXf components = found.directions.cast<float>();
    for (Index component = 0; component < kept; ++component) {
        // A component's sign is arbitrary, and this keeps the plot from flipping at every change.
        components.col(component) *= components.col(component).sum() < 0 ? -1.0F : 1.0F;
        shares[component] = found.total > 0 ? found.squares[component] / found.total : 0;
    }
    for_each_block<float>(data, all, scaling, job, [&](Index first, const MatrixXf& block) {
        const MatrixXf along = block.transpose() * components;
        for (Index row = 0; row < along.rows(); ++row) {
            points[first + row] = {along(row, 0), kept > 1 ? along(row, 1) : 0};
        }
    });
}

std::vector<double> separation(const DataSet& data, Index channel, Index first_class, Index second_class) {
    std::vector<std::array<Tally, 2>> maps(data.description.shape[1]);
    for (Index row = 0; row < data.rows(); ++row) {
        if (const Index label = data.label_of[row]; label == first_class || label == second_class) {
            auto map = maps.begin();
            for (const double mean : data.means(row, channel)) {
                const bool logged = data.is_logged(map - maps.begin());
                (*map++)[label == second_class ? 1 : 0].add(logged ? std::log(mean) : mean);
            }
        }
    }
    std::vector<double> gaps(maps.size());
    std::ranges::transform(maps, gaps.begin(), [](const std::array<Tally, 2>& pair) {
        return (pair[1].mean() - pair[0].mean()) /
               (std::hypot(pair[0].deviation(), pair[1].deviation()) / std::numbers::sqrt2);
    });
    return gaps;
}

}  // namespace scatterscope
