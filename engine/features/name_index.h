#pragma once

#include <unordered_map>

#include "engine/features/listing.h"

namespace scatterscope {

/// In lower case, and a number without its leading zeros.
std::string loosely(std::string name);

/// Finds listed files by their names as people write them: without folders or endings, with the folders of
/// another machine, in another case, or without the leading zeros that a spreadsheet drops.
class NameIndex {
public:
    struct Match {
        std::vector<Index> files;  ///< Several if the name does not tell them apart.
        Index page = -1;           ///< Of a name such as "a.tif#3".
        Index depth = 0;  ///< How many of its folders, from the input's own upwards, are those of the file.
        bool moved = false;  ///< Whether it has others above those.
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
