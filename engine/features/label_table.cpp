// The files' own names show how a spreadsheet is laid out: its separator and its column of files are those
// that name the most of them, and its heading is the last row above them that is unlike them.

#include "engine/features/label_table.h"

#include <fstream>
#include <sstream>

#include "engine/core/text.h"
#include "engine/features/name_index.h"
#include "engine/io/csv.h"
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

bool same_heading(std::string_view one, std::string_view other) {
    const auto lower = [](unsigned char letter) { return std::tolower(letter); };
    return !one.empty() && std::ranges::equal(one, other, {}, lower, lower);
}

/// A spreadsheet as one separator divides it.
struct Spreadsheet {
    Spreadsheet(const std::string& text, char separator) {
        std::istringstream lines(text);
        for_each_csv_row(lines, separator, [&](CsvRow& row) {
            std::ranges::transform(row, row.begin(), plain_cell);
            width = std::max(width, std::ssize(rows.emplace_back(std::move(row))));
        });
    }

    [[nodiscard]] std::string cell(Index row, Index column) const {
        return row >= 0 && column >= 0 && column < std::ssize(rows[row]) ? rows[row][column] : "";
    }

    [[nodiscard]] std::string heading(Index column) const {
        const std::string text = cell(heading_row, column);
        return text.empty() ? std::to_string(column + 1) : text;
    }

    void find_files(const NameIndex& index, const LabelOptions& options, const Job& job) {
        std::vector<std::map<std::pair<Index, Index>, Index>> named(width);  // Closeness, by file and page.
        std::vector<bool> taken(width);
        for (const CsvRow& row : rows) {
            job.check();
            for (std::size_t column = 0; column < row.size(); ++column) {
                if (const NameIndex::Match match = index.find(row[column]); !match.files.empty()) {
                    named[column][{match.files.front(), match.page}] = match.closeness;
                } else if (same_heading(row[column], options.label_column) ||
                           same_heading(row[column], options.group_column)) {
                    taken[column] = true;
                }
            }
        }
        for (Index column = 0; column < width; ++column) {
            Merit own{taken[column] ? 0 : std::ssize(named[column]), 0, !cell(0, column).empty()};
            std::ranges::for_each(named[column], [&](const auto& each) { std::get<1>(own) += each.second; });
            rival_column = own == merit ? column : rival_column;
            if (own > merit) {
                std::tie(merit, file_column, rival_column) = std::tuple(own, column, -1);
            }
        }
    }

    /// Above the first file that is there may be rows of files that are not. Those are like the rest.
    void find_heading(const LabelOptions& options) {
        const Index first =
            std::ranges::find_if(matches, [](const auto& match) { return !match.files.empty(); }) -
            matches.begin();
        std::set<std::pair<Index, std::string>> values;
        for (Index row = first; row < std::ssize(rows); ++row) {
            for (Index column = 0; !matches[row].files.empty() && column < std::ssize(rows[row]); ++column) {
                values.emplace(column, rows[row][column]);
            }
        }
        const std::string ending = ending_of(cell(first, file_column));
        for (Index row = 0; row < first; ++row) {
            bool like_the_rest = !ending.empty() && ending_of(cell(row, file_column)) == ending;
            for (Index column = 0; const std::string& text : rows[row]) {
                if (same_heading(text, options.label_column) || same_heading(text, options.group_column)) {
                    heading_row = row;
                    return;
                }
                like_the_rest = (values.contains({column++, text}) && !text.empty()) || like_the_rest;
            }
            const auto filled =
                std::ranges::count_if(rows[row], [](const auto& text) { return !text.empty(); });
            heading_row = like_the_rest || filled < 2 ? heading_row : row;
        }
    }

    /// Of the rows that name a file.
    [[nodiscard]] std::vector<std::string> values(Index column) const {
        std::vector<std::string> found;
        for (Index row = 0; row < std::ssize(rows); ++row) {
            if (!matches[row].files.empty() && !cell(row, column).empty()) {
                found.push_back(cell(row, column));
            }
        }
        return found;
    }

    using Merit =
        std::tuple<Index, Index, bool>;  ///< Files named, how closely, and whether it has a heading.

    std::vector<CsvRow> rows;
    Index width = 0;
    Merit merit;
    Index file_column = -1;
    Index rival_column = -1;
    Index heading_row = -1;
    std::vector<NameIndex::Match> matches;  ///< Of each row.
};

Spreadsheet read_spreadsheet(const LabelOptions& options, const Listing& listing, const Job& job) {
    constexpr Index most_columns = 20'000;
    const std::string text = spreadsheet_text(options.table);
    const NameIndex index(listing);
    Spreadsheet best({}, ',');
    std::string fault;
    for (const char separator : {',', ';', '\t', '|'}) {
        try {
            if (text.find(separator) == std::string::npos) {
                continue;
            }
            if (Spreadsheet sheet(text, separator); sheet.width <= most_columns) {
                sheet.find_files(index, options, job);
                if (sheet.merit > best.merit) {
                    best = std::move(sheet);
                }
            }
        } catch (const Refusal& refusal) {
            fault = fault.empty() ? refusal.what() : fault;
        }
    }
    if (std::get<0>(best.merit) == 0) {
        throw Refusal(!fault.empty()
                          ? fault
                          : fmt::format("it needs a column of labels beside one that names the images, such "
                                        "as '{}', with commas, semicolons or tabs between them",
                                        listing.images.front()));
    }
    for (Index row = 0; row < std::ssize(best.rows); ++row) {
        best.matches.push_back(index.find(best.cell(row, best.file_column)));
    }
    best.find_heading(options);
    for (Index row = 0; best.rival_column >= 0 && row < std::ssize(best.rows); ++row) {
        if (index.find(best.cell(row, best.rival_column)).files != best.matches[row].files) {
            throw Refusal(fmt::format(
                "the columns '{}' and '{}' could both name the files; delete one, or add the files' endings",
                best.heading(best.file_column), best.heading(best.rival_column)));
        }
    }
    return best;
}

/// Which columns hold the labels and the groups, or −1.
struct ChosenColumns {
    ChosenColumns(const Spreadsheet& sheet, const LabelOptions& options) {
        for (Index column = 0; column < sheet.width; ++column) {
            // A data frame's index has no heading.
            const bool nameless = sheet.heading_row >= 0 && sheet.cell(sheet.heading_row, column).empty() &&
                                  column < sheet.file_column;
            if (column != sheet.file_column && !nameless && !sheet.values(column).empty()) {
                others.push_back(column);
                headings.push_back(sheet.heading(column));
            }
        }
        if (others.empty()) {
            throw Refusal("it has no column of labels beside the one that names the images");
        }
        group = named(options.group_column, "group_column");
        label = named(options.label_column, "label_column");
        std::vector<Index> free = others;
        std::erase(free, group);
        if (label >= 0 || free.size() < 2) {
            label = label >= 0 || free.empty() ? label : free.front();
            return;
        }
        std::erase_if(free, [&](Index column) {
            return !same_heading(sheet.heading(column), "label") &&
                   !same_heading(sheet.heading(column), "class");
        });
        if (free.size() != 1) {
            throw Refusal("several of its columns could hold the labels", remedy("label_column"));
        }
        label = free.front();
    }

    [[nodiscard]] Remedy remedy(const char* key) const {
        constexpr Index most_offered = 30;
        return {key, {headings.begin(), headings.begin() + std::min(most_offered, std::ssize(headings))}};
    }

    [[nodiscard]] Index named(const std::string& name, const char* key) const {
        const auto fits = [&](const std::string& heading) { return same_heading(heading, name); };
        if (const auto count = std::ranges::count_if(headings, fits); count > 1) {
            throw Refusal(
                fmt::format("{} of its columns are called '{}'; give the number of one", count, name));
        }
        if (const auto found = std::ranges::find_if(headings, fits); found != headings.end()) {
            return others[found - headings.begin()];
        }
        const Index column = parse_number<int>(name).value_or(0) - Index{1};
        if (!name.empty() && std::ranges::count(others, column) == 0) {
            throw Refusal(fmt::format("it has no column '{}' with values for these images", name),
                          remedy(key));
        }
        return column;
    }

    std::vector<Index> others;
    std::vector<std::string> headings;
    Index label = -1;
    Index group = -1;
};

/// Names a column whose values repeat as those of patients or speakers would.
std::vector<std::string> unused_groups(const Spreadsheet& sheet, const ChosenColumns& chosen) {
    for (const Index column : chosen.group < 0 ? chosen.others : std::vector<Index>()) {
        const std::vector<std::string> values = sheet.values(column);
        if (const std::size_t kinds = std::set(values.begin(), values.end()).size();
            column != chosen.label && kinds > 1 && kinds < values.size()) {
            return {
                fmt::format("the column '{}' was not used; if it says which images are of one patient, "
                            "speaker or specimen, the score is too high unless you {}",
                            sheet.heading(column), Remedy{"group_column", {sheet.heading(column)}}.text())};
        }
    }
    return {};
}

}  // namespace

LabelTable::LabelTable(const LabelOptions& options, const Listing& listing, const Job& job)
    : chosen(options) {
    naming_file(options.table, [&] { read(listing, job); });
}

void LabelTable::read(const Listing& listing, const Job& job) {
    constexpr std::size_t most_named = 20;
    const Spreadsheet sheet = read_spreadsheet(chosen, listing, job);
    const ChosenColumns where(sheet, chosen);
    columns = where.headings;
    chosen.label_column = where.label >= 0 ? sheet.heading(where.label) : "";
    chosen.group_column = where.group >= 0 ? sheet.heading(where.group) : "";
    notes = unused_groups(sheet, where);
    // Where train/1.png and test/1.png would both do for a file, only the closer one is its partner.
    std::vector<Index> closest(listing.images.size());
    for (const auto& [files, page, closeness] : sheet.matches) {
        std::ranges::for_each(
            files, [&, own = closeness / 4](Index file) { closest[file] = std::max(closest[file], own); });
    }
    std::vector<std::string> lonely;
    for (Index row = sheet.heading_row + 1; row < std::ssize(sheet.rows); ++row) {
        const auto& [files, page, closeness] = sheet.matches[row];
        const std::string name = sheet.cell(row, sheet.file_column);
        const Entry entry{sheet.cell(row, where.label), sheet.cell(row, where.group), row + 1};
        if (entry.label.empty() && (where.label >= 0 || (entry.group.empty() && files.empty()))) {
            continue;
        }
        if (files.empty() ||
            (closeness / 4 < closest[files.front()] && name.find_first_of("/\\") != std::string::npos)) {
            lonely.push_back(fmt::format("'{}' (row {})", name, entry.row));
        } else if (files.size() > 1) {
            throw Refusal(
                fmt::format("'{}' in row {} could be '{}' or '{}'; write it with its folder and its ending",
                            name, entry.row, listing.images[files[0]], listing.images[files[1]]));
        } else {
            add(listing.images[files.front()], page, entry);
        }
    }
    if (!lonely.empty()) {
        notes.push_back(
            fmt::format("no image was found for {} of '{}': {}{}", counted(std::ssize(lonely), "row"),
                        chosen.table.filename().string(),
                        fmt::join(std::span(lonely).first(std::min(most_named, lonely.size())), ", "),
                        lonely.size() > most_named ? " and more" : ""));
    }
}

void LabelTable::add(const std::string& file, Index page, const Entry& entry) {
    if (!chosen.group_column.empty() && entry.group.empty()) {
        throw Refusal(fmt::format("row {} has nothing in the column '{}'; give every image its group",
                                  entry.row, chosen.group_column));
    }
    const Entry& first = entries_[file].emplace(page, entry).first->second;
    if (first.label != entry.label || first.group != entry.group) {
        throw Refusal(fmt::format("rows {} and {} both name '{}', and they differ; keep one", first.row,
                                  entry.row, file));
    }
}

const LabelTable::Entry* LabelTable::find(const std::string& file, Index page) const {
    const std::map<Index, Entry>& pages = entries_.at(file);
    const auto found = pages.find(pages.contains(page) ? page : -1);
    return found != pages.end() ? &found->second : nullptr;
}

std::string LabelTable::misfit(const std::string& file, Index pages) const {
    if (const auto& [page, entry] = *entries_.at(file).rbegin(); page >= pages) {
        return fmt::format("'{}' has only the pages 0 to {}, but row {} of '{}' names page {}", file,
                           pages - 1, entry.row, chosen.table.filename().string(), page);
    }
    for (Index page = 0; page < pages; ++page) {
        if (find(file, page) == nullptr) {
            return fmt::format("'{}#{}' has no label in '{}'", file, page, chosen.table.filename().string());
        }
    }
    return {};
}

Index LabelTable::label_count() const {
    std::set<std::string_view> labels;
    for (const auto& [file, pages] : entries_) {
        std::ranges::for_each(pages, [&](const auto& each) { labels.insert(each.second.label); });
    }
    return std::ssize(labels);
}

}  // namespace scatterscope
