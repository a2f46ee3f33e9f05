#include "engine/io/csv.h"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <algorithm>
#include <boost/tokenizer.hpp>

#include "engine/core/text.h"
#include "engine/io/file_names.h"

namespace scatterscope {
namespace {

std::string csv_cell(const Table::Cell& cell) {
    if (const auto* const number = std::get_if<double>(&cell)) {
        return fmt::to_string(*number);
    }
    const auto* const text = std::get_if<std::string>(&cell);
    return text != nullptr ? csv_text(*text) : "";
}

}  // namespace

bool needs_byte_order_mark(std::string_view text) {
    return std::ranges::any_of(as_text(text), [](unsigned char byte) { return byte >= 0x80; });
}

std::string csv_text(std::string_view text) {
    const bool formula = (trim(text).find_first_of("=+-@") == 0 && !parse_number<int>(text)) ||
                         text.find_first_of("\t\r") == 0;
    std::string cell = formula ? "'" : "";
    for (const char character : as_text(text)) {
        cell.append(character == '"' ? 2 : 1, character);
    }
    // Some locales' spreadsheets split at semicolons, and some importers at tabs.
    return text.find_first_of(",;\t\"\r\n") == std::string_view::npos ? cell : fmt::format("\"{}\"", cell);
}

void for_each_csv_cell(std::istream& file, const std::function<void(const std::string&)>& take) {
    using Letters = std::istreambuf_iterator<char>;
    const boost::escaped_list_separator<char> cells("", ",\n", "\"");
    for (const std::string& cell :
         boost::tokenizer<boost::escaped_list_separator<char>, Letters>(file, {}, cells)) {
        take(cell);
    }
}

std::string to_csv(const Table& table) {
    std::string text;
    const auto add_line = [&](const auto& cells, auto spell) {
        std::vector<std::string> spelled(cells.size());
        std::ranges::transform(cells, spelled.begin(), spell);
        text += fmt::format("{}\n", fmt::join(spelled, ","));
    };
    add_line(table.headings, csv_text);
    for (const auto& row : table.rows) {
        add_line(row, csv_cell);
    }
    return needs_byte_order_mark(text) ? std::string(byte_order_mark) + text : text;
}

}  // namespace scatterscope
