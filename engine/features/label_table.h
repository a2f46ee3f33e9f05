#pragma once

#include "engine/features/listing.h"

namespace scatterscope {

/// A spreadsheet of labels. A column is known by its heading, or by its number from 1.
struct LabelOptions {
    std::filesystem::path table;
    std::string label_column;
    std::string group_column;

    bool operator==(const LabelOptions&) const = default;
};

/// The rows of a spreadsheet, paired with the listed files that they name.
class LabelTable {
public:
    struct Entry {
        std::string label;
        std::string group;
        Index row = 0;  ///< From 1, as a spreadsheet shows it.
    };

    /// Refuses whatever could be read in two ways.
    LabelTable(const LabelOptions& options, const Listing& listing, const Job& job);

    [[nodiscard]] bool names(const std::string& file) const { return entries_.contains(file); }

    /// That of the page, or else that of the whole file. Null if there is none.
    [[nodiscard]] const Entry* find(const std::string& file, Index page) const;

    /// Why the rows do not fit a file of this many pages. Empty if they do.
    [[nodiscard]] std::string misfit(const std::string& file, Index pages) const;

    [[nodiscard]] Index label_count() const { return std::ssize(labels_); }

    /// A table that gives only groups has no label column, and the folders give the labels.
    LabelOptions chosen;
    std::vector<std::string> columns;  ///< Those that do not name the files.
    std::vector<std::string> notes;

private:
    void read(const Listing& listing, const Job& job);
    void add(const std::string& file, Index page, Entry entry);

    std::map<std::string, std::map<Index, Entry>> entries_;  ///< By file, and then by page or −1.
    // The first of each, by its spelling.
    std::map<std::string, Entry> labels_;
    std::map<std::string, std::string> groups_;
};

}  // namespace scatterscope
