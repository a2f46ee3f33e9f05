#include "engine/render/manifest.h"

#include <regex>

#include "engine/io/input.h"

namespace scatterscope {
namespace {

namespace fs = std::filesystem;

/// For a manifest that has no fingerprints, and lists only the last export's maps.
std::map<std::string, Fingerprint> files_named_as_exports(const fs::path& folder) {
    const std::regex exported(R"(mosaic\.png|(b\d+_)?c\d+(_[Sd]\w+)?\.(png|tiff))");
    std::map<std::string, Fingerprint> files;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        if (const std::string name = entry.path().filename().string(); std::regex_match(name, exported)) {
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
        require_as_written(path, {});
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
    const auto listed = files_.find(name);
    require_as_written(folder_ / name, {fingerprint, listed != files_.end() ? listed->second : fingerprint});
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
