#include "engine/study/score.h"

#include <fmt/format.h>

#include <numeric>

#include "engine/study/ridge.h"
#include "engine/study/statistics.h"

namespace scatterscope {
namespace {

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

    /// The training sets whose rows standardise a fold's features. Each scaling costs as much as the rest of
    /// the fit, so where half of the folds hold enough rows, that half serves every fold of the other.
    [[nodiscard]] Rows scaling_sets(Index fold) const {
        constexpr std::size_t enough_rows = 500;
        const Index middle = std::ssize(sets) / sets_a_fold / 2;
        Rows others = training_sets(fold, -1);
        std::erase_if(others, [&](Index set) { return (set / sets_a_fold < middle) == (fold < middle); });
        return rows_of(sets, others).size() >= enough_rows ? others : training_sets(fold, -1);
    }

    [[nodiscard]] Rows test_rows(Index fold) const {
        Rows own(sets_a_fold);
        std::iota(own.begin(), own.end(), fold * sets_a_fold);
        return rows_of(sets, own);
    }

    Index sets_a_fold;
    std::vector<Rows> sets;
};

/// Moves by powers of ten for as long as the error on held-out training rows falls.
double chosen_penalty(const DataSet& data, const Split& split, Index fold, const Ridge& ridge) {
    constexpr std::size_t enough_rows = 500;
    constexpr int lowest = -6;
    constexpr int highest = 3;
    const auto error_at = [&](int power) {
        double error = 0;
        std::size_t tried = 0;
        for (const Index set : split.training_sets(fold, -1)) {
            if (const Rows& rows = split.sets[set]; tried < enough_rows) {
                ridge.respond(split.training_sets(fold, set), std::pow(10, power), rows,
                              [&](Index row, std::span<const double> responses) {
                                  error += std::inner_product(responses.begin(), responses.end(),
                                                              responses.begin(),
                                                              1 - 2 * responses[data.label_of[row]]);
                              });
                tried += rows.size();
            }
        }
        return error;
    };
    constexpr int start = -2;
    int best = start;
    double least = error_at(best);
    for (const int step : {-1, 1}) {
        while (best + step >= lowest && best + step <= highest) {
            const double error = error_at(best + step);
            if (!(error < least)) {
                break;
            }
            least = error;
            best += step;
        }
        if (best != start) {
            break;
        }
    }
    return std::pow(10, best);
}

/// Temperature scaling: the sharpness at which held-out rows find their own classes likeliest. As in Platt's
/// method, each target is a little under 1, so that a few rows with no mistake do not claim certainty.
double fitted_sharpness(const DataSet& data, std::span<const float> responses) {
    constexpr Index enough_values = 500'000;
    const Index classes = std::ssize(data.classes);
    const double doubt = 1 / static_cast<double>(data.rows() + 2);
    std::array<double, 2> powers{-2, 3};
    std::vector<float> probabilities;
    for (int round = 0; round < 16; ++round) {
        const double middle = std::midpoint(powers[0], powers[1]);
        double slope = 0;
        for (Index row = 0; row < data.rows(); row += ceil_div(std::ssize(responses), enough_values)) {
            const std::span own = responses.subspan(row * classes, classes);
            probabilities.assign(own.begin(), own.end());
            softmax(probabilities, std::pow(10, middle));
            const double truth = own[data.label_of[row]];
            const double others =
                (std::reduce(own.begin(), own.end(), 0.0) - truth) / static_cast<double>(classes - 1);
            slope += std::inner_product(own.begin(), own.end(), probabilities.begin(),
                                        -std::lerp(truth, others, doubt));
        }
        powers[slope > 0 ? 1 : 0] = middle;
    }
    return std::pow(10, powers[0]);
}

Rows by_confidence(const Score& score, const std::function<bool(Index)>& wanted) {
    Rows rows(score.predicted.size());
    std::iota(rows.begin(), rows.end(), 0);
    std::erase_if(rows, std::not_fn(wanted));
    std::ranges::sort(rows, {}, [&](Index row) { return std::pair(-score.confidence(row), row); });
    return rows;
}

void require_fair(const DataSet& data) {
    const auto not_finite =
        std::ranges::find_if_not(data.values, [](float value) { return std::isfinite(value); });
    if (not_finite != data.values.end()) {
        throw Refusal(
            fmt::format("'{}' has features that are NaN, infinite or too large for float32; leave it out",
                        data.description.files[(not_finite - data.values.begin()) / data.columns()]));
    }
    if (const std::string bias = data.class_storage_bias(); !bias.empty()) {
        throw Refusal(bias, classes_key);
    }
}

}  // namespace

void ScoreSize::require_room(double memory_limit) const {
    constexpr double bookkeeping = 64;  // For each row: its name and its sketch.
    require_memory(kept_bytes + sizeof(float) * rows * (columns + classes) +
                       sizeof(double) * (classes * classes + bookkeeping * rows) +
                       ridge_bytes(rows, columns, classes, std::max(folds, 4.0)),
                   memory_limit, "this score", "take fewer features, images or classes");
}

Score::Score(const DataSet& data, Index folds, const Request& request, const Job& job, double kept_bytes) {
    require_fair(data);
    const Folds dealt(data, folds, job);
    const Split split(dealt);
    notes = dealt.notes;
    grouped = !data.description.groups.empty();
    if (std::ranges::count(data.description.storage, "") > 0) {
        notes.emplace_back(
            "the table does not say in which types its images were stored, so the score assumes "
            "one type; write it again to have that checked");
    }
    const auto rows = static_cast<double>(data.rows());
    const auto classes = static_cast<double>(data.classes.size());
    ScoreSize{rows, static_cast<double>(data.columns()), classes, static_cast<double>(dealt.count),
              kept_bytes}
        .require_room(request.memory_limit);
    fold_of = dealt.of_row;
    predicted.resize(data.rows());
    probabilities.resize(data.rows() * data.classes.size());
    const auto own_probabilities = [&](Index row) {
        return std::span(probabilities).subspan(row * data.classes.size(), data.classes.size());
    };
    std::unique_ptr<Ridge> ridge = Ridge::of(data, split.sets, request.threads, job.part(0, 0.2));
    const Job fitting = job.part(0.2, 1);
    std::vector<double> penalties;
    for (Index fold = 0; fold < dealt.count; ++fold) {
        const Rows training = split.training_sets(fold, -1);
        ridge->prepare(split.scaling_sets(fold), fitting.part(fold, fold + 1, dealt.count));
        const Rows tested = split.test_rows(fold);
        double right = 0;
        ridge->respond(training, penalties.emplace_back(chosen_penalty(data, split, fold, *ridge)), tested,
                       [&](Index row, std::span<const double> responses) {
                           predicted[row] = std::ranges::max_element(responses) - responses.begin();
                           std::ranges::transform(responses, own_probabilities(row).begin(), [](double each) {
                               return static_cast<float>(std::clamp(each, -1e30, 1e30));
                           });
                           right += predicted[row] == data.label_of[row] ? 1 : 0;
                       });
        fold_accuracies.push_back(right / static_cast<double>(tested.size()));
        fitting.report(fraction_done(fold + 1, dealt.count));
    }
    ridge.reset();
    os::release_freed_memory();
    std::ranges::sort(penalties);
    penalty = penalties[penalties.size() / 2];
    sharpness = fitted_sharpness(data, probabilities);
    confusion.assign(data.classes.size(), Rows(data.classes.size()));
    for (Index row = 0; row < data.rows(); ++row) {
        softmax(own_probabilities(row), sharpness);
        ++confusion[data.label_of[row]][predicted[row]];
    }
    for (std::size_t label = 0; label < confusion.size(); ++label) {
        const auto size = static_cast<double>(std::reduce(confusion[label].begin(), confusion[label].end()));
        const auto right = static_cast<double>(confusion[label][label]);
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

std::vector<Index> Score::mistakes(const DataSet& data) const {
    return by_confidence(*this, [&](Index row) { return predicted[row] != data.label_of[row]; });
}

std::vector<Index> Score::taken_for(const DataSet& data, Index label, Index guess) const {
    return by_confidence(*this,
                         [&](Index row) { return data.label_of[row] == label && predicted[row] == guess; });
}

Table Score::predictions(const DataSet& data) const {
    Table table{{"file", "label", "predicted", "fold"}};
    std::ranges::copy(data.classes, std::back_inserter(table.headings));
    auto next = probabilities.begin();
    for (Index row = 0; row < data.rows(); ++row) {
        std::vector<Table::Cell>& cells = table.rows.emplace_back(
            std::vector<Table::Cell>{data.description.files[row], data.classes[data.label_of[row]],
                                     data.classes[predicted[row]], static_cast<double>(fold_of[row])});
        while (cells.size() < table.headings.size()) {
            cells.emplace_back(shortest(*next++));
        }
    }
    return table;
}

std::string Score::text() const {
    return fmt::format(
        "accuracy {:.1f}% ± {:.1f}% over {} folds{} (chance {:.1f}%), balanced accuracy {:.1f}% (chance "
        "{:.1f}%)",
        100 * accuracy, 100 * spread, fold_accuracies.size(), grouped ? " of whole groups" : "", 100 * chance,
        100 * balanced_accuracy, 100 * balanced_chance());
}

}  // namespace scatterscope
