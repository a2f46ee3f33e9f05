#include "engine/render/manifest.h"

#include <regex>

#include "engine/io/input.h"

namespace scatterscope {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse_foreign(const fs::path& file) {
    refuse_target(file,
                  "the file that is there is not as an export left it, and would be lost; choose another "
                  "folder, or move that file");
}

/// For a manifest that has no fingerprints, and lists only the last export's maps.
std::map<std::string, Fingerprint> files_named_as_exports(const fs::path& folder) {
    const std::regex exported(R"(mosaic\.png|(b\d+_)?c\d+(_[Sd]\w+)?\.(png|tiff))");
    std::map<std::string, Fingerprint> files;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        if (const std::string name = entry.path().filename(); std::regex_match(name, exported)) {
            files[name] = Fingerprint::of(entry, {});
        }
    }
    return files;
}

}  // namespace

EarlierExports::EarlierExports(fs::path folder) : folder_(std::move(folder)) {
    const fs::path path = folder_ / "manifest.json";
    if (!has_content(path)) {
        return;
    }
    Json manifest;
    if (own_format_of(path) == array_format) {
        read_versioned_json(path, array_format, 1, [&](const Json& json) { manifest = json; });
    }
    if (!manifest.contains("images")) {
        refuse_foreign(path);
    }
    if (!manifest.contains("mosaic")) {
        files_ = files_named_as_exports(folder_);
        return;
    }
    naming_file(path, [&] {
        files_["mosaic.png"] = field<Fingerprint>(manifest, "mosaic");
        for (const char* const list : {"images", "earlier_images"}) {
            for (const Json& image : items(manifest, list)) {
                files_[field<std::string>(image, "file")] = image.get<Fingerprint>();
            }
        }
    });
}

void EarlierExports::require_replaceable(const std::string& name, const Fingerprint& fingerprint) const {
    if (!has_content(folder_ / name)) {
        return;
    }
    const Fingerprint found = Fingerprint::of(folder_ / name, {});
    const auto listed = files_.find(name);
    if (found != fingerprint && (listed == files_.end() || listed->second != found)) {
        refuse_foreign(folder_ / name);
    }
}

Json EarlierExports::left_beside(const Json& images) const {
    std::map left = files_;
    left.erase("mosaic.png");
    for (const Json& image : images) {
        left.erase(field<std::string>(image, "file"));
    }
    Json entries = Json::array();
    for (const auto& [name, fingerprint] : left) {
        if (has_content(folder_ / name)) {
            entries.push_back(manifest_entry(name, fingerprint));
        }
    }
    return entries;
}

Json manifest_entry(const std::string& name, const Fingerprint& fingerprint) {
    Json entry{{"file", name}};
    entry.update(fingerprint);
    return entry;
}

}  // namespace scatterscope
