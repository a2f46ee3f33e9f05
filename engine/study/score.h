#pragma once

#include "engine/io/csv.h"
#include "engine/study/folds.h"

namespace scatterscope {

/// All that decides how much memory a score takes.
struct ScoreSize {
    /// Refuses a score that would pass the limit.
    void require_room(double memory_limit) const;

    double rows;
    double columns;
    double classes;
    double folds;
    double kept_bytes;  ///< What the caller holds meanwhile.
};

/// The stratified k-fold accuracy of a ridge classifier on standardised features. The scaling and the penalty
/// are fitted inside each fold. All shares are from 0 to 1.
struct Score {
    /// `request` gives the threads and the memory limit. Refuses a data set whose score would mislead.
    Score(const DataSet& data, Index folds, const Request& request, const Job& job, double kept_bytes = 0);

    /// What guessing gives of `balanced_accuracy`.
    [[nodiscard]] double balanced_chance() const { return 1 / static_cast<double>(confusion.size()); }

    /// As in "accuracy 91.0% ± 1.2% over 5 folds (chance 75.0%), balanced accuracy 84.0% (chance 50.0%)".
    [[nodiscard]] std::string text() const;

    /// The rows that were predicted wrongly, the most confident first.
    [[nodiscard]] std::vector<Index> mistakes(const DataSet& data) const;

    /// Those of one cell of the confusion matrix, likewise.
    [[nodiscard]] std::vector<Index> taken_for(const DataSet& data, Index label, Index guess) const;

    /// The probability of the predicted class.
    [[nodiscard]] double confidence(Index row) const {
        return probabilities[row * confusion.size() + predicted[row]];
    }

    /// A row for each image: its file, true and predicted labels and fold, and each class's probability.
    [[nodiscard]] Table predictions(const DataSet& data) const;

    double accuracy = 0;           ///< Over all rows.
    double chance = 0;             ///< The accuracy of always guessing the largest class.
    double balanced_accuracy = 0;  ///< The mean of the classes' own accuracies.
    double spread = 0;             ///< The standard deviation of `fold_accuracies`.
    std::vector<double> fold_accuracies;
    std::vector<std::vector<Index>> confusion;  ///< By true class, and then by predicted class.
    bool grouped = false;                       ///< Whether a table's groups were held out whole.
    std::vector<std::string> notes;             ///< What it assumes.

    // Of each row, while it was held out.
    std::vector<Index> fold_of;
    std::vector<Index> predicted;
    std::vector<float> probabilities;  ///< Of each class.

    // For a classifier of all the rows.
    double penalty = 0;
    double sharpness = 1;
};

}  // namespace scatterscope
