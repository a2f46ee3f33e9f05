#include "engine/io/description.h"

#include <fmt/format.h>

namespace scatterscope {
namespace {

namespace fs = std::filesystem;

fs::path aside_path(const fs::path& data) {
    return data.string() + ".json";
}

/// The ending of the file that a description is of. Empty if it is no description.
std::string ending_described(const fs::path& description, const fs::path& data) {
    const std::string format = own_format_of(description);
    if (!is_description_format(format)) {
        return {};
    }
    std::string ending = data.extension().string();
    try {
        read_versioned_json(description, format, 1, [&](const Json& json) {
            std::error_code ignored;
            if (json.contains("data")) {
                ending = field<std::string>(json["data"], "ending");
            } else if (format == array_format) {
                ending = json.contains("images") ? "" : ".npy";  // An export's manifest has this format too.
            } else if (description != aside_path(data)) {
                // It does not say, so it is of the later table.
                const fs::path namesake = namesake_of(data);
                if (fs::last_write_time(namesake, ignored) > fs::last_write_time(data, ignored)) {
                    ending = namesake.extension().string();
                }
            }
        });
    } catch (const Refusal&) {
        // It is damaged or newer, and its name is all that there is to go by.
        return data.extension().string();
    }
    return ending;
}

void require_own_or_absent(const fs::path& description, const fs::path& owner, const fs::path& target) {
    if (has_content(description) && !describes(description, owner)) {
        refuse_target(target, fmt::format("'{}' is in the way of its description, and would be lost; choose "
                                          "another name, or move that file",
                                          description.string()));
    }
}

/// Refuses if a file would be lost. Returns the file whose description must move aside, if there is one.
std::optional<fs::path> displaced_by(const fs::path& data) {
    constexpr std::array endings{".npy", ".csv", ".png", ".tif", ".tiff", ".wav", ".fits", ".fit", ".fts"};
    const std::string ending = ending_described(description_path(data), data);
    if (ending == data.extension()) {
        return std::nullopt;
    }
    if (std::ranges::count(endings, ending) == 0) {
        require_own_or_absent(description_path(data), data, data);
        return std::nullopt;
    }
    fs::path owner = fs::path(data).replace_extension(ending);
    require_own_or_absent(aside_path(owner), owner, data);
    return owner;
}

}  // namespace

fs::path description_path(const fs::path& data) {
    return fs::path(data).replace_extension(".json");
}

bool describes(const fs::path& description, const fs::path& data) {
    return ending_described(description, data) == data.extension();
}

fs::path find_description(const fs::path& data) {
    const bool aside = describes(aside_path(data), data) && !describes(description_path(data), data);
    return aside ? aside_path(data) : description_path(data);
}

fs::path namesake_of(const fs::path& data) {
    return fs::path(data).replace_extension(data.extension() == ".npy" ? ".csv" : ".npy");
}

void require_described_target(const fs::path& data, const std::vector<fs::path>& inputs) {
    require_writable(data, inputs);
    require_writable(description_path(data), inputs);
    displaced_by(data);
}

void require_as_written(const fs::path& file, const std::vector<Fingerprint>& recorded) {
    if (has_content(file) && std::ranges::count(recorded, Fingerprint::of(file, {})) == 0) {
        refuse_target(file,
                      "the file that is there is not as Scatterscope left it, and would be lost; write "
                      "elsewhere, or move that file");
    }
}

void require_as_described(const fs::path& data) {
    std::vector<Fingerprint> recorded;
    if (const fs::path description = find_description(data); describes(description, data)) {
        read_versioned_json(description, own_format_of(description), 1,
                            [&](const Json& json) { recorded = {field_or(json, "data", Fingerprint())}; });
    }
    require_as_written(data, recorded);
}

void commit_described(StagedFiles& files, std::vector<Described> all) {
    for (auto& [data, fingerprint, description] : all) {
        description["data"] = fingerprint;
        description["data"]["ending"] = data.extension().string();
        stage_json(files, description_path(data), std::move(description));
    }
    files.commit([&] {
        for (const Described& described : all) {
            const fs::path& data = described.data;
            if (const std::optional<fs::path> owner = displaced_by(data)) {
                fs::rename(destination_of(description_path(data)), aside_path(*owner));
            }
            if (describes(aside_path(data), data)) {
                fs::remove(aside_path(data));  // It is of the data that is being replaced.
            }
        }
    });
}

void to_json(Json& json, const Fingerprint& fingerprint) {
    json = {{"bytes", fingerprint.bytes}, {"crc32", fingerprint.crc32}};
}

void from_json(const Json& json, Fingerprint& fingerprint) {
    fingerprint = {field<std::uint64_t>(json, "bytes"), field<std::uint32_t>(json, "crc32")};
}

}  // namespace scatterscope
