// Subspace iteration, which needs a few passes over the rows and never their whole covariance matrix.

#include <Eigen/Eigenvalues>
#include <Eigen/QR>
#include <numeric>

#include "engine/study/matrices.h"

namespace scatterscope {

Projection::Projection(const DataSet& data, const Job& job) : points(data.rows()) {
    constexpr int most_passes = 30;
    constexpr double settled = 1e-5;
    using Eigen::MatrixXd;
    using Eigen::MatrixXf;
    std::vector<Index> all(data.rows());
    std::iota(all.begin(), all.end(), 0);
    const Scaling scaling(data, all);
    // More directions than are wanted make the first two settle sooner.
    const Index width = std::min<Index>(data.columns(), 12);
    const Tensor start = random_tensor({data.columns() * width}, DType::Float64, 1);
    MatrixXd image =
        Eigen::Map<const MatrixXd>(start.values<double>().data(), data.columns(), width).array() - 0.5;
    MatrixXd basis;
    Eigen::SelfAdjointEigenSolver<MatrixXd> small;
    const Index kept = std::min<Index>(width, 2);
    double total = 0;
    double second = -1;
    for (int pass = 0; pass < most_passes; ++pass) {
        basis = image.householderQr().householderQ() * MatrixXd::Identity(data.columns(), width);
        const MatrixXf narrow = basis.cast<float>();
        image.setZero();
        total = 0;
        for_each_block<float>(data, all, scaling, job, [&](Index /*first*/, const MatrixXf& block) {
            const MatrixXf along = block.transpose() * narrow;
            image += (block * along).cast<double>();
            total += block.squaredNorm();
        });
        small.compute(basis.transpose() * image);
        if (const double next = small.eigenvalues()[width - kept];
            std::abs(next - std::exchange(second, next)) <= settled * next) {
            break;
        }
    }
    MatrixXf components = (basis * small.eigenvectors().rightCols(kept).rowwise().reverse()).cast<float>();
    for (Index component = 0; component < kept; ++component) {
        // A component's sign is arbitrary, and this keeps the plot from flipping at every change.
        components.col(component) *= components.col(component).sum() < 0 ? -1.0F : 1.0F;
        shares[component] = total > 0 ? small.eigenvalues()[width - 1 - component] / total : 0;
    }
    for_each_block<float>(data, all, scaling, job, [&](Index first, const MatrixXf& block) {
        const MatrixXf along = block.transpose() * components;
        for (Index row = 0; row < along.rows(); ++row) {
            points[first + row] = {along(row, 0), kept > 1 ? along(row, 1) : 0};
        }
    });
}

}  // namespace scatterscope
