#pragma once

#include <unordered_map>

#include "engine/features/listing.h"

namespace scatterscope {

/// Finds listed files by their names as people write them: without folders or endings, with the folders of
/// another machine, in another case, or without the leading zeros that a spreadsheet drops.
class NameIndex {
public:
    struct Match {
        std::vector<Index> files;  ///< Several if the name does not tell them apart.
        Index page = -1;           ///< Of a name such as "a.tif#3".
        Index closeness = 0;       ///< A fuller name has more.
    };

    explicit NameIndex(const Listing& listing);

    [[nodiscard]] Match find(std::string name) const;

private:
    [[nodiscard]] Match find_file(const std::string& name) const;

    const Listing& listing_;
    std::unordered_map<std::string, std::vector<Index>> exact_;  ///< By every tail of a file's whole path.
    std::unordered_map<std::string, std::vector<Index>> loose_;
};

}  // namespace scatterscope
