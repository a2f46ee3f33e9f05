// One ridge regression for each class, on targets of 0 and 1. It is solved over features or over rows,
// whichever are fewer.

#include "engine/study/score.h"

#include <fmt/format.h>

#include <Eigen/Cholesky>
#include <numeric>

#include "engine/study/matrices.h"

namespace scatterscope {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;
using Rows = std::vector<Index>;

/// Rows in sets that are held out together. Each fold is made of whole sets.
struct Split {
    explicit Split(const Folds& folds)
        : sets_a_fold(folds.count == 2 ? 2 : 1), sets(folds.count * sets_a_fold) {
        // With two folds, the one that trains is halved, so that a penalty can still be tried inside it.
        std::vector<Index> counts(folds.count);
        for (Index row = 0; const Index fold : folds.of_row) {
            sets[fold * sets_a_fold + counts[fold]++ % sets_a_fold].push_back(row++);
        }
    }

    /// The sets outside a fold, less one more if `held_out` is not −1.
    [[nodiscard]] Rows training_sets(Index fold, Index held_out) const {
        Rows found;
        for (Index set = 0; set < std::ssize(sets); ++set) {
            if (set / sets_a_fold != fold && set != held_out) {
                found.push_back(set);
            }
        }
        return found;
    }

    [[nodiscard]] Rows rows_of(const Rows& chosen) const {
        Rows rows;
        for (const Index set : chosen) {
            rows.insert(rows.end(), sets[set].begin(), sets[set].end());
        }
        return rows;
    }

    [[nodiscard]] Rows test_rows(Index fold) const {
        Rows own(sets_a_fold);
        std::iota(own.begin(), own.end(), fold * sets_a_fold);
        return rows_of(own);
    }

    Index sets_a_fold;
    std::vector<Rows> sets;
};

MatrixXd targets_of(const DataSet& data, std::span<const Index> rows) {
    MatrixXd targets = MatrixXd::Zero(std::ssize(rows), std::ssize(data.groups));
    for (Index at = 0; at < targets.rows(); ++at) {
        targets(at, data.group_of[rows[at]]) = 1;
    }
    return targets;
}

/// Fits some sets with a penalty for each row, and predicts the targets of other rows.
using Fit = std::function<MatrixXd(const Rows& sets, double penalty, const Rows& predicted)>;

/// Sums over each set, from which any choice of sets can be scaled and fitted without reading its rows again.
class OverFeatures {
public:
    OverFeatures(const DataSet& data, const Split& split, int threads, const Job& job)
        : data_(data),
          job_(job.quiet()),
          units_(data, split.rows_of(split.training_sets(-1, -1))),
          sums_(split.sets.size()) {
        const Index size = data.columns();
        const Index classes = std::ssize(data.groups);
        parallel_for(std::ssize(sums_), threads, job, [&](Index set, int /*worker*/) {
            Sums& sums = sums_[set] = {MatrixXd::Zero(size, size), MatrixXd::Zero(size, classes),
                                       VectorXd::Zero(classes)};
            const std::span rows = split.sets[set];
            for_each_block<double>(data, rows, units_, job, [&](Index first, const MatrixXd& block) {
                const MatrixXd targets = targets_of(data, rows.subspan(first, block.cols()));
                sums.products.selfadjointView<Eigen::Lower>().rankUpdate(block);
                sums.by_class += block * targets;
                sums.counts += targets.colwise().sum();
            });
        });
    }

    MatrixXd operator()(const Rows& sets, double penalty, const Rows& predicted) const {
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
        const MatrixXd weights = Eigen::LLT<Eigen::Ref<MatrixXd>>(total.products)
                                     .solve(total.by_class - mean * total.counts.transpose());
        const VectorXd intercepts = total.counts / count - weights.transpose() * mean;
        MatrixXd predictions(std::ssize(predicted), weights.cols());
        for_each_block<double>(data_, predicted, units_, job_, [&](Index first, const MatrixXd& block) {
            predictions.middleRows(first, block.cols()) = block.transpose() * weights;
        });
        return predictions.rowwise() + intercepts.transpose();
    }

private:
    struct Sums {
        MatrixXd products;  ///< Its lower half.
        MatrixXd by_class;
        VectorXd counts;
    };

    const DataSet& data_;
    Job job_;
    Scaling units_;  ///< It only keeps the sums in range, and stands in for missing values. A fit undoes it.
    std::vector<Sums> sums_;
};

/// The products of every two rows, scaled as one fold's training rows have it.
Fit over_rows(const DataSet& data, const Split& split, Index fold, const Job& job) {
    const Scaling scaling(data, split.rows_of(split.training_sets(fold, -1)));
    const auto products = std::make_shared<MatrixXd>(MatrixXd::Zero(data.rows(), data.rows()));
    for (Index first = 0; first < data.columns(); first += block_size) {
        job.check();
        MatrixXd block(std::min(block_size, data.columns() - first), data.rows());
        for (Index row = 0; row < data.rows(); ++row) {
            const std::span values = data.row(row);
            for (Index at = 0; at < block.rows(); ++at) {
                block(at, row) = scaling(values[first + at], first + at);
            }
        }
        products->selfadjointView<Eigen::Lower>().rankUpdate(block.transpose());
    }
    products->triangularView<Eigen::StrictlyUpper>() = products->transpose();
    return [&, products](const Rows& sets, double penalty, const Rows& predicted) -> MatrixXd {
        const Rows rows = split.rows_of(sets);
        const MatrixXd targets = targets_of(data, rows);
        const Eigen::RowVectorXd shares = targets.colwise().mean();
        MatrixXd system = (*products)(rows, rows);
        system.diagonal().array() += penalty * static_cast<double>(rows.size());
        const MatrixXd weights = Eigen::LLT<Eigen::Ref<MatrixXd>>(system).solve(targets.rowwise() - shares);
        return (MatrixXd((*products)(predicted, rows)) * weights).rowwise() + shares;
    };
}

/// Walks by powers of ten for as long as the error on held-out training rows falls.
double chosen_penalty(const DataSet& data, const Split& split, Index fold, const Fit& fit, const Job& job) {
    constexpr std::size_t enough_rows = 500;
    constexpr int lowest = -6;
    constexpr int highest = 3;
    const auto error_at = [&](int power) {
        double error = 0;
        std::size_t tried = 0;
        for (const Index set : split.training_sets(fold, -1)) {
            job.check();
            const Rows sets = split.training_sets(fold, set);
            if (const Rows& rows = split.sets[set]; tried < enough_rows) {
                error += (fit(sets, std::pow(10, power), rows) - targets_of(data, rows)).squaredNorm();
                tried += rows.size();
            }
        }
        return error;
    };
    int best = -2;
    double least = error_at(best);
    for (const int step : {-1, 1}) {
        for (const int start = best;
             best + step >= lowest && best + step <= highest && (step < 0 || start == -2);) {
            const double error = error_at(best + step);
            if (!(error < least)) {
                break;
            }
            least = error;
            best += step;
        }
    }
    return std::pow(10, best);
}

void require_fair(const DataSet& data) {
    const auto not_finite =
        std::ranges::find_if_not(data.values, [](float value) { return std::isfinite(value); });
    if (not_finite != data.values.end()) {
        throw Refusal(
            fmt::format("'{}' has features that are NaN, infinite or too large for float32; leave it out",
                        data.description.files[(not_finite - data.values.begin()) / data.columns()]));
    }
    if (const std::string bias = data.group_storage_bias(); !bias.empty()) {
        throw Refusal(bias, groups_key);
    }
}

}  // namespace

int ScoreSize::workers(const Request& request) const {
    constexpr double bookkeeping = 64;  // For each row and each column: their names, sketches and scalings.
    const bool by_features = columns < rows;
    const double sums = by_features ? std::max(folds, 4.0) * columns * (columns + classes) : 0;
    const double shared = kept_bytes + sizeof(float) * rows * columns +
                          sizeof(double) * (sums + classes * classes + bookkeeping * rows);
    const double fit = by_features ? columns * (columns + 3 * classes) + 2 * tested * classes +
                                         block_size * (columns + 2 * classes)
                                   : rows * (2 * rows + 3 * classes + 2 * block_size);
    const double each = sizeof(double) * fit + bookkeeping * columns;
    require_memory(shared + each, request.memory_limit, "this score",
                   "take fewer features, images or classes");
    constexpr double program_bytes = 30e6;
    return static_cast<int>(std::clamp<double>((request.memory_limit - program_bytes - shared) / each, 1,
                                               std::max(request.threads, 1)));
}

Score::Score(const DataSet& data, Index folds, const Request& request, const Job& job, double kept_bytes) {
    require_fair(data);
    const Folds dealt(data, folds, job);
    const Split split(dealt);
    notes = dealt.notes;
    if (std::ranges::count(data.description.storage, "") > 0) {
        notes.emplace_back(
            "the table does not say in which types its images were stored, so the score assumes "
            "one type; write it again to have that checked");
    }
    const auto rows = static_cast<double>(data.rows());
    const auto classes = static_cast<double>(data.groups.size());
    const auto tested_at_most = split.sets_a_fold * std::ssize(std::ranges::max(split.sets, {}, &Rows::size));
    const int workers = ScoreSize{rows,
                                  static_cast<double>(data.columns()),
                                  classes,
                                  static_cast<double>(dealt.count),
                                  static_cast<double>(tested_at_most),
                                  kept_bytes}
                            .workers(request);
    const bool by_features = data.columns() < data.rows();
    const Fit shared = by_features ? Fit(OverFeatures(data, split, workers, job.part(0, 0.4))) : Fit();
    Rows predicted(data.rows());
    fold_accuracies.resize(dealt.count);
    parallel_for(dealt.count, workers, job.part(0.4, 1), [&](Index fold, int /*worker*/) {
        const Fit fit = by_features ? Fit(std::cref(shared)) : over_rows(data, split, fold, job);
        const Rows tested = split.test_rows(fold);
        const MatrixXd scores =
            fit(split.training_sets(fold, -1), chosen_penalty(data, split, fold, fit, job), tested);
        Index right = 0;
        for (Index at = 0; at < scores.rows(); ++at) {
            scores.row(at).maxCoeff(&predicted[tested[at]]);
            right += predicted[tested[at]] == data.group_of[tested[at]] ? 1 : 0;
        }
        fold_accuracies[fold] = static_cast<double>(right) / static_cast<double>(tested.size());
    });
    release_freed_memory();
    confusion.assign(data.groups.size(), Rows(data.groups.size()));
    for (Index row = 0; row < data.rows(); ++row) {
        ++confusion[data.group_of[row]][predicted[row]];
    }
    for (std::size_t group = 0; group < confusion.size(); ++group) {
        const auto size = static_cast<double>(std::reduce(confusion[group].begin(), confusion[group].end()));
        const auto right = static_cast<double>(confusion[group][group]);
        accuracy += right;
        balanced_accuracy += right / size;
        chance = std::max(chance, size / rows);
    }
    accuracy /= rows;
    balanced_accuracy /= classes;
    Tally over_folds;
    std::ranges::for_each(fold_accuracies, [&](double each) { over_folds.add(each); });
    spread = over_folds.deviation();
}

std::string Score::text() const {
    return fmt::format(
        "accuracy {:.1f}% ± {:.1f}% over {} folds (chance {:.1f}%), balanced accuracy {:.1f}% (chance "
        "{:.1f}%)",
        100 * accuracy, 100 * spread, fold_accuracies.size(), 100 * chance, 100 * balanced_accuracy,
        100 * balanced_chance());
}

}  // namespace scatterscope
