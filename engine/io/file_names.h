#pragma once

#include <fmt/format.h>
#include <algorithm>
#include <boost/locale/utf.hpp>
#include <charconv>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/system/files.h"

namespace scatterscope {

/// A file's name can be any bytes, but tables, JSON and labels must be UTF-8. This spells each byte that is
/// not as in "caf\xE9", so that two names stay two. UTF-8 is left as it is.
inline std::string as_text(std::string_view bytes) {
    namespace utf = boost::locale::utf;
    std::string text;
    for (const char *at = bytes.data(), *const last = at + bytes.size(); at != last;) {
        const auto* end = at;
        if (utf::is_valid_codepoint(utf::utf_traits<char>::decode(end, last))) {
            text.append(std::exchange(at, end), end);
        } else {
            text += fmt::format("\\x{:02X}", static_cast<unsigned char>(*at++));
        }
    }
    return text;
}

/// The file that `as_text` spelled so, unless one has that very name.
inline std::filesystem::path path_from_text(const std::string& text) {
    std::string bytes = text;
    for (std::size_t at = bytes.find("\\x"); at != std::string::npos && at + 4 <= bytes.size();
         at = bytes.find("\\x", at + 1)) {
        unsigned char byte = 0;
        std::from_chars(&bytes[at + 2], &bytes[at + 4], byte, 16);
        if (byte >= 0x80) {
            bytes.replace(at, 4, 1, static_cast<char>(byte));
        }
    }
    std::error_code ignored;
    return !os::names_are_bytes || bytes == text || as_text(bytes) != text ||
                   std::filesystem::exists(text, ignored)
               ? text
               : bytes;
}

/// As documents record them: with "/" between folders on every system.
inline std::vector<std::string> generic_strings(const std::vector<std::filesystem::path>& paths) {
    std::vector<std::string> names(paths.size());
    std::ranges::transform(paths, names.begin(), [](const auto& path) { return path.generic_string(); });
    return names;
}

/// The file that holds an input such as "m31.fits[SCI]". It is all of `input` if a file has that very name.
inline std::filesystem::path file_of(const std::filesystem::path& input) {
    const std::string name = input.filename().string();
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
