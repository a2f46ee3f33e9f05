#include "engine/io/file_names.h"

#include <fmt/format.h>

#include <boost/locale/utf.hpp>
#include <charconv>
#include <utility>

namespace scatterscope {
std::string as_text(std::string_view bytes) {
    namespace utf = boost::locale::utf;
    std::string text;
    for (const auto* at = bytes.begin(); at != bytes.end();) {
        const auto* end = at;
        if (utf::is_valid_codepoint(utf::utf_traits<char>::decode(end, bytes.end()))) {
            text.append(std::exchange(at, end), end);
        } else {
            text += fmt::format("\\x{:02X}", static_cast<unsigned char>(*at++));
        }
    }
    return text;
}

std::filesystem::path path_from_text(const std::string& text) {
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
    return bytes == text || as_text(bytes) != text || std::filesystem::exists(text, ignored) ? text : bytes;
}

}  // namespace scatterscope
