#include "engine/io/number_table.h"

#include <ctime>
#include <fstream>

#include "engine/core/text.h"
#include "engine/io/csv.h"
#include "engine/io/input.h"

namespace scatterscope {
namespace {

constexpr double not_given = std::numeric_limits<double>::quiet_NaN();

/// The seconds of a time as in 2024-03-01 12:00:00.25, or in 12:00:00.25. Any zone is passed over.
std::optional<long double> seconds_in(const std::string& cell) {
    std::tm time{.tm_mday = 1, .tm_year = 70};
    std::string text = cell;
    std::ranges::replace(text, 'T', ' ');
    const bool dated = text.size() >= 10 && text[4] == '-';
    const char* rest = dated ? strptime(text.c_str(), "%Y-%m-%d", &time) : text.c_str();
    if (rest != nullptr && (!dated || *rest != '\0')) {
        rest = strptime(rest, " %H:%M", &time);
    }
    if (rest == nullptr) {
        return std::nullopt;
    }
    const std::string_view seconds = *rest == ':' ? std::string_view(rest + 1) : "0";
    return static_cast<long double>(timegm(&time)) +
           parse_number<double>(seconds.substr(0, seconds.find_first_not_of("0123456789."))).value_or(0);
}

class TableParser : public NumberTable {
public:
    TableParser(const std::filesystem::path& path, double memory_limit) : memory_limit_(memory_limit) {
        std::ifstream file(path, std::ios::binary);
        std::string start(65536, '\0');
        start.resize(file.read(start.data(), std::ssize(start)).gcount());
        if (start.find('\0') != std::string::npos) {
            throw Refusal("it is not text in UTF-8; save it as \"CSV UTF-8\"");
        }
        separator_ = separator_in(start);
        file.clear();
        file.seekg(start.starts_with(byte_order_mark) ? std::ssize(byte_order_mark) : 0);
        for_each_csv_row(file, separator_, [this](CsvRow& row) { add(row); });
        if (columns.empty()) {
            throw Refusal("it has no rows of numbers, so it holds no signal");
        }
    }

private:
    /// By the last whole line, since titles may hold anything. Beside another separator, a comma is a decimal
    /// one.
    static char separator_in(std::string_view start) {
        start = trim(start.substr(0, start.size() < 65536 ? start.size() : start.find_last_of("\r\n")));
        const std::string_view line = start.substr(start.find_last_of("\r\n") + 1);
        for (const char separator : {'\t', ';', '|', ','}) {
            if (line.find(separator) != std::string_view::npos) {
                return separator;
            }
        }
        return line.find(' ') != std::string_view::npos ? ' ' : ',';
    }

    [[nodiscard]] std::optional<double> number_in(std::string cell) const {
        if (cell.empty() || cell == "NA" || cell == "N/A" || cell == "#N/A" || cell == "null" ||
            cell == "-") {
            return not_given;
        }
        if (separator_ != ',' && cell.find('.') == std::string::npos) {
            std::ranges::replace(cell, ',', '.');
        }
        return parse_number<double>(std::string_view(cell).substr(cell.starts_with('+') ? 1 : 0));
    }

    /// A row of numbers has more of them than words. pandas heads its columns with their own numbers.
    [[nodiscard]] bool starts_numbers(const CsvRow& row) const {
        Index numbers = 0;
        Index words = 0;
        Index counting = row.front().empty() ? 1 : 0;
        const Index first = counting;
        for (const std::string& cell : row) {
            const bool is_number = number_in(cell).has_value();
            numbers += is_number && !cell.empty() ? 1 : 0;
            words += is_number || seconds_in(cell) ? 0 : 1;
            counting += cell == std::to_string(counting - first) ? 1 : 0;
        }
        const bool is_numbering =
            counting == std::ssize(row) && (first == 1 || counting > 2) && headings_.empty();
        const bool follows_heading =
            !headings_.empty() && headings_.back().size() == row.size() && row.size() > 2;
        return numbers > 0 && (numbers > words || (follows_heading && words < std::ssize(row))) &&
               !is_numbering;
    }

    void start_columns(const CsvRow& row) {
        first_row = row_;
        columns.resize(row.size());
        for (const CsvRow& heading : headings_) {
            for (std::size_t number = 0; heading.size() == row.size() && number < row.size(); ++number) {
                Column& column = columns[number];
                column.name = column.heading.empty() ? heading[number] : column.name;
                column.heading += heading[number].empty() ? "" : " " + heading[number];
            }
        }
        const bool split_in_two =
            separator_ == ',' && !headings_.empty() && 2 * headings_.back().size() == row.size();
        if (split_in_two && columns.front().heading.empty()) {
            refuse_decimal_commas();
        }
    }

    [[noreturn]] static void refuse_decimal_commas() {
        throw Refusal(
            "its commas could be separators or decimal marks; save it with decimal points, or give each "
            "column a heading");
    }

    void add(CsvRow& row) {
        ++row_;
        for (std::string& cell : row) {
            cell = trim(cell);
            cell = cell.size() > 1 && cell.front() == '\'' && cell.back() == '\''
                       ? cell.substr(1, cell.size() - 2)
                       : cell;
        }
        if (separator_ == ' ') {
            std::erase(row, "");
        }
        const bool blank = std::ranges::all_of(row, &std::string::empty);
        if (blank && (columns.empty() || row.size() != columns.size() || columns.size() == 1)) {
            blank_rows_ += columns.size() == 1 ? 1 : 0;
            return;
        }
        if (row.front().starts_with('#') && row.front() != "#N/A") {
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
            Column& column = columns[number];
            const std::string& cell = row[number];
            column.values.insert(column.values.end(), blank_rows_, not_given);
            std::optional<double> value = number_in(cell);
            if (const auto time = value ? std::nullopt : seconds_in(cell)) {
                column.first_time = column.first_time.value_or(*time);
                value = static_cast<double>(*time - *column.first_time);
            }
            if (!value && column.fault.empty()) {
                column.fault = fmt::format("row {} has '{}' in column {}, which is not a number", row_,
                                           as_text(cell.substr(0, 40)), number + 1);
            }
            if (number % 2 == 1 && separator_ == ',' && column.heading.empty() && cell.size() > 1 &&
                cell[0] == '0' && std::isdigit(static_cast<unsigned char>(cell[1])) != 0 &&
                !column.first_time) {
                refuse_decimal_commas();
            }
            column.numbers += value && !std::isnan(*value) ? 1 : 0;
            column.values.push_back(value.value_or(not_given));
        }
        blank_rows_ = 0;
    }

    double memory_limit_;
    char separator_ = ',';
    Index row_ = 0;
    Index blank_rows_ = 0;
    std::vector<CsvRow> headings_;
};

}  // namespace

NumberTable NumberTable::read(const std::filesystem::path& path, double memory_limit) {
    return TableParser(path, memory_limit);
}

}  // namespace scatterscope
