#pragma once

#include <cstdint>
#include <filesystem>
#include <set>
#include <string>

namespace scatterscope {

/// Who wrote an image, from the most likely to be meant as data to the least.
enum class Origin : std::uint8_t {
    User,
    Result,  ///< An array or a synthesis of ours.
    View,    ///< A map, a mosaic, a figure or an animation of ours.
    Table,
};

/// `neighbours` are the names in the file's folder, which save asking the disk for each description.
Origin origin_of(const std::filesystem::path& file, const std::set<std::string>& neighbours);

}  // namespace scatterscope
