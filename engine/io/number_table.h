#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "engine/core/shape.h"

namespace scatterscope {

/// A text file of any titles and headings, and then rows of numbers. An empty cell is NaN.
struct NumberTable {
    /// Refuses a file that has no such rows, or rows of two lengths.
    static NumberTable read(const std::filesystem::path& path, double memory_limit);

    struct Column {
        std::string heading;  ///< With what any rows below the first heading say, such as its unit.
        std::string name;
        std::vector<double> values;
        std::string fault;  ///< Names its first cell that is no number.
        Index numbers = 0;
        std::optional<long double> first_time;  ///< Of a column of dates or times of day.
    };

    std::vector<Column> columns;
    Index first_row = 0;  ///< Of the numbers, counted from 1.
};

}  // namespace scatterscope
