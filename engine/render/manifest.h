#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "engine/io/description.h"

namespace scatterscope {

/// The files that exports wrote in a folder, by its manifest.json. A new export may replace only those.
class EarlierExports {
public:
    /// Refuses a manifest.json that no export wrote.
    explicit EarlierExports(std::filesystem::path folder);

    /// Refuses if writing a file with this name and fingerprint would lose something else.
    void require_replaceable(const std::string& name, const Fingerprint& fingerprint) const;

    /// A manifest's entries for the maps that stay in the folder beside `images`.
    [[nodiscard]] Json left_beside(const Json& images) const;

private:
    std::filesystem::path folder_;
    std::map<std::string, Fingerprint> files_;
};

/// A manifest's entry for a file.
Json manifest_entry(const std::string& name, const Fingerprint& fingerprint);

}  // namespace scatterscope
