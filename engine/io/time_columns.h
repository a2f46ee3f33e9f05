#pragma once

#include "engine/io/number_table.h"

namespace scatterscope {

/// The columns of a table that only count its rows or give their times, and so are no channels.
struct TimeColumns {
    explicit TimeColumns(const NumberTable& table);

    std::vector<Index> numbers;
    double sample_rate = 0;  ///< Or 0, where their unit is not known.
    bool tell_time = false;  ///< Whether any is more than a count.
    Index uneven_row = 0;    ///< Of the file, if none of them rises evenly. Otherwise 0.
};

/// Whether a column is longer than chance could make one that only rises.
bool only_rises(const NumberTable::Column& column);

}  // namespace scatterscope
