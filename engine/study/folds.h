#pragma once

#include "engine/study/data_set.h"

namespace scatterscope {

constexpr Index default_folds = 5;

/// The key of a refusal that is about the classes, which no other steps would mend.
constexpr auto classes_key = "classes";

/// Rows in folds, such that no row is tested on what was learnt from its own stack or group, or from a copy
/// of it. Every class is spread evenly. Only a class that is one stack has its pages split.
struct Folds {
    /// Refuses, by name, a class that is too small to be held out.
    Folds(const DataSet& data, Index wanted, const Job& job);

    Index count;  ///< Fewer than were wanted, if a class has too few stacks or distinct images.
    std::vector<Index> of_row;
    std::vector<std::string> notes;  ///< What was assumed, and why there are fewer folds.
};

/// Rows that go to one fold.
using Unit = std::vector<Index>;

/// Joins the units that share a name in `sources` or an image, or whose features are nearly the same, as
/// those of a copy in a lossy format are. Each unit's rows are of one class.
std::vector<Unit> join_copies(const DataSet& data, const std::vector<Unit>& units,
                              const std::vector<std::string>& sources, const Job& job);

}  // namespace scatterscope
