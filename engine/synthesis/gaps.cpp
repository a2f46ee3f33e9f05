#include "engine/synthesis/gaps.h"

#include <Eigen/QR>
#include <map>

#include "engine/pipeline/executor.h"

namespace scatterscope {

Gaps::Gaps(const SynthesisTarget& target, const Shape& free)
    : free_(free), shape_(target.components.front().shape()), to_channels_(target.basis.synthesis()) {
    const Index rows = target.data.rows();
    const Index columns = target.data.columns();
    const Tensor data = target.data.converted(DType::Float64);
    const bool mixes_channels = !to_channels_.offsets.empty();
    std::map<Shape, Shape> by_channels;
    for (const Index at : free) {
        const Index y = at / columns % rows;
        const Index x = at % columns;
        double valid = 0;
        for (Index row = std::max<Index>(y - 1, 0); row < std::min(y + 2, rows); ++row) {
            for (Index column = std::max<Index>(x - 1, 0); column < std::min(x + 2, columns); ++column) {
                valid += std::ranges::binary_search(free, at + (row - y) * columns + column - x) ? 0 : 1;
            }
        }
        Shape known;
        for (Index channel = 0; mixes_channels && at < rows * columns && channel < data.shape()[1];
             ++channel) {
            known.insert(known.end(), std::isnan(data.plane<double>(channel)[at]) ? 0 : 1, channel);
        }
        if (!known.empty()) {
            by_channels[known].push_back(std::ssize(nearness_));
        }
        nearness_.push_back(valid / 9);
    }
    for (auto& [channels, holes] : by_channels) {
        partly_known_.push_back({channels, std::move(holes)});
    }
}

Tensor Gaps::start(const SynthesisTarget& target, const Tensor& noise, const Job& job) const {
    Tensor holed = copy_of(noise);
    for (const Index at : free_) {
        holed.values<double>()[at] = NAN;
    }
    const Request filling{.threads = target.request.threads, .dtype = DType::Float64, .masked = true};
    const Tensor foreseen = Executor().compute(filling, holed, job.quiet()).values;
    Tensor start = target.components.front().converted(DType::Float64);
    std::vector<double> variables;
    for (const Index at : free_) {
        const double surprise = noise.values<double>()[at] - foreseen.values<double>()[at];
        variables.push_back(start.values<double>()[at] + (1 - nearness_[variables.size()]) * surprise);
    }
    const Tensor data = target.data.converted(DType::Float64);
    project(variables, &data);
    for (std::size_t variable = 0; variable < free_.size(); ++variable) {
        start.values<double>()[free_[variable]] = variables[variable];
    }
    return start;
}

/// The factors were chosen by eye, on photographs and dust. The second keeps a dead pixel like its
/// neighbours.
double Gaps::restraint(std::size_t variable) const {
    return (0.3 * std::sqrt(fraction_done(free_.size(), element_count(shape_))) + 5 * nearness_[variable]) /
           static_cast<double>(shape_[2] * shape_[3]);
}

void Gaps::keep_known_channels(std::span<double> gradient) const {
    project(gradient, nullptr);
}

void Gaps::project(std::span<double> variables, const Tensor* data) const {
    using Matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
    const auto& [weights, offsets] = to_channels_;
    const Index components = shape_[1];
    for (const auto& [channels, holes] : partly_known_) {
        Matrix known = Eigen::Map<const Matrix>(weights.data(), std::ssize(offsets), components)(
            channels, Eigen::indexing::all);
        // In units of each channel's deviation, so that a faint one is not lost.
        const Eigen::VectorXd scales =
            known.rowwise().norm().unaryExpr([](double norm) { return norm > 0 ? 1 / norm : 0; });
        known = scales.asDiagonal() * known;
        const Matrix inverse = known.completeOrthogonalDecomposition().pseudoInverse();
        Eigen::Map<Matrix> values(variables.data(), components, std::ssize(variables) / components);
        Eigen::VectorXd wanted = Eigen::VectorXd::Zero(std::ssize(channels));
        for (const Index hole : holes) {
            for (Index row = 0; data != nullptr && row < wanted.size(); ++row) {
                wanted[row] =
                    (data->plane<double>(channels[row])[free_[hole]] - offsets[channels[row]]) * scales[row];
            }
            values.col(hole) += inverse * (wanted - known * values.col(hole)).eval();
        }
    }
}

}  // namespace scatterscope
