#pragma once

#include <functional>
#include <istream>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace scatterscope {

/// Rows of text and numbers under headings.
struct Table {
    using Cell = std::variant<std::monostate, double, std::string>;

    std::vector<std::string> headings;
    std::vector<std::vector<Cell>> rows;
};

/// Opens a file that holds users' text, so that spreadsheets take it for UTF-8.
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// Whether it has anything but ASCII.
bool needs_byte_order_mark(std::string_view text);

/// Quoted where it must be. Text that a spreadsheet would take for a formula gets an apostrophe before it.
std::string csv_text(std::string_view text);

/// Numbers have a point in any locale, and all the digits that they need.
std::string to_csv(const Table& table);

/// Hands over each cell of a file that we wrote, row after row. Quotation marks are dropped.
void for_each_csv_cell(std::istream& file, const std::function<void(const std::string&)>& take);

}  // namespace scatterscope
