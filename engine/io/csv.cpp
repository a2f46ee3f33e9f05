#include "engine/io/csv.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/spirit/home/x3.hpp>

#include "engine/core/shape.h"
#include "engine/core/text.h"
#include "engine/io/file_names.h"
#include "engine/io/staged_files.h"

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

double shortest(float value) {
    return parse_number<double>(fmt::to_string(value)).value_or(value);
}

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

void for_each_csv_row(std::istream& file, char separator, const std::function<void(CsvRow&)>& take) {
    namespace x3 = boost::spirit::x3;
    const auto blanks = x3::omit[*x3::lit(' ')];
    const auto quoted = '"' >> *(('"' >> x3::char_('"')) | ~x3::char_('"')) >> '"';
    const auto plain = !x3::lit('"') >> *(x3::char_ - separator - x3::eol);
    const auto quoted_cell = x3::rule<class Quoted, std::string>() = blanks >> quoted >> blanks;
    const auto plain_cell = x3::rule<class Plain, std::string>() = plain;
    const auto row = (quoted_cell | plain_cell) % separator >> (x3::eol | x3::eoi);
    Index number = 0;
    for (std::string text, line; std::getline(file, text);) {
        // A quoted cell may hold line ends.
        for (auto marks = std::ranges::count(text, '"'); marks % 2 == 1 && std::getline(file, line);) {
            marks += std::ranges::count(line, '"');
            text.append("\n").append(line);
        }
        text += '\n';
        for (auto at = text.cbegin(); at != text.cend(); ++number) {
            CsvRow cells;
            if (!x3::parse(at, text.cend(), row, cells)) {
                throw Refusal(fmt::format(
                    "row {} has a quotation mark that is not closed at the end of its cell", number + 1));
            }
            take(cells);
        }
    }
}

void require_csv_target(const std::filesystem::path& target,
                        const std::vector<std::filesystem::path>& inputs) {
    if (target.extension() != ".csv") {
        refuse_target(target, "it would be a table, so end its name in .csv");
    }
    require_writable(target, inputs);
}

void write_csv(const Table& table, const std::filesystem::path& target, const Job& job) {
    StagedFiles files(job);
    files.add(target, {bytes_of(to_csv(table))});
    files.commit();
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
