#include "engine/models/anomaly_detector.h"

#include "engine/study/matrices.h"

namespace scatterscope {
namespace {

/// A few thousand rows tell as much as all, and whole maps must not take longer than their classifier.
std::vector<Index> affordable(const DataSet& data, const std::vector<Index>& rows) {
    std::vector<Index> chosen(
        std::min<Index>(std::ssize(rows), std::max<Index>(8'000'000 / data.columns(), 200)));
    for (std::size_t at = 0; at < chosen.size(); ++at) {
        chosen[at] = rows[(2 * at + 1) * rows.size() / (2 * chosen.size())];
    }
    return chosen;
}

AnomalyDetector fitted_to(const DataSet& data, const std::vector<Index>& all, const Job& job) {
    constexpr double least_variance = 1e-6;
    const std::vector<Index> rows = affordable(data, all);
    const auto count = std::min<Index>({8, std::ssize(rows) / 8, data.columns() / 2});
    AnomalyDetector detector;
    detector.scaling = Scaling(data, all);
    // A feature that never varied must count when it does.
    Tally deviations;
    std::ranges::for_each(detector.scaling.gains, [&](double gain) { deviations.add(1 / gain); });
    std::ranges::replace(detector.scaling.gains, 0, deviations.count() > 0 ? 10 / deviations.mean() : 0);
    const Components found(data, rows, detector.scaling, std::max<Index>(count, 1), 4, job);
    const auto size = static_cast<double>(rows.size());
    detector.directions.assign(found.directions.data(), found.directions.data() + count * data.columns());
    for (const double squares : found.squares.head(count)) {
        detector.variances.push_back(std::max(squares / size, least_variance));
    }
    const double rest =
        (found.total - found.squares.head(count).sum()) / size / static_cast<double>(data.columns() - count);
    detector.variances.push_back(std::max(rest, least_variance));
    return detector;
}

}  // namespace

Halves unbroken_halves(Index rows) {
    Halves halves;
    for (Index row = 0; row < rows; ++row) {
        halves[2 * row / rows].push_back(row);
    }
    return halves;
}

AnomalyDetector::AnomalyDetector(const DataSet& data, const Halves& halves, double margin, int threads,
                                 const Job& job) {
    std::array<std::vector<double>, 2> held_out;
    parallel_for(3, threads, job, [&](Index task, int /*worker*/) {
        if (task == 2) {
            *this = fitted_to(data, all_rows(data), job.quiet());
            return;
        }
        const AnomalyDetector other = fitted_to(data, halves[1 - task], job.quiet());
        for (const Index row : affordable(data, halves[task])) {
            held_out[task].push_back(
                other.score(std::vector<double>(data.row(row).begin(), data.row(row).end())));
        }
    });
    std::vector<double>& distances = held_out[0];
    distances.insert(distances.end(), held_out[1].begin(), held_out[1].end());
    // One in a thousand may be an anomaly itself.
    const auto farthest = distances.end() - 1 - std::ssize(distances) / 1000;
    std::ranges::nth_element(distances, farthest);
    limit = margin * std::max(*farthest, 1.0);
}

AnomalyDetector AnomalyDetector::of_logarithms(DataSet data, const Halves& halves, double margin, int threads,
                                               const Job& job) {
    Eigen::Map<Eigen::ArrayXXf> values(data.values.data(), data.columns(), data.rows());
    // Without a floor, the rounding in one flat patch would outweigh all that tells the others apart.
    const Eigen::ArrayXd sizes = values.abs().cast<double>().rowwise().mean();
    const Eigen::ArrayXf floors =
        (1e-2 * (sizes > 0).select(sizes, sizes.mean())).cast<float>().max(std::numeric_limits<float>::min());
    values = (values.abs().colwise() + floors).log();
    AnomalyDetector detector(data, halves, margin, threads, job);
    detector.floors.assign(floors.begin(), floors.end());
    return detector;
}

double AnomalyDetector::score(std::span<const double> features) const {
    using Values = Eigen::Map<const Eigen::ArrayXd>;
    const Index size = std::ssize(features);
    const Index count = std::ssize(variances) - 1;
    Eigen::ArrayXd values = Values(features.data(), size);
    if (!floors.empty()) {
        values = (values.abs() + Values(floors.data(), size)).log();
    }
    const Eigen::VectorXd scaled =
        (values - Values(scaling.means.data(), size)) * Values(scaling.gains.data(), size);
    const Eigen::VectorXd along =
        Eigen::Map<const Eigen::MatrixXd>(directions.data(), size, count).transpose() * scaled;
    const double rest = std::max(scaled.squaredNorm() - along.squaredNorm(), 0.0);
    const double within = count > 0 ? (along.array().square() / Values(variances.data(), count)).mean() : 0;
    return std::sqrt((within + rest / variances.back() / static_cast<double>(size - count)) / 2) / limit;
}

}  // namespace scatterscope
