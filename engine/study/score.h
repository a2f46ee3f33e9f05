#pragma once

#include "engine/study/data_set.h"

namespace scatterscope {

constexpr Index default_folds = 5;

/// The key of a refusal that is about the groups, which no other steps would mend.
constexpr auto groups_key = "groups";

/// Each row's fold. Every group is spread evenly, and a file's pages stay together if its group has enough
/// files. Refuses a group that is too small, by name.
std::vector<Index> assign_folds(const DataSet& data, Index folds);

/// The stratified k-fold accuracy of a ridge classifier on standardised features. The scaling and the penalty
/// are fitted inside each fold.
struct Score {
    /// `request` gives the threads and the memory limit.
    Score(const DataSet& data, Index folds, const Request& request, const Job& job);

    double accuracy = 0;  ///< From 0 to 1, over all rows.
    double spread = 0;    ///< The standard deviation of `fold_accuracies`.
    std::vector<double> fold_accuracies;
    std::vector<std::vector<Index>> confusion;  ///< By true group, and then by predicted group.
};

}  // namespace scatterscope
