#include "engine/features/feature_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "engine/io/array_export.h"
#include "engine/io/csv.h"
#include "engine/io/npy.h"

namespace scatterscope {
namespace {

constexpr auto format_name = "scatterscope-features";
constexpr int format_version = 1;

}  // namespace

TableDescription TableDescription::read(const std::filesystem::path& table) {
    TableDescription found;
    read_versioned_json(description_path(table), format_name, format_version, [&](const Json& json) {
        using Texts = std::vector<std::string>;
        found = {field<Json>(json, "settings"),
                 field<std::string>(json, "folder"),
                 Shard::parse(field<std::string>(json, "shard")),
                 field<RowShape>(json, "row_shape"),
                 field<Texts>(json, "files"),
                 field<Texts>(json, "labels"),
                 field<Texts>(json, "skipped"),
                 field<Texts>(json, "columns")};
        if (std::ranges::min(found.shape) < 0 || found.labels.size() != found.files.size()) {
            throw Refusal("it is damaged: its rows do not add up");
        }
        element_count({found.shape.begin(), found.shape.end()});  // Refuses a product that would overflow.
    });
    return found;
}

Index TableDescription::value_bytes() const {
    return field<std::string>(settings, "dtype") == "float64" ? 8 : 4;
}

std::string TableDescription::npy_header() const {
    return format_npy_header({.item_bytes = value_bytes(), .shape = {std::ssize(files), columns()}});
}

void TableDescription::add_rows(const std::string& file, const RowShape& row_shape, Index pages) {
    if (files.empty()) {
        shape = row_shape;
    } else {
        require_same_shape(shape, files.front(), row_shape, file);
    }
    for (Index page = 0; page < pages; ++page) {
        files.push_back(pages > 1 ? fmt::format("{}#{}", file, page) : file);
        labels.push_back(label_of(file));
    }
}

void TableDescription::require_rows() const {
    if (files.empty() && shard.count == 1) {
        throw Refusal("no image could be used: " + skipped.front());
    }
}

bool TableDescription::has_accents() const {
    return std::ranges::any_of(files, needs_byte_order_mark);
}

void TableDescription::stage(StagedFiles& staged, const std::filesystem::path& table) const {
    Json json = versioned_json(format_name, format_version);
    json["folder"] = folder;
    json["settings"] = settings;
    json["shard"] = fmt::format("{}/{}", shard.number, shard.count);
    json["shape"] = {files.size(), columns()};
    json["row_shape"] = shape;
    json["columns"] = column_names;
    json["files"] = files;
    json["labels"] = labels;
    json["skipped"] = skipped;
    stage_json(staged, description_path(table), json);
}

bool is_feature_table(const std::filesystem::path& file) {
    // A description can be vast, and its format comes first.
    std::string start(64, '\0');
    return file.extension() == ".npy" &&
           std::ifstream(description_path(file)).read(start.data(), std::ssize(start)) &&
           start.find(format_name) != std::string::npos;
}

void require_table_target(const std::filesystem::path& table,
                          const std::vector<std::filesystem::path>& inputs) {
    if (table.extension() != ".csv" && table.extension() != ".npy") {
        throw Refusal(
            fmt::format("cannot write '{}': a table's name must end in .csv or .npy", table.string()));
    }
    require_writable(table, inputs);
    require_writable(description_path(table), inputs);
}

void require_same_shape(const RowShape& first, const std::string& first_name, const RowShape& next,
                        const std::string& next_name) {
    if (first[0] != next[0]) {
        throw Refusal(
            fmt::format("'{}' has {} channels but '{}' has {}, so their rows differ; choose --colour grey "
                        "for one channel",
                        next_name, next[0], first_name, first[0]));
    }
    if (first != next) {
        throw Refusal(
            fmt::format("'{}' gives maps of {} but '{}' gives {}, so their rows differ; start with a resize "
                        "step, or take the mean",
                        next_name, format_shape({next.begin() + 1, next.end()}), first_name,
                        format_shape({first.begin() + 1, first.end()})));
    }
}

}  // namespace scatterscope
