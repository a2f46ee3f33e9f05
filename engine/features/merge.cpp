#include <fmt/format.h>

#include <fstream>
#include <map>

#include "engine/features/feature_table.h"
#include "engine/io/array_export.h"
#include "engine/io/csv.h"

namespace scatterscope {
namespace {

namespace fs = std::filesystem;

struct Part {
    fs::path table;
    TableDescription description;
};

[[noreturn]] void refuse_part(const fs::path& part, std::string_view reason) {
    throw Refusal(fmt::format("cannot merge '{}': {}", part.string(), reason));
}

std::map<Index, Part> read_parts(const std::vector<fs::path>& tables, const fs::path& target) {
    std::map<Index, Part> parts;
    for (const fs::path& table : tables) {
        if (table.extension() != target.extension()) {
            refuse_part(table, fmt::format("the parts and the result must all be {} files",
                                           target.extension().string()));
        }
        require_writable(description_path(target), {description_path(table)});
        Part part{table, TableDescription::read(table)};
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

TableDescription joined(const std::map<Index, Part>& parts) {
    TableDescription whole{parts.at(1).description.settings, parts.at(1).description.folder};
    const auto append = [](auto& to, const auto& from) { to.insert(to.end(), from.begin(), from.end()); };
    for (const auto& [number, part] : parts) {
        const TableDescription& own = part.description;
        if (whole.files.empty()) {
            whole.shape = own.shape;
            whole.column_names = own.column_names;
        } else if (!own.files.empty()) {
            require_same_shape(whole.shape, whole.files.front(), own.shape, own.files.front());
        }
        append(whole.files, own.files);
        append(whole.labels, own.labels);
        append(whole.skipped, own.skipped);
    }
    return whole;
}

/// Returns the number of bytes.
Index copy_the_rest(std::istream& file, const StagedFiles::Write& write, const Job& job) {
    Index copied = 0;
    for (std::string block(1 << 16, '\0'); file.read(block.data(), std::ssize(block)).gcount() > 0;) {
        job.check();
        write(bytes_of(block).first(file.gcount()));
        copied += file.gcount();
    }
    return copied;
}

/// Returns whether the part held just the rows that its description lists.
bool copy_csv_rows(const Part& part, bool with_heading, const StagedFiles::Write& write, const Job& job) {
    std::ifstream file(part.table, std::ios::binary);
    std::string heading;
    if (!std::getline(file, heading)) {
        return false;
    }
    if (with_heading) {
        heading.erase(0, heading.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
        write(bytes_of(heading + "\n"));
    }
    Index rows = 0;
    bool quoted = false;  // A file's name may hold a line end.
    const auto count_and_write = [&](Bytes bytes) {
        for (const std::byte byte : bytes) {
            quoted = quoted != (byte == std::byte{'"'});
            rows += byte == std::byte{'\n'} && !quoted ? 1 : 0;
        }
        write(bytes);
    };
    copy_the_rest(file, count_and_write, job);
    return rows == std::ssize(part.description.files);
}

/// Returns whether the part held just the rows that its description lists.
bool copy_npy_rows(const Part& part, const StagedFiles::Write& write, const Job& job) {
    const TableDescription& description = part.description;
    const std::string expected = description.npy_header();
    std::string header(expected.size(), '\0');
    std::ifstream file(part.table, std::ios::binary);
    return file.read(header.data(), std::ssize(header)) && header == expected &&
           copy_the_rest(file, write, job) ==
               std::ssize(description.files) * description.columns() * description.value_bytes();
}

}  // namespace

FeatureReport merge_features(const std::vector<fs::path>& parts, const fs::path& table, const Job& job) {
    require_table_target(table, parts);
    const std::map<Index, Part> shards = read_parts(parts, table);
    const TableDescription whole = joined(shards);
    if (whole.files.empty()) {
        throw Refusal("no part has any rows");
    }
    const bool csv = table.extension() == ".csv";
    StagedFiles staged;
    staged.add_streamed(table, [&](const StagedFiles::Write& write) {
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
            const bool complete = csv ? copy_csv_rows(part, std::exchange(first, false), write, job)
                                      : copy_npy_rows(part, write, job);
            if (!complete) {
                refuse_part(part.table,
                            "it is missing, cut short, or not the table that its description is of");
            }
        }
    });
    whole.stage(staged, table);
    staged.commit();
    return whole.report();
}

}  // namespace scatterscope
