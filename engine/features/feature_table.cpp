#include "engine/features/feature_table.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/core/text.h"
#include "engine/io/csv.h"
#include "engine/io/npy.h"

namespace scatterscope {
namespace {

constexpr int format_version = 1;

}  // namespace

PixelFacts PixelFacts::of(const Image& image) {
    if (image.unread) {
        return {image.storage, std::vector<std::uint64_t>(image.shape()[0]), image.plane_size()};
    }
    const std::string_view bytes(static_cast<const char*>(image.values.data()), image.values.bytes().size());
    const std::size_t each = bytes.size() / image.values.shape()[0];
    PixelFacts facts{image.storage, {}, image.plane_size()};
    for (std::size_t first = 0; first < bytes.size(); first += each) {
        facts.checksums.push_back(digest(bytes.substr(first, each)));
    }
    return facts;
}

TableDescription TableDescription::read(const std::filesystem::path& table) {
    TableDescription found;
    read_versioned_json(find_description(table), features_format, format_version, [&](const Json& json) {
        using Texts = std::vector<std::string>;
        found = {field<Json>(json, "settings"),
                 field<std::string>(json, "folder"),
                 Shard::parse(field<std::string>(json, "shard")),
                 field<RowShape>(json, "row_shape"),
                 field<Texts>(json, "files"),
                 field<Texts>(json, "labels"),
                 field<Texts>(json, "skipped"),
                 field<Texts>(json, "columns"),
                 field_or<Texts>(json, "warnings", {}),
                 field_or<EndingCounts>(json, "passed_over", {}),
                 {field_or<Index>(json, "floored", 0), field_or<Index>(json, "undefined", 0)}};
        found.settings["steps"] = whole_texts(field<Texts>(found.settings, "steps"));
        if (json.contains("data")) {
            found.fingerprint = field<Fingerprint>(json, "data");
        }
        found.storage = field_or(json, "storage", Texts(found.files.size()));
        found.checksums = field_or(json, "checksums", std::vector<std::uint64_t>(found.files.size()));
        found.groups = field_or<Texts>(json, "groups", {});
        found.notes = field_or<Texts>(json, "notes", {});
        found.exports = field_or<Index>(json, "exports", 0);
        found.contents = field_or<std::vector<std::uint32_t>>(json, "shard_contents", {});
        if (std::ranges::min(found.shape) < 0 || found.labels.size() != found.files.size() ||
            (!found.groups.empty() && found.groups.size() != found.files.size()) ||
            found.storage.size() != found.files.size() || found.checksums.size() != found.files.size() ||
            (!found.contents.empty() && std::ssize(found.contents) != found.shard.count)) {
            throw Refusal("it is damaged: its rows do not add up");
        }
        element_count(
            {std::ssize(found.files), row_length(found.shape)});  // Refuses a product that would overflow.
    });
    return found;
}

Index TableDescription::value_bytes() const {
    return field<std::string>(settings, "dtype") == "float64" ? 8 : 4;
}

std::string TableDescription::npy_header() const {
    return format_npy_header({.item_bytes = value_bytes(), .shape = {std::ssize(files), columns()}});
}

bool TableDescription::add_rows(const std::string& file, const RowShape& row_shape, Index pages,
                                const PixelFacts& facts) {
    if (!usual) {
        usual = {row_shape, file};
    }
    if (const std::optional<Refusal> reason = usual->mismatch(row_shape, file)) {
        skipped.emplace_back(reason->what());
        return false;
    }
    if (std::string reason = label_table ? label_table->misfit(file, pages) : ""; !reason.empty()) {
        skipped.push_back(std::move(reason));
        return false;
    }
    shape = row_shape;
    const std::string label = labelling.of(file, pages > 1);
    for (Index page = 0; page < pages; ++page) {
        files.push_back(pages > 1 ? fmt::format("{}#{}", file, page) : file);
        const LabelTable::Entry entry = label_table ? *label_table->find(file, page) : LabelTable::Entry();
        labels.push_back(entry.label.empty() ? label : entry.label);
        if (!entry.group.empty()) {
            groups.push_back(entry.group);
        }
        storage.push_back(facts.storage);
        pixels.push_back(facts.pixels);
        checksums.push_back(page < std::ssize(facts.checksums) ? facts.checksums[page] : 0);
    }
    return true;
}

RowSource TableDescription::source(Index number) const {
    // Pages are numbered from 0 in a run of two or more, which tells them from a name that ends in "#3".
    const std::string& name = files[number];
    const std::size_t mark = name.rfind('#');
    const Index page = mark == std::string::npos ? -1 : parse_number<int>(name.substr(mark + 1)).value_or(-1);
    const std::string file = name.substr(0, mark);
    const Index first = number - page;
    const bool paged = page >= 0 && first >= 0 && first + 1 < std::ssize(files) &&
                       files[first] == file + "#0" && files[first + 1] == file + "#1";
    return paged ? RowSource{file, page} : RowSource{name, std::nullopt};
}

void TableDescription::require_rows() const {
    if (files.empty() && shard.count == 1) {
        throw Refusal("no file could be used: " + skipped.front());
    }
}

bool TableDescription::has_accents() const {
    return std::ranges::any_of(std::array{&files, &labels, &groups}, [](const auto* texts) {
        return std::ranges::any_of(*texts, needs_byte_order_mark);
    });
}

void TableDescription::commit(StagedFiles& staged, const std::filesystem::path& table,
                              const Fingerprint& written) const {
    Json json = versioned_json(features_format, format_version);
    json["folder"] = folder;
    json["settings"] = settings;
    json["shard"] = fmt::format("{}/{}", shard.number, shard.count);
    if (!contents.empty()) {
        json["shard_contents"] = contents;
    }
    json["shape"] = {files.size(), columns()};
    json["row_shape"] = shape;
    json["columns"] = column_names;
    json["files"] = files;
    json["labels"] = labels;
    if (has_label_table()) {
        json["groups"] = groups;
        json["notes"] = notes;
    }
    json["storage"] = storage;
    json["checksums"] = checksums;
    json["skipped"] = skipped;
    json["warnings"] = warnings;
    json["passed_over"] = passed_over;
    json["exports"] = exports;
    json["floored"] = empty.floored;
    json["undefined"] = empty.undefined;
    commit_described(staged, {{table, written, std::move(json)}});
}

FeatureReport TableDescription::report() const {
    FeatureReport report{std::ssize(files), columns(), 0, skipped, notes};
    report.voxel_size = field_or<std::string>(settings, "voxel_size", "");
    if (!passed_over.empty()) {
        report.notes.push_back("passed over, as not images that can be read: " + format_endings(passed_over));
    }
    if (exports > 0) {
        report.notes.push_back(
            fmt::format("passed over {} that Scatterscope wrote; to use one, name it as an input",
                        counted(exports, "image")));
    }
    if (std::string bias = storage_bias(labels, storage); !bias.empty()) {
        report.notes.push_back(std::move(bias));
    }
    if (!warnings.empty()) {
        report.notes.push_back(
            warnings.front() +
            (warnings.size() > 1 ? fmt::format("; {} more files are like it", warnings.size() - 1) : ""));
    }
    if (empty.floored > 0) {
        report.notes.push_back(fmt::format(
            "{} of {} features had means at or under the logarithm's floor of {}, so they all came out the "
            "same, as a blank image's do; if theirs are only faint, {}, or lower {}",
            empty.floored, report.rows * report.columns, field_or(settings, "log_floor", default_log_floor),
            Remedy{"reduce", {"mean"}}.text(), wording.option("log_floor")));
    }
    return report;
}

bool is_feature_table(const std::filesystem::path& file) {
    if (file.extension() != ".npy" && file.extension() != ".csv") {
        return false;
    }
    const std::filesystem::path description = find_description(file);
    return own_format_of(description) == features_format && describes(description, file);
}

void require_table_target(const std::filesystem::path& table,
                          const std::vector<std::filesystem::path>& inputs) {
    if (table.extension() != ".csv" && table.extension() != ".npy") {
        refuse_target(table, "a table's name must end in .csv or .npy");
    }
    require_described_target(table, inputs);
}

}  // namespace scatterscope
