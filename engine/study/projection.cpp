// Subspace iteration, which needs a few passes over the rows and never their whole covariance matrix.

#include <Eigen/Eigenvalues>
#include <Eigen/QR>

#include "engine/study/matrices.h"

namespace scatterscope {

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

}  // namespace scatterscope
