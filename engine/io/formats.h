#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace scatterscope {

struct Format {
    std::string_view name;  ///< Also of its module, unless the engine reads it itself.
    std::vector<std::string_view> extensions;
    bool (*recognises)(std::string_view start);
};

const std::vector<Format>& formats();

/// By the file's content. Null if it is none of them, or cannot be read.
const Format* format_of(const std::filesystem::path& path);

/// Also true of some image formats that cannot be read.
bool has_image_extension(const std::filesystem::path& path);

}  // namespace scatterscope
