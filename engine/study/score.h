#pragma once

#include "engine/study/folds.h"

namespace scatterscope {

/// All that decides how much memory a score takes.
struct ScoreSize {
    /// How many folds can be fitted at once, within `request`'s threads and limit. Refuses if not even one
    /// can.
    [[nodiscard]] int workers(const Request& request) const;

    double rows;
    double columns;
    double classes;
    double folds;
    double tested;      ///< The rows of the largest fold.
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

    double accuracy = 0;           ///< Over all rows.
    double chance = 0;             ///< The accuracy of always guessing the largest group.
    double balanced_accuracy = 0;  ///< The mean of the groups' own accuracies.
    double spread = 0;             ///< The standard deviation of `fold_accuracies`.
    std::vector<double> fold_accuracies;
    std::vector<std::vector<Index>> confusion;  ///< By true group, and then by predicted group.
    std::vector<std::string> notes;             ///< What it assumes.
};

}  // namespace scatterscope
