#include "engine/study/ridge.h"

#include <Eigen/Cholesky>

#include "engine/backends/cpu/products/products.h"
#include "engine/study/matrices.h"

namespace scatterscope {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

MatrixXd targets_of(const DataSet& data, std::span<const Index> rows) {
    MatrixXd targets = MatrixXd::Zero(std::ssize(rows), std::ssize(data.classes));
    for (Index at = 0; at < targets.rows(); ++at) {
        targets(at, data.label_of[rows[at]]) = 1;
    }
    return targets;
}

/// Adds `gain` · vectorsᵀ · vectors to the lower half of `sums`.
void add_products(const MatrixXd& vectors, double gain, Eigen::Ref<MatrixXd> sums, int threads,
                  const Job& job) {
    cpu::float64::add_products(
        {vectors.data(), vectors.cols(), vectors.rows(), gain, sums.data(), sums.outerStride()}, threads,
        job);
}

/// Solves by a blocked Cholesky factorisation, which takes the place of the system's lower half. Gives an
/// empty matrix unless the system is positive definite.
MatrixXd solved(MatrixXd& system, MatrixXd targets, int threads, const Job& job) {
    constexpr Index width = 128;
    for (Index first = 0; first < system.rows(); first += width) {
        const Index size = std::min(width, system.rows() - first);
        const Index rest = system.rows() - first - size;
        Eigen::Ref<MatrixXd> corner = system.block(first, first, size, size);
        const Eigen::LLT<Eigen::Ref<MatrixXd>> factor(corner);
        if (factor.info() != Eigen::Success) {
            return {};
        }
        if (rest == 0) {
            break;
        }
        const MatrixXd panel =
            factor.matrixL().solve(system.block(first + size, first, rest, size).transpose());
        system.block(first + size, first, rest, size) = panel.transpose();
        add_products(panel, -1, system.bottomRightCorner(rest, rest), threads, job);
    }
    system.triangularView<Eigen::Lower>().solveInPlace(targets);
    system.triangularView<Eigen::Lower>().transpose().solveInPlace(targets);
    return targets;
}

void require_solved(const MatrixXd& solution) {
    if (solution.size() == 0) {
        throw std::runtime_error("the classifier's equations could not be solved");
    }
}

/// From weights of scaled features, with a column for each class.
Classifier unscaled(MatrixXd weights, VectorXd intercepts, const Scaling& scaling) {
    weights.array().colwise() *= Eigen::Map<const Eigen::ArrayXd>(scaling.gains.data(), weights.rows());
    intercepts -= weights.transpose() * Eigen::Map<const VectorXd>(scaling.means.data(), weights.rows());
    return {{weights.data(), weights.data() + weights.size()}, {intercepts.begin(), intercepts.end()}};
}

void hand_over(const MatrixXd& responses, std::span<const Index> rows, const Ridge::Take& take) {
    for (Index at = 0; at < responses.cols(); ++at) {
        take(rows[at], std::span(responses.col(at).data(), responses.rows()));
    }
}

/// Sums over each set, from which any choice of sets can be scaled and fitted without reading its rows again.
class OverFeatures : public Ridge {
public:
    OverFeatures(const DataSet& data, const std::vector<Rows>& sets, int threads, const Job& job)
        : data_(data), threads_(threads), job_(job.quiet()), units_(data, all_rows(data)) {
        const Index size = data.columns();
        const Index classes = std::ssize(data.classes);
        for (const std::span<const Index> rows : sets) {
            Sums& sums = sums_.emplace_back(
                Sums{MatrixXd::Zero(size, size), MatrixXd::Zero(size, classes), VectorXd::Zero(classes)});
            for_each_block<double>(data, rows, units_, job, [&](Index first, const MatrixXd& block) {
                add_products(block.transpose(), 1, sums.products, threads, job_);
                for (Index at = 0; at < block.cols(); ++at) {
                    sums.by_class.col(data.label_of[rows[first + at]]) += block.col(at);
                    ++sums.counts[data.label_of[rows[first + at]]];
                }
            });
            job.report(fraction_done(sums_.size(), sets.size()));
        }
    }

    void respond(const Sets& training, double penalty, const Rows& rows, const Take& take) const override {
        const std::pair fitted = solve(training, penalty);
        for_each_block<double>(data_, rows, units_, job_, [&](Index first, const MatrixXd& block) {
            hand_over((fitted.first.transpose() * block).colwise() + fitted.second,
                      std::span(rows).subspan(first), take);
        });
    }

    [[nodiscard]] Classifier fit(const Sets& training, double penalty) const override {
        const auto [weights, intercepts] = solve(training, penalty);
        return unscaled(weights, intercepts, units_);
    }

private:
    struct Sums {
        MatrixXd products;  ///< Its lower half.
        MatrixXd by_class;
        VectorXd counts;
    };

    [[nodiscard]] std::pair<MatrixXd, VectorXd> solve(const Sets& sets, double penalty) const {
        Sums total = sums_[sets.front()];
        for (const Index set : std::span(sets).subspan(1)) {
            total.products += sums_[set].products;
            total.by_class += sums_[set].by_class;
            total.counts += sums_[set].counts;
        }
        const double count = total.counts.sum();
        const VectorXd mean = total.by_class.rowwise().sum() / count;
        total.products.selfadjointView<Eigen::Lower>().rankUpdate(mean, -count);
        // A penalty in proportion to each feature's variance is the same as standardising it first.
        for (double& squares : total.products.diagonal()) {
            squares = squares > 1e-9 * count ? squares * (1 + penalty) : count;
        }
        const MatrixXd weights =
            solved(total.products, total.by_class - mean * total.counts.transpose(), threads_, job_);
        require_solved(weights);
        return {weights, total.counts / count - weights.transpose() * mean};
    }

    const DataSet& data_;
    int threads_;
    Job job_;
    Scaling units_;  ///< It only keeps the sums in range, and stands in for missing values. A fit undoes it.
    std::vector<Sums> sums_;
};

/// The products of every two rows, scaled as some of the training rows have it.
class OverRows : public Ridge {
public:
    OverRows(const DataSet& data, const std::vector<Rows>& sets, int threads, const Job& job)
        : data_(data), sets_(sets), threads_(threads), job_(job.quiet()) {}

    void prepare(const Sets& scaled_by, const Job& job) override {
        if (std::exchange(scaled_by_, scaled_by) == scaled_by) {
            return;
        }
        scaling_ = Scaling(data_, rows_of(sets_, scaled_by));
        products_.setZero(data_.rows(), data_.rows());
        for (Index first = 0; first < data_.columns(); first += depth) {
            const Eigen::MatrixXf block = scaled_columns(first);
            cpu::float32::add_products(
                {block.data(), block.cols(), block.rows(), 1, products_.data(), products_.rows()}, threads_,
                job_);
            job.report(fraction_done(first + block.rows(), data_.columns()));
        }
    }

    void respond(const Sets& training, double penalty, const Rows& rows, const Take& take) const override {
        const Rows fitted = rows_of(sets_, training);
        const auto [weights, intercepts] = solve(fitted, penalty);
        const MatrixXd products =
            MatrixXd::NullaryExpr(std::ssize(fitted), std::ssize(rows), [&](Index one, Index other) {
                return products_(std::max(fitted[one], rows[other]), std::min(fitted[one], rows[other]));
            });
        hand_over((weights.transpose() * products).colwise() + intercepts, rows, take);
    }

    [[nodiscard]] Classifier fit(const Sets& training, double penalty) const override {
        const Rows fitted = rows_of(sets_, training);
        const auto [by_row, intercepts] = solve(fitted, penalty);
        MatrixXd weights(data_.columns(), by_row.cols());
        for (Index first = 0; first < data_.columns(); first += depth) {
            const MatrixXd block = scaled_columns(first)(Eigen::indexing::all, fitted).cast<double>();
            weights.middleRows(first, block.rows()) = block * by_row;
        }
        return unscaled(weights, intercepts, scaling_);
    }

    static constexpr Index depth = 512;  ///< How many features are scaled at a time.

private:
    /// With a column for each row.
    [[nodiscard]] Eigen::MatrixXf scaled_columns(Index first) const {
        constexpr double farthest = 1e12;  // Its square must fit float32 many times over.
        using Values = Eigen::Map<const Eigen::ArrayXd>;
        Eigen::MatrixXf block(std::min(depth, data_.columns() - first), data_.rows());
        const Values means(&scaling_.means[first], block.rows());
        const Values gains(&scaling_.gains[first], block.rows());
        parallel_for(data_.rows(), threads_, job_, [&](Index row, int /*worker*/) {
            const Eigen::Map<const Eigen::ArrayXf> values(&data_.row(row)[first], block.rows());
            block.col(row) =
                ((values.cast<double>() - means) * gains).min(farthest).max(-farthest).cast<float>();
        });
        return block;
    }

    /// Each row's weight in each class, and the intercepts. `rows` ascend.
    [[nodiscard]] std::pair<MatrixXd, VectorXd> solve(const Rows& rows, double penalty) const {
        const auto count = static_cast<double>(rows.size());
        MatrixXd found;
        // The products were taken in float32, whose rounding must not outweigh the penalty.
        for (const double rounding : {3e-7, 1e-5, 1e-3}) {
            MatrixXd system = products_(rows, rows);
            system.diagonal().array() +=
                (rounding * std::sqrt(count) * system.diagonal().array()).max(penalty * count);
            if (found = solved(system, targets_of(data_, rows), threads_, job_); found.size() > 0) {
                break;
            }
        }
        require_solved(found);
        // Each row's targets sum to 1, so this solves for a column of ones, which the intercepts multiply.
        const VectorXd of_ones = found.rowwise().sum();
        const Eigen::RowVectorXd intercepts = found.colwise().sum() / of_ones.sum();
        return {found - of_ones * intercepts, intercepts.transpose()};
    }

    const DataSet& data_;
    const std::vector<Rows>& sets_;
    int threads_;
    Job job_;
    Sets scaled_by_;
    Scaling scaling_;
    MatrixXd products_;  ///< Its lower half.
};

}  // namespace

void softmax(std::span<float> responses, double sharpness) {
    Eigen::Map<Eigen::ArrayXf> values(responses.data(), std::ssize(responses));
    values = ((values - values.maxCoeff()) * static_cast<float>(sharpness)).max(-80).exp();
    values /= values.sum();
}

void Classifier::classify(std::span<const double> features, std::span<float> probabilities) const {
    const Index classes = std::ssize(intercepts);
    const VectorXd responses =
        Eigen::Map<const MatrixXd>(weights.data(), std::ssize(features), classes).transpose() *
            Eigen::Map<const VectorXd>(features.data(), std::ssize(features)) +
        Eigen::Map<const VectorXd>(intercepts.data(), classes);
    // Far from the training rows, the responses may pass float32's range.
    Eigen::Map<Eigen::ArrayXf>(probabilities.data(), classes) =
        (responses.array() - responses.maxCoeff()).cast<float>();
    softmax(probabilities, sharpness);
}

std::unique_ptr<Ridge> Ridge::of(const DataSet& data, const std::vector<Rows>& sets, int threads,
                                 const Job& job) {
    if (data.columns() < data.rows()) {
        return std::make_unique<OverFeatures>(data, sets, threads, job);
    }
    return std::make_unique<OverRows>(data, sets, threads, job);
}

Ridge::Rows rows_of(const std::vector<Ridge::Rows>& sets, const Ridge::Sets& chosen) {
    Ridge::Rows rows;
    for (const Index set : chosen) {
        rows.insert(rows.end(), sets[set].begin(), sets[set].end());
    }
    std::ranges::sort(rows);
    return rows;
}

double ridge_bytes(double rows, double columns, double classes, double sets) {
    const double fit = columns < rows ? (sets + 1) * columns * (columns + classes) + 2 * columns * classes +
                                            2 * block_size * (columns + classes)
                                      : rows * (2 * rows + 3 * classes + 2 * OverRows::depth);
    return sizeof(double) * (fit + 8 * columns);
}

Classifier fit_classifier(const DataSet& data, double penalty, int threads, const Job& job) {
    const std::vector<Ridge::Rows> sets{all_rows(data)};
    const std::unique_ptr<Ridge> ridge = Ridge::of(data, sets, threads, job);
    ridge->prepare({0}, job);
    return ridge->fit({0}, penalty);
}

}  // namespace scatterscope
