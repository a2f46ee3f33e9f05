#include "engine/io/number_table.h"

#include <chrono>
#include <fstream>
#include <set>
#include <span>
#include <sstream>

#include "engine/core/text.h"
#include "engine/io/csv.h"
#include "engine/io/input.h"

namespace scatterscope {
namespace {

constexpr double not_given = std::numeric_limits<double>::quiet_NaN();

std::optional<std::chrono::sys_days> date_in(std::string_view text) {
    const std::vector<std::string_view> fields = split(text, '-');
    const auto number = [&](std::size_t at) { return parse_number<short>(fields[at]).value_or(0); };
    if (fields.size() != 3 || fields[0].size() != 4 || fields[1].size() > 2 || fields[2].size() > 2) {
        return std::nullopt;
    }
    const std::chrono::year_month_day date = std::chrono::year(number(0)) / number(1) / number(2);
    return number(0) > 0 && date.ok() ? std::optional<std::chrono::sys_days>(date) : std::nullopt;
}

/// The seconds of a time as in 2024-03-01 12:00:00.25, 12:00:00.25 or 0:00.25. Any zone is passed over.
std::optional<long double> seconds_in(std::string text) {
    std::ranges::replace(text, ',', '.');
    const std::string_view digits = std::string_view(text).substr(0, text.find_first_not_of("0123456789-"));
    const std::optional<std::chrono::sys_days> date = date_in(digits);
    std::string_view clock =
        std::string_view(text).substr(date ? std::min(digits.size() + 1, text.size()) : 0);
    clock = clock.substr(0, date ? clock.find_first_of("Z+- ") : clock.size());
    const std::vector<std::string_view> fields = split(clock, ':');
    if (fields.size() > 3 || (fields.size() == 1 && (!date || !clock.empty()))) {
        return std::nullopt;
    }
    long double seconds = 0;
    for (const std::string_view field : std::span(fields).first(clock.empty() ? 0 : fields.size())) {
        const std::optional<double> number = parse_number<double>(field);
        if (!number) {
            return std::nullopt;
        }
        seconds = 60 * seconds + *number;
    }
    seconds *= fields.size() == 2 && clock.find('.') == std::string_view::npos ? 60 : 1;
    return seconds + (date ? std::chrono::duration<long double>(date->time_since_epoch()).count() : 0);
}

class TableParser : public NumberTable {
public:
    TableParser(const std::filesystem::path& path, double memory_limit) : memory_limit_(memory_limit) {
        std::ifstream file(path, std::ios::binary);
        std::string start(262'144, '\0');
        start.resize(file.read(start.data(), std::ssize(start)).gcount());
        if (start.find('\0') != std::string::npos) {
            throw Refusal("it is not text in UTF-8; save it as \"CSV UTF-8\"");
        }
        learn_from(
            trim(std::string_view(start).substr(0, file.eof() ? start.size() : start.find_last_of("\r\n"))));
        file.clear();
        file.seekg(start.starts_with(byte_order_mark) ? std::ssize(byte_order_mark) : 0);
        for_each_csv_row(file, separator_, [this](CsvRow& row) { add(row); });
        if (columns.empty()) {
            throw Refusal("it is not an image, and it has no rows of numbers, so it holds no signal");
        }
    }

private:
    /// Finds the separator and a typical row among the last lines of some text, since titles may hold
    /// anything.
    void learn_from(std::string_view text) {
        constexpr int most_lines = 8;
        std::size_t best = 0;
        for (int count = 0; count < most_lines && !text.empty(); ++count) {
            const std::size_t first = text.find_last_of("\r\n") + 1;
            const std::string line(text.substr(first));
            text = trim(text.substr(0, first));
            for (const char separator : {'\t', ';', '|', ',', ' '}) {
                std::istringstream stream(line);
                if (line.find(separator) == std::string::npos && separator != ' ') {
                    continue;
                }
                const char earlier = std::exchange(separator_, separator);
                std::vector<bool> kinds;
                try {
                    for_each_csv_row(stream, separator, [&](CsvRow& row) {
                        tidy(row);
                        std::ranges::transform(row, std::back_inserter(kinds),
                                               [this](const std::string& cell) { return is_value(cell); });
                    });
                } catch (const Refusal&) {
                    kinds.clear();  // It is part of a quoted cell.
                }
                const auto values = static_cast<std::size_t>(std::ranges::count(kinds, true));
                separator_ = values > best ? separator : earlier;
                holds_values_ = values > best ? kinds : holds_values_;
                best = std::max(best, values);
                break;
            }
        }
        separator_ = holds_values_.size() == 1 ? ',' : separator_;
    }

    void tidy(CsvRow& row) const {
        for (std::string& cell : row) {
            cell = trim(cell);
            cell = cell.size() > 1 && cell.front() == '\'' && cell.back() == '\''
                       ? cell.substr(1, cell.size() - 2)
                       : cell;
        }
        // Between spaces, a unit in brackets belongs to the heading before it.
        for (std::size_t at = row.size(); separator_ == ' ' && at-- > 0;) {
            if (row[at].empty() || (at > 0 && row[at].find_first_of("[(") == 0)) {
                row[at > 0 ? at - 1 : 0] += row[at];
                row.erase(row.begin() + static_cast<Index>(at));
            }
        }
    }

    /// Beside another separator, a comma is a decimal mark.
    [[nodiscard]] std::optional<double> number_in(std::string cell) const {
        static const std::set<std::string> gaps{"", "NA", "N/A", "n/a", "#N/A", "null", "None", "-"};
        if (gaps.contains(cell)) {
            return not_given;
        }
        if (separator_ != ',' && cell.find('.') == std::string::npos) {
            std::ranges::replace(cell, ',', '.');
        }
        return parse_number<double>(std::string_view(cell).substr(cell.starts_with('+') ? 1 : 0));
    }

    [[nodiscard]] bool is_value(const std::string& cell) const {
        const std::optional<double> number = number_in(cell);
        return number ? !std::isnan(*number) : seconds_in(cell).has_value();
    }

    /// As pandas heads its columns, with 0, 1, 2 and so on.
    [[nodiscard]] bool is_numbering(const CsvRow& row) const {
        const std::span cells = std::span(row).subspan(row.front().empty() ? 1 : 0);
        Index next = cells.empty() ? 0 : parse_number<Index>(cells.front()).value_or(0) % 1'000'000;
        return headings_.empty() && std::ranges::all_of(cells, [&](const std::string& cell) {
                   return cell == std::to_string(next++);
               });
    }

    /// A row with both words and numbers where later rows have numbers is the heading, unless there was one.
    [[nodiscard]] bool starts_numbers(const CsvRow& row) {
        const auto values =
            std::ranges::count_if(row, [this](const std::string& cell) { return is_value(cell); });
        if (is_numbering(row) && (row.size() > 2 || row.front().empty())) {
            return false;
        }
        if (is_numbering(row) && row.front() == "0") {
            warning = fmt::format(
                "starts with the row '{}', which was read as a sample; delete it if it is a heading",
                fmt::join(row, ","));
        }
        if (row.size() != holds_values_.size()) {
            return values == std::ssize(row) && (values > 1 || !headings_.empty());
        }
        bool has_words = false;
        for (std::size_t number = 0; number < row.size(); ++number) {
            has_words =
                has_words || (holds_values_[number] && !number_in(row[number]) && !seconds_in(row[number]));
        }
        const bool follows_heading =
            !headings_.empty() && headings_.back().size() == row.size() && !headings_.back().back().empty();
        return values > 0 && (!has_words || follows_heading);
    }

    void start_columns(const CsvRow& row) {
        first_row = row_;
        columns.resize(row.size());
        if (separator_ == ',' && !headings_.empty() && 2 * headings_.back().size() == row.size()) {
            refuse_decimal_commas();
        }
        // A title has fewer cells than the names below it.
        std::size_t most_cells = 0;
        for (const CsvRow& heading : headings_) {
            const std::size_t cells = heading.size() - std::ranges::count(heading, "");
            for (std::size_t number = 0; heading.size() == row.size() && number < row.size(); ++number) {
                Column& column = columns[number];
                column.headings.resize(cells > most_cells ? 0 : column.headings.size());
                column.headings.push_back(heading[number]);
            }
            most_cells = heading.size() == row.size() ? std::max(most_cells, cells) : most_cells;
        }
        for (Column& column : columns) {
            column.name = column.headings.empty() ? "" : column.headings.front();
        }
    }

    [[noreturn]] static void refuse_decimal_commas() {
        throw Refusal(
            "its commas could be separators or decimal marks; save it with decimal points, or give each "
            "column a heading");
    }

    void add(CsvRow& row) {
        ++row_;
        tidy(row);
        const bool blank = std::ranges::all_of(row, &std::string::empty);
        if (blank && (columns.empty() || row.size() != columns.size() || columns.size() == 1)) {
            blank_rows_ += columns.size() == 1 ? 1 : 0;
            return;
        }
        if (row.front().starts_with('#') && row.front() != "#N/A" && !row.front().ends_with('!')) {
            row.front() = trim(std::string_view(row.front()).substr(1));
            std::erase(row, separator_ == ' ' ? "" : "#");
            headings_.assign(columns.empty() ? 1 : 0, row);  // NumPy writes its heading as a comment.
            return;
        }
        if (columns.empty() && !starts_numbers(row)) {
            headings_.push_back(row);
            return;
        }
        if (columns.empty()) {
            start_columns(row);
        }
        add_numbers(row, blank);
    }

    /// Empty rows are gaps if more follows, and nothing at the end.
    void add_numbers(const CsvRow& row, bool blank) {
        if (blank) {
            ++blank_rows_;
            return;
        }
        if (row.size() != columns.size()) {
            throw Refusal(fmt::format("row {} has {}, and those above it have {}; the file may be cut short",
                                      row_, counted(std::ssize(row), "cell"), columns.size()));
        }
        // Growing lists are held twice while they move, and again as the result.
        require_memory(3.0 * sizeof(double) * static_cast<double>(row_ * std::ssize(columns)), memory_limit_,
                       "it", too_large_to_read);
        for (std::size_t number = 0; number < row.size(); ++number) {
            add_cell(row[number], number);
        }
        blank_rows_ = 0;
    }

    void add_cell(const std::string& cell, std::size_t number) {
        Column& column = columns[number];
        column.values.insert(column.values.end(), blank_rows_, not_given);
        std::optional<double> value = number_in(cell);
        if (const std::size_t mark = cell.find_first_of(".,"); value && mark != std::string::npos) {
            require_one_decimal_mark(cell[mark], cell);
        }
        if (const auto time = value ? std::nullopt : seconds_in(cell)) {
            value = since_first(*time, column);
            column.could_be_minutes = cell.size() <= 5 && cell.find_first_of(".,") == std::string::npos;
        }
        if (!value && column.fault.empty()) {
            column.fault = fmt::format("row {} has '{}' in column {}, which is not a number", row_,
                                       as_text(cell.substr(0, 40)), number + 1);
            column.has_grouped_digits =
                cell.find_first_not_of("+-0123456789.,' \u00A0\u202F") == std::string::npos;
        }
        const bool has_leading_zero =
            cell.size() > 1 && cell[0] == '0' && cell.find_first_not_of("0123456789") == std::string::npos;
        if (has_leading_zero && number % 2 == 1 && separator_ == ',' && column.headings.empty()) {
            refuse_decimal_commas();
        }
        column.numbers += value && !std::isnan(*value) ? 1 : 0;
        column.values.push_back(value.value_or(not_given));
    }

    /// Where there are both, one of them groups thousands.
    void require_one_decimal_mark(char mark, const std::string& cell) {
        if (const char earlier = std::exchange(decimal_mark_, mark); earlier != 0 && earlier != mark) {
            throw Refusal(
                fmt::format("row {} has '{}', but other numbers have '{}' as their decimal mark; save it "
                            "without marks between thousands",
                            row_, cell, earlier));
        }
    }

    /// A clock without a date starts again at midnight.
    static double since_first(long double time, Column& column) {
        constexpr double day = 86'400;
        column.first_time = column.first_time.value_or(time);
        const auto seconds = static_cast<double>(time - *column.first_time);
        const double behind = column.values.empty() || time >= day ? 0 : column.values.back() - seconds;
        return seconds + (behind > day / 2 ? day * std::round(behind / day) : 0);
    }

    double memory_limit_;
    char separator_ = ',';
    std::vector<bool> holds_values_;  ///< For each cell of a typical row, whether it is a number or a time.
    char decimal_mark_ = 0;
    Index row_ = 0;
    Index blank_rows_ = 0;
    std::vector<CsvRow> headings_;
};

}  // namespace

NumberTable NumberTable::read(const std::filesystem::path& path, double memory_limit) {
    return TableParser(path, memory_limit);
}

}  // namespace scatterscope
