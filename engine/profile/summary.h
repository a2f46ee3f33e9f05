#pragma once

#include "engine/io/csv.h"
#include "engine/profile/run_set.h"

namespace scatterscope {

/// Every figure of every run that is shown.
Table summary_table(const RunSet& run_set);

/// A cell in the list of runs.
struct ListCell {
    std::string heading;
    std::string text;
    double rank = 0;  ///< What it sorts by.
};

/// The list of runs has the same columns in every front end. The first two are the number and the name.
std::vector<ListCell> list_row(const RunSet& run_set, const RunSet::Entry& entry);

}  // namespace scatterscope
