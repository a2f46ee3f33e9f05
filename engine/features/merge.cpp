#include <fmt/format.h>

#include <fstream>
#include <map>

#include "engine/features/feature_table.h"
#include "engine/io/csv.h"

namespace scatterscope {
namespace {

namespace fs = std::filesystem;

constexpr auto not_as_described = "it is missing, cut short, or not the table that its description is of";

struct Part {
    fs::path table;
    TableDescription description;
};

[[noreturn]] void refuse_part(const fs::path& part, std::string_view reason) {
    throw Refusal(fmt::format("cannot merge '{}': {}", part.string(), reason));
}

std::map<Index, Part> read_parts(const std::vector<fs::path>& tables, const fs::path& target,
                                 const Job& job) {
    std::map<Index, Part> parts;
    for (const fs::path& table : tables) {
        if (table.extension() != target.extension()) {
            refuse_part(table, fmt::format("the parts and the result must all be {} files",
                                           target.extension().string()));
        }
        require_writable(description_path(target), {description_path(table)});
        Part part{table, TableDescription::read(table)};
        if (const auto& described = part.description.fingerprint;
            described && *described != Fingerprint::of(table, job)) {
            refuse_part(table, not_as_described);
        }
        if (part.description.empty.undefined > 0) {
            refuse_part(table,
                        "some of its features are NaN; run that shard again, to have their files named");
        }
        const TableDescription& first = parts.empty() ? part.description : parts.begin()->second.description;
        if (part.description.settings != first.settings ||
            part.description.shard.count != first.shard.count) {
            refuse_part(table,
                        "it is from a run with other settings, other files or another number of shards");
        }
        if (const Index number = part.description.shard.number;
            !parts.emplace(number, std::move(part)).second) {
            refuse_part(table, fmt::format("shard {} is given twice", number));
        }
    }
    const Index count = parts.begin()->second.description.shard.count;
    for (Index number = 1; number <= count; ++number) {
        if (!parts.contains(number)) {
            throw Refusal(fmt::format("shard {}/{} is missing; run it, and give every part", number, count));
        }
    }
    return parts;
}

/// Machines may mount one folder at different paths, and a file may be mended and its shard run again. So
/// the parts fit if one of them saw every shard's files as that shard did.
void require_one_folder(const std::map<Index, Part>& parts) {
    const Part* misfit = nullptr;
    for (const auto& [number, part] : parts) {
        const TableDescription& seen = part.description;
        const auto other = std::ranges::find_if(parts, [&](const auto& entry) {
            const TableDescription& own = entry.second.description;
            return seen.contents.empty() || own.contents.empty()
                       ? fs::path(seen.folder) / "" != fs::path(own.folder) / ""
                       : seen.contents[entry.first - 1] != own.contents[entry.first - 1];
        });
        if (other == parts.end()) {
            return;
        }
        misfit = misfit != nullptr ? misfit : &other->second;
    }
    refuse_part(misfit->table,
                fmt::format("its files have the names of those of '{}', but are from another folder or have "
                            "changed; run the shards on one folder",
                            parts.at(1).table.string()));
}

TableDescription joined(const std::map<Index, Part>& parts) {
    TableDescription whole{parts.at(1).description.settings, parts.at(1).description.folder};
    const auto append = [](auto& to, const auto& from) { to.insert(to.end(), from.begin(), from.end()); };
    for (const auto& [number, part] : parts) {
        const TableDescription& own = part.description;
        if (whole.files.empty()) {
            whole.shape = own.shape;
            whole.column_names = own.column_names;
        } else if (!own.files.empty()) {
            const UsualRow usual{whole.shape, whole.files.front()};
            if (const std::optional<Refusal> reason = usual.mismatch(own.shape, own.files.front())) {
                throw Refusal(*reason);
            }
        }
        append(whole.files, own.files);
        append(whole.labels, own.labels);
        append(whole.groups, own.groups);
        append(whole.storage, own.storage);
        append(whole.checksums, own.checksums);
        append(whole.skipped, own.skipped);
        append(whole.warnings, own.warnings);
        whole.passed_over = own.passed_over;  // Each shard lists the whole folder.
        whole.exports = own.exports;
        whole.notes = own.notes;
        whole.empty += own.empty;
    }
    return whole;
}

/// Returns the number of bytes.
Index copy_the_rest(std::istream& file, const StagedFiles::Write& write) {
    Index copied = 0;
    for (std::string block(1 << 16, '\0'); file.read(block.data(), std::ssize(block)).gcount() > 0;) {
        write(bytes_of(block).first(file.gcount()));
        copied += file.gcount();
    }
    return copied;
}

/// Returns whether the part held just the rows that its description lists.
bool copy_csv_rows(const Part& part, bool with_heading, const StagedFiles::Write& write) {
    std::ifstream file(part.table, std::ios::binary);
    std::string heading;
    if (!std::getline(file, heading)) {
        return false;
    }
    if (with_heading) {
        heading.erase(0, heading.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
        write(bytes_of(heading + "\n"));
    }
    const std::streampos start = file.tellg();
    Index cells = 0;
    naming_file(part.table,
                [&] { for_each_csv_row(file, ',', [&](const CsvRow& row) { cells += std::ssize(row); }); });
    file.clear();
    const bool ended = file.seekg(-1, std::ios::end).get() == '\n';
    copy_the_rest(file.seekg(start), write);
    return ended && cells == std::ssize(part.description.files) *
                                 (part.description.columns() + part.description.text_columns());
}

/// Returns whether the part held just the rows that its description lists.
bool copy_npy_rows(const Part& part, const StagedFiles::Write& write) {
    const TableDescription& description = part.description;
    const std::string expected = description.npy_header();
    std::string header(expected.size(), '\0');
    std::ifstream file(part.table, std::ios::binary);
    return file.read(header.data(), std::ssize(header)) && header == expected &&
           copy_the_rest(file, write) ==
               std::ssize(description.files) * description.columns() * description.value_bytes();
}

}  // namespace

FeatureReport merge_features(const std::vector<fs::path>& parts, const fs::path& table, const Job& job) {
    require_table_target(table, parts);
    const std::map<Index, Part> shards = read_parts(parts, table, job);
    require_one_folder(shards);
    const TableDescription whole = joined(shards);
    if (whole.files.empty()) {
        throw Refusal("no part has any rows");
    }
    const bool csv = table.extension() == ".csv";
    StagedFiles staged(job);
    const Fingerprint written = staged.add_streamed(table, [&](const StagedFiles::Write& write) {
        if (!csv) {
            write(bytes_of(whole.npy_header()));
        } else if (whole.has_accents()) {
            write(bytes_of(byte_order_mark));
        }
        bool first = true;
        for (const auto& [number, part] : shards) {
            if (part.description.files.empty()) {
                continue;
            }
            const bool complete =
                csv ? copy_csv_rows(part, std::exchange(first, false), write) : copy_npy_rows(part, write);
            if (!complete) {
                refuse_part(part.table, not_as_described);
            }
        }
    });
    whole.commit(staged, table, written);
    FeatureReport report = whole.report();
    for (const auto& [number, part] : shards) {
        if (!part.description.fingerprint && has_content(namesake_of(part.table))) {
            report.notes.push_back(
                fmt::format("the description of '{}' has no checksum, and may be of '{}'; to be sure, run "
                            "that shard again",
                            part.table.string(), namesake_of(part.table).string()));
        }
    }
    return report;
}

}  // namespace scatterscope
