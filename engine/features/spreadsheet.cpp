#include "engine/features/spreadsheet.h"

#include <fstream>
#include <sstream>

#include "engine/core/text.h"
#include "engine/io/input.h"

namespace scatterscope {
namespace {

std::string spreadsheet_text(const std::filesystem::path& table) {
    constexpr std::uintmax_t most_bytes = 200'000'000;
    std::error_code error;
    const std::uintmax_t bytes = file_size(table, error);
    if (error || bytes > most_bytes) {
        throw Refusal(error ? error.message()
                            : "it is over 200 MB; keep only the columns of files, labels and groups");
    }
    std::string text(bytes, '\0');
    if (!std::ifstream(table, std::ios::binary).read(text.data(), std::ssize(text))) {
        throw Refusal(std::generic_category().message(errno));
    }
    if (as_text(text) != text || text.find('\0') != std::string::npos) {
        throw Refusal("it is not text in UTF-8; have the spreadsheet save it as \"CSV UTF-8\"");
    }
    return text.erase(0, text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
}

/// Without its blanks, or the apostrophe by which `csv_text` keeps it from being a formula.
std::string plain_cell(std::string_view cell) {
    for (const std::string_view blank : {"\u00A0", "\u200B"}) {
        cell = trim(cell);
        cell.remove_prefix(cell.starts_with(blank) ? blank.size() : 0);
        cell.remove_suffix(cell.ends_with(blank) ? blank.size() : 0);
    }
    cell = trim(cell);
    return std::string(cell.starts_with('\'') && cell.find_first_of("=+-@") == 1 ? cell.substr(1) : cell);
}

bool is_chosen(const std::string& heading, const LabelOptions& options) {
    return !parse_number<int>(heading) &&
           (same_heading(heading, options.label_column) || same_heading(heading, options.group_column));
}

}  // namespace

Spreadsheet::Spreadsheet(const std::string& text, char separator) {
    std::istringstream lines(text);
    for_each_csv_row(lines, separator, [&](CsvRow& row) {
        std::ranges::transform(row, row.begin(), plain_cell);
        width = std::max<Index>(width, std::ssize(rows_.emplace_back(std::move(row))));
    });
}

Spreadsheet Spreadsheet::read(const LabelOptions& options, const Listing& listing, const Job& job) {
    const std::string text = spreadsheet_text(options.table);
    const NameIndex index(listing);
    Spreadsheet best({}, ',');
    double heaviest = 0;
    std::string fault;
    for (const char separator : {',', ';', '\t', '|'}) {
        try {
            Spreadsheet sheet(text.find(separator) != std::string::npos ? text : "", separator);
            sheet.weigh_columns(index, options, job);
            if (sheet.width > 1 && sheet.weights_[sheet.file_column] > heaviest) {
                heaviest = sheet.weights_[sheet.file_column];
                best = std::move(sheet);
            }
        } catch (const Refusal& refusal) {
            fault = fault.empty() ? refusal.what() : fault;
        }
    }
    if (heaviest == 0) {
        throw Refusal(!fault.empty()
                          ? fault
                          : fmt::format("it needs a column of labels beside one that names the images, such "
                                        "as '{}', with commas, semicolons or tabs between them",
                                        listing.images.front()));
    }
    for (Index row = 0; row < std::ssize(best.rows_); ++row) {
        best.matches.push_back(index.find(best.cell(row, best.file_column)));
    }
    best.find_heading(options);
    best.require_one_file_column(index);
    return best;
}

/// A bare number names a file by chance far more often than a word does, and most often in a data frame's
/// index.
void Spreadsheet::weigh_columns(const NameIndex& index, const LabelOptions& options, const Job& job) {
    std::map<std::array<Index, 3>, double> named;  // By column, file and page.
    std::set<Index> taken;
    for (const CsvRow& row : rows_) {
        job.check();
        for (Index column = 0; column < std::ssize(row); ++column) {
            if (const NameIndex::Match match = index.find(row[column]); !match.files.empty()) {
                named[{column, match.files.front(), match.page}] = parse_number<Index>(row[column]) ? 1 : 10;
            } else if (is_chosen(row[column], options)) {
                taken.insert(column);
            }
        }
    }
    weights_.resize(width);
    for (const auto& [place, weight] : named) {
        const bool is_index = place[0] == 0 && cell(0, 0).empty() && !cell(0, 1).empty();
        weights_[place[0]] += is_index ? weight / 3 : weight;
    }
    // A title may hold such a heading too, so the column stays in the running.
    std::ranges::for_each(taken, [this](Index column) { weights_[column] /= 3; });
    file_column = std::ranges::max_element(weights_) - weights_.begin();
}

/// Above the first file that is there may be rows of files that are not. Those are like the rest.
void Spreadsheet::find_heading(const LabelOptions& options) {
    const Index first =
        std::ranges::find_if(matches, [](const auto& match) { return !match.files.empty(); }) -
        matches.begin();
    std::set<std::pair<Index, std::string>> known;
    for (Index row = first; row < std::ssize(rows_); ++row) {
        for (Index column = 0; !matches[row].files.empty() && column < std::ssize(rows_[row]); ++column) {
            known.emplace(column, rows_[row][column]);
        }
    }
    const std::string ending = ending_of(cell(first, file_column));
    bool chosen = false;
    Index heading_width = 0;
    for (Index row = 0; row < first; ++row) {
        const CsvRow& cells = rows_[row];
        const auto filled =
            std::ranges::count_if(cells, [](const std::string& text) { return !text.empty(); });
        Index shared = 0;
        for (Index column = 0; const std::string& text : cells) {
            shared += known.contains({column++, text}) && !text.empty() ? 1 : 0;
        }
        // A heading may be one of its own labels, as "tumour" is above "tumour" and "normal".
        const Index enough = filled > heading_width ? filled - 1 : 1;
        const bool like_the_rest =
            ending.empty() ? shared >= enough : ending_of(cell(row, file_column)) == ending;
        const bool has_choice =
            std::ranges::any_of(cells, [&](const std::string& text) { return is_chosen(text, options); });
        if ((has_choice && (!chosen || !like_the_rest)) || (!chosen && filled > 1 && !like_the_rest)) {
            heading_row = row;
            heading_width = filled;
            chosen = has_choice;
        }
    }
}

void Spreadsheet::require_one_file_column(const NameIndex& index) const {
    for (Index column = 0; column < width; ++column) {
        const bool rival = column != file_column && weights_[column] >= 0.75 * weights_[file_column];
        for (Index row = 0; rival && row < std::ssize(rows_); ++row) {
            const std::vector<Index> files = index.find(cell(row, column)).files;
            if (!files.empty() && !matches[row].files.empty() && files != matches[row].files) {
                throw Refusal(
                    fmt::format("the columns '{}' and '{}' could both name the files; delete one, or add the "
                                "files' endings",
                                heading(file_column), heading(column)));
            }
        }
    }
}

std::string Spreadsheet::heading(Index column) const {
    const std::string text = cell(heading_row, column);
    return text.empty() ? std::to_string(column + 1) : text;
}

std::vector<std::string> Spreadsheet::values(Index column) const {
    std::vector<std::string> found;
    for (Index row = 0; row < std::ssize(rows_); ++row) {
        if (!matches[row].files.empty() && !cell(row, column).empty()) {
            found.push_back(cell(row, column));
        }
    }
    return found;
}

}  // namespace scatterscope
