#include "engine/io/file_names.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>

namespace scatterscope {
namespace {

/// The bytes in the character that `text` starts with, or 0 if it is not well formed.
std::size_t character_length(std::string_view text) {
    const auto lead = static_cast<unsigned char>(text.front());
    if (lead < 0x80) {
        return 1;
    }
    const std::size_t length = std::countl_one(lead);
    const auto continues = [](unsigned char byte) { return std::countl_one(byte) == 1; };
    if (lead < 0xC2 || length > text.size() || !std::ranges::all_of(text.substr(1, length - 1), continues)) {
        return 0;
    }
    const auto within = [start = text.substr(0, 2)](const char* first, const char* last) {
        return start >= first && start <= last;
    };
    const bool overlong = within("\xE0\x80", "\xE0\x9F") || within("\xF0\x80", "\xF0\x8F");
    const bool no_character = within("\xED\xA0", "\xED\xBF") || within("\xF4\x90", "\xFF\xBF");
    return overlong || no_character ? 0 : length;
}

}  // namespace

std::string as_text(std::string_view bytes) {
    std::string text;
    while (!bytes.empty()) {
        const std::size_t length = character_length(bytes);
        if (length > 0) {
            text += bytes.substr(0, length);
        } else {
            text += fmt::format("\\x{:02X}", static_cast<unsigned char>(bytes.front()));
        }
        bytes.remove_prefix(std::max<std::size_t>(length, 1));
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
