#pragma once

#include <filesystem>
#include <functional>
#include <istream>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "engine/core/job.h"

namespace scatterscope {

/// Rows of text and numbers under headings.
struct Table {
    using Cell = std::variant<std::monostate, double, std::string>;

    std::vector<std::string> headings;
    std::vector<std::vector<Cell>> rows;
};

/// The number with the fewest digits that gives this float32.
double shortest(float value);

/// Opens a file that holds users' text, so that spreadsheets take it for UTF-8.
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// Whether it has anything but ASCII.
bool needs_byte_order_mark(std::string_view text);

/// Quoted where it must be. Text that a spreadsheet would take for a formula gets an apostrophe before it.
std::string csv_text(std::string_view text);

/// Numbers have a point in any locale, and all the digits that they need.
std::string to_csv(const Table& table);

/// Refuses a name that is not a CSV file's, or a place that cannot be written.
void require_csv_target(const std::filesystem::path& target,
                        const std::vector<std::filesystem::path>& inputs);

void write_csv(const Table& table, const std::filesystem::path& target, const Job& job);

/// Hands over each row, as RFC 4180 has it, with any kind of line end. Refuses a quotation that is not
/// closed.
using CsvRow = std::vector<std::string>;
void for_each_csv_row(std::istream& file, char separator, const std::function<void(CsvRow&)>& take);

}  // namespace scatterscope
