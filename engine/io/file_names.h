#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace scatterscope {

/// A file's name can be any bytes, but tables, JSON and labels must be UTF-8. This spells each byte that is
/// not as in "caf\xE9", so that two names stay two. UTF-8 is left as it is.
std::string as_text(std::string_view bytes);

/// The file that `as_text` spelled so, unless one has that very name.
std::filesystem::path path_from_text(const std::string& text);

}  // namespace scatterscope
