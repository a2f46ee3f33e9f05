#pragma once

#include <filesystem>

#include "engine/features/features.h"
#include "engine/features/journal.h"
#include "engine/features/labels.h"
#include "engine/features/survey.h"
#include "engine/io/description.h"

namespace scatterscope {

/// How many values of some rows say nothing about their image.
struct EmptyValues {
    Index floored = 0;    ///< Equal to the logarithm of the floor.
    Index undefined = 0;  ///< NaN, which only the rows of an earlier release can hold.

    void operator+=(const EmptyValues& more) {
        floored += more.floored;
        undefined += more.undefined;
    }
};

/// What a score must know of a file's pixels, and cannot tell from its features.
struct PixelFacts {
    static PixelFacts of(const Image& image);

    std::string storage;
    std::vector<std::uint64_t> checksums;  ///< Of each page. A copy's features may differ in their last bits.
    Index pixels = 0;                      ///< Of a page.
};

/// Where a row's image is.
struct RowSource {
    std::string file;  ///< From the description's folder.
    std::optional<Index> page;
};

/// What a table's description says.
struct TableDescription {
    static TableDescription read(const std::filesystem::path& table);

    [[nodiscard]] Index columns() const { return shape[0] * shape[1] * shape[2] * shape[3]; }
    /// Those of a CSV table before the features.
    [[nodiscard]] Index text_columns() const { return groups.empty() ? 2 : 3; }
    [[nodiscard]] bool has_label_table() const { return settings.contains("labels"); }
    /// Of its signals, in hertz, or 0.
    [[nodiscard]] double sample_rate() const { return field_or(settings, "sample_rate", 0.0); }
    [[nodiscard]] Index value_bytes() const;
    [[nodiscard]] std::string npy_header() const;

    /// Adds a file's rows, one for each page. If they are unlike `usual`, which the first rows set if nothing
    /// else has, or if a page has no label, it adds the file to `skipped` and returns false.
    bool add_rows(const std::string& file, const RowShape& row_shape, Index pages,
                  const PixelFacts& facts = {});

    [[nodiscard]] RowSource source(Index number) const;

    /// Refuses a whole run that has no rows.
    void require_rows() const;

    /// Whether a CSV table needs a byte-order mark.
    [[nodiscard]] bool has_accents() const;

    /// Adds this to `staged`, which holds the table, and commits both.
    void commit(StagedFiles& staged, const std::filesystem::path& table, const Fingerprint& written) const;
    [[nodiscard]] FeatureReport report() const;

    Json settings;  ///< All that decides a row's values, and the digest of the whole listing.
    std::string folder;
    Shard shard;
    RowShape shape{};
    std::vector<std::string> files;  ///< For each row.
    std::vector<std::string> labels;
    std::vector<std::string> skipped;
    std::vector<std::string> column_names;  ///< Empty for whole maps.
    std::vector<std::string> warnings;      ///< Each names a file that was used, and a doubt about it.
    EndingCounts passed_over;
    EmptyValues empty;
    std::optional<Fingerprint> fingerprint;  ///< Of the table, if a description that was read has it.
    std::optional<UsualRow> usual;
    Labels labelling;
    std::shared_ptr<const LabelTable> label_table;
    std::vector<std::string> groups;   ///< For each row, or empty. Rows of one group are held out together.
    std::vector<std::string> notes;    ///< About the table of labels.
    std::vector<std::string> storage;  ///< Of each row's image. Empty where it was not recorded.
    std::vector<std::uint64_t> checksums;  ///< Likewise, or 0.
    std::vector<Index> pixels;             ///< Likewise. They are not saved.
    Index exports = 0;
    std::vector<std::uint32_t> contents;  ///< Only of a shard: see `shard_contents`.
};

/// Whether a file is a table of features, which would otherwise pass for an image or a spreadsheet.
bool is_feature_table(const std::filesystem::path& file);

/// Refuses a name that is not a table's, or a place that cannot be written.
void require_table_target(const std::filesystem::path& table,
                          const std::vector<std::filesystem::path>& inputs);

/// Writes the journal's records at `positions` as `wanted.table`, with its description; or neither.
void write_table(const FeatureRequest& wanted, const TableDescription& description, Journal& journal,
                 const std::vector<Index>& positions, const Job& job);

}  // namespace scatterscope
