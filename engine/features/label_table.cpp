#include "engine/features/label_table.h"

#include "engine/core/text.h"
#include "engine/features/labels.h"
#include "engine/features/spreadsheet.h"
#include "engine/io/input.h"

namespace scatterscope {
namespace {

bool heads_labels(const std::string& heading) {
    return same_heading(heading, "label") || same_heading(heading, "class");
}

/// Empty where a spreadsheet, pandas or R has marked a missing value.
std::string value_in(const std::string& cell) {
    static const std::set<std::string> marks{"NA",  "N/A",  "n/a",   "#N/A",    "NaN",
                                             "nan", "NULL", "#REF!", "#VALUE!", "#NAME?"};
    return marks.contains(cell) ? "" : cell;
}

/// The same for "P3" and "p3", and for "003", "3" and "3.0".
std::string spelling_of(const std::string& value) {
    return loosely(value.ends_with(".0") && parse_number<Index>(value.substr(0, value.size() - 2))
                       ? value.substr(0, value.size() - 2)
                       : value);
}

/// Which columns hold the labels and the groups, or −1.
struct ChosenColumns {
    ChosenColumns(const Spreadsheet& sheet, const LabelOptions& options) {
        for (Index column = 0; column < sheet.width; ++column) {
            const std::string heading = sheet.cell(sheet.heading_row, column);
            const bool is_index = sheet.heading_row >= 0 && heading.empty() && column < sheet.file_column;
            if (column != sheet.file_column && !is_index &&
                (heads_labels(heading) || !sheet.values(column).empty())) {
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
        std::erase_if(free, [&](Index column) { return !heads_labels(sheet.heading(column)); });
        if (free.size() != 1) {
            throw Refusal("several of its columns could hold the labels", remedy("label_column"));
        }
        label = free.front();
    }

    [[nodiscard]] Remedy remedy(const char* key) const {
        constexpr Index most_offered = 30;
        return {key,
                {headings.begin(), headings.begin() + std::min<Index>(most_offered, std::ssize(headings))}};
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
                fmt::format("the column '{}' was not used; if it says which files are of one patient, "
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
    const Spreadsheet sheet = Spreadsheet::read(chosen, listing, job);
    const ChosenColumns where(sheet, chosen);
    const bool guessed = chosen.label_column.empty();
    columns = where.headings;
    chosen.label_column = where.label >= 0 ? sheet.heading(where.label) : "";
    chosen.group_column = where.group >= 0 ? sheet.heading(where.group) : "";
    notes = unused_groups(sheet, where);
    const auto in_another_folder = [&](const std::string& file) {
        return folder_name_of(file) != folder_name_of(listing.images.front());
    };
    if (guessed && where.group >= 0 && where.label >= 0 && !heads_labels(chosen.label_column) &&
        std::ranges::any_of(listing.images, in_another_folder)) {
        notes.push_back(fmt::format("the labels are those of the column '{}', and not the subfolders' names",
                                    chosen.label_column));
    }
    // If some rows say test/1.png and fit, then train/2.png is of another folder, and not of this one before
    // it was moved.
    const Index deepest = std::ranges::max(sheet.matches, {}, &NameIndex::Match::depth).depth;
    std::vector<std::string> unmatched;
    for (Index row = sheet.heading_row + 1; row < std::ssize(sheet.matches); ++row) {
        const auto& [files, page, depth, moved] = sheet.matches[row];
        const std::string name = sheet.cell(row, sheet.file_column);
        const Entry entry{value_in(sheet.cell(row, where.label)), value_in(sheet.cell(row, where.group)),
                          row + 1};
        if (entry.label.empty() && (where.label >= 0 || (entry.group.empty() && files.empty()))) {
            continue;
        }
        if (files.empty() || (moved && depth < deepest)) {
            unmatched.push_back(fmt::format("'{}' (row {})", name, entry.row));
        } else if (files.size() > 1) {
            throw Refusal(
                fmt::format("'{}' in row {} could be '{}' or '{}'; write it with its folder and its ending",
                            name, entry.row, listing.images[files[0]], listing.images[files[1]]));
        } else {
            add(listing.images[files.front()], page, entry);
        }
    }
    if (entries_.empty()) {
        throw Refusal(fmt::format("its column '{}' has no label for any of the images", chosen.label_column));
    }
    if (!unmatched.empty()) {
        notes.push_back(
            fmt::format("no image was found for {} of '{}': {}{}", counted(std::ssize(unmatched), "row"),
                        chosen.table.filename().string(),
                        fmt::join(std::span(unmatched).first(std::min(most_named, unmatched.size())), ", "),
                        unmatched.size() > most_named ? " and more" : ""));
    }
}

void LabelTable::add(const std::string& file, Index page, Entry entry) {
    if (!chosen.group_column.empty() && entry.group.empty()) {
        throw Refusal(fmt::format("row {} has nothing in the column '{}'; give every image its group",
                                  entry.row, chosen.group_column));
    }
    // One patient in two spellings must not part over folds. Two labels may be meant, if they are single
    // letters.
    entry.group = groups_.try_emplace(spelling_of(entry.group), entry.group).first->second;
    if (const Entry& like =
            labels_.try_emplace(entry.label.size() == 1 ? entry.label : spelling_of(entry.label), entry)
                .first->second;
        like.label != entry.label) {
        throw Refusal(fmt::format(
            "row {} has the label '{}' and row {} has '{}'; spell them alike, or more differently", like.row,
            like.label, entry.row, entry.label));
    }
    const Entry& first = entries_[file].emplace(page, entry).first->second;
    if (first.label != entry.label || first.group != entry.group) {
        throw Refusal(fmt::format(
            "rows {} and {} both name '{}', and they differ; keep one, or name pages as in a.tif#3",
            first.row, entry.row, file));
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
            return fmt::format("'{}#{}' has no label in '{}', so the whole stack is left out", file, page,
                               chosen.table.filename().string());
        }
    }
    return {};
}

}  // namespace scatterscope
