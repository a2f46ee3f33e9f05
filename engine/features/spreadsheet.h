#pragma once

#include "engine/features/label_table.h"
#include "engine/features/name_index.h"
#include "engine/io/csv.h"

namespace scatterscope {

/// A spreadsheet's cells, and how they are laid out. The listed files' own names show that: its separator and
/// its column of files are those that name the most of them, and its heading is the last row above them that
/// is unlike them.
class Spreadsheet {
public:
    /// Refuses one that names none of the files, or that could do so in two ways.
    static Spreadsheet read(const LabelOptions& options, const Listing& listing, const Job& job);

    /// Empty beyond its edges.
    [[nodiscard]] std::string cell(Index row, Index column) const {
        return row >= 0 && column >= 0 && column < std::ssize(rows_[row]) ? rows_[row][column] : "";
    }

    /// Or else its number from 1.
    [[nodiscard]] std::string heading(Index column) const;

    /// Those of the rows that name a file, unless they are empty.
    [[nodiscard]] std::vector<std::string> values(Index column) const;

    Index width = 0;
    Index file_column = -1;
    Index heading_row = -1;
    std::vector<NameIndex::Match> matches;  ///< Of each row.

private:
    Spreadsheet(const std::string& text, char separator);
    void weigh_columns(const NameIndex& index, const LabelOptions& options, const Job& job);
    void find_heading(const LabelOptions& options);
    void require_one_file_column(const NameIndex& index) const;

    std::vector<CsvRow> rows_;
    std::vector<double> weights_;  ///< How likely each column is to be that of the files.
};

/// In any case. An empty one is like no other.
inline bool same_heading(const std::string& one, const std::string& other) {
    return !one.empty() && loosely(one) == loosely(other);
}

}  // namespace scatterscope
