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

/// The file that holds an input such as "m31.fits[SCI]". It is all of `input` if a file has that very name.
inline std::filesystem::path file_of(const std::filesystem::path& input) {
    const std::string name = input.filename();
    const std::size_t bracket = name.rfind('[');
    std::error_code ignored;
    return name.ends_with(']') && bracket > 0 && bracket != std::string::npos && !exists(input, ignored)
               ? input.parent_path() / name.substr(0, bracket)
               : input;
}

/// What follows that file's name, as in "[SCI]". Usually empty.
inline std::string choice_in(const std::filesystem::path& input) {
    return input.filename().string().substr(file_of(input).filename().string().size());
}

}  // namespace scatterscope
