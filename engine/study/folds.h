#pragma once

#include "engine/study/data_set.h"

namespace scatterscope {

constexpr Index default_folds = 5;

/// The key of a refusal that is about the groups, which no other steps would mend.
constexpr auto groups_key = "groups";

/// Rows in folds, such that no row is tested on what was learnt from its own stack or from a copy of it.
/// Every group is spread evenly. Only a group that is one stack has its pages split.
struct Folds {
    /// Refuses, by name, a group that is too small to be held out.
    Folds(const DataSet& data, Index wanted, const Job& job);

    Index count;  ///< Fewer than were wanted, if a group has too few stacks or distinct images.
    std::vector<Index> of_row;
    std::vector<std::string> notes;  ///< What was assumed, and why there are fewer folds.
};

/// Rows that go to one fold.
using Unit = std::vector<Index>;

/// Joins the units that share an image, or whose features are nearly the same, as those of a copy in
/// a lossy format are. Each unit's rows are of one group.
std::vector<Unit> join_copies(const DataSet& data, const std::vector<Unit>& units, const Job& job);

}  // namespace scatterscope
