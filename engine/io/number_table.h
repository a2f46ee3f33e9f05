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
        /// Its cells above the numbers: any title, its name, and such things as its unit.
        std::vector<std::string> headings;
        std::string name;
        std::vector<double> values;
        std::string fault;  ///< Names its first cell that is no number.
        Index numbers = 0;

        /// Of a column of dates or clock times, whose values are then seconds from this one.
        std::optional<long double> first_time;
        bool could_be_minutes = false;  ///< Its clock times are such as 12:05, which were read as hours.
        bool has_grouped_digits = false;
    };

    std::vector<Column> columns;
    Index first_row = 0;  ///< Of the numbers, counted from 1.
    std::string warning;
};

}  // namespace scatterscope
