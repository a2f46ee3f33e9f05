#pragma once

#include <filesystem>
#include <vector>

#include "engine/io/json.h"

// An array, a table or a synthesized image has a JSON description beside it, which records the data's
// fingerprint. OUT.csv and OUT.npy share the name OUT.json: the later one takes it, and the other's moves to
// OUT.csv.json or OUT.npy.json. Images do the same.

namespace scatterscope {

/// Where a new description of `data` is written.
std::filesystem::path description_path(const std::filesystem::path& data);

/// Where the description of `data` is now.
std::filesystem::path find_description(const std::filesystem::path& data);

/// Whether a file is a description of data with this one's ending. The fingerprint is not checked.
bool describes(const std::filesystem::path& description, const std::filesystem::path& data);

/// The table of the other kind that shares the description's name.
std::filesystem::path namesake_of(const std::filesystem::path& data);

/// Refuses if `data` or its description cannot be written, or if a file that is not its own would be lost.
void require_described_target(const std::filesystem::path& data,
                              const std::vector<std::filesystem::path>& inputs);

/// The rule for a name that a program derives, and the user did not type: refuses if a file is there, unless
/// it has one of the fingerprints that are `recorded` for it.
void require_as_written(const std::filesystem::path& file, const std::vector<Fingerprint>& recorded);

/// The same, by the file's description.
void require_as_described(const std::filesystem::path& data);

/// A file that has been staged, and what is to be said of it.
struct Described {
    std::filesystem::path data;
    Fingerprint fingerprint;
    Json description;
};

/// Adds the descriptions to `files`, and commits them all.
void commit_described(StagedFiles& files, std::vector<Described> all);

void to_json(Json& json, const Fingerprint& fingerprint);
void from_json(const Json& json, Fingerprint& fingerprint);

}  // namespace scatterscope
