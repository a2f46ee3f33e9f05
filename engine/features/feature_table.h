#pragma once

#include <filesystem>

#include "engine/features/features.h"
#include "engine/features/journal.h"
#include "engine/io/json.h"

namespace scatterscope {

/// What a table's description says.
struct TableDescription {
    static TableDescription read(const std::filesystem::path& table);

    [[nodiscard]] Index columns() const { return shape[0] * shape[1] * shape[2] * shape[3]; }
    [[nodiscard]] Index value_bytes() const;
    [[nodiscard]] std::string npy_header() const;

    /// Adds a file's rows, one for each page. Refuses them if they are unlike the earlier ones.
    void add_rows(const std::string& file, const RowShape& row_shape, Index pages);

    /// Refuses a whole run that has no rows.
    void require_rows() const;

    /// Whether a CSV table needs a byte-order mark.
    [[nodiscard]] bool has_accents() const;

    void stage(StagedFiles& staged, const std::filesystem::path& table) const;
    [[nodiscard]] FeatureReport report() const { return {std::ssize(files), columns(), 0, skipped}; }

    Json settings;  ///< All that decides a row's values, and the digest of the whole listing.
    std::string folder;
    Shard shard;
    RowShape shape{};
    std::vector<std::string> files;  ///< For each row.
    std::vector<std::string> labels;
    std::vector<std::string> skipped;
    std::vector<std::string> column_names;  ///< Empty for whole maps.
};

/// Whether a file is a .npy table, which would otherwise pass for an image.
bool is_feature_table(const std::filesystem::path& file);

/// Refuses a name that is not a table's, or a place that cannot be written.
void require_table_target(const std::filesystem::path& table,
                          const std::vector<std::filesystem::path>& inputs);

/// Refuses rows that cannot stand in one table, and says what would make them.
void require_same_shape(const RowShape& first, const std::string& first_name, const RowShape& next,
                        const std::string& next_name);

/// Writes the rows of a finished journal as `wanted.table`, with its description; or neither.
void write_table(const FeatureRequest& wanted, const TableDescription& description, Journal& journal,
                 const Job& job);

}  // namespace scatterscope
