#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace scatterscope {

inline std::string_view trim(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    const std::size_t first = text.find_first_not_of(blanks);
    if (first == std::string_view::npos) {
        return {};
    }
    return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

/// The pieces between separators, trimmed. Empty pieces are kept.
inline std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> pieces;
    for (std::size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
        pieces.push_back(trim(text.substr(0, end)));
        text.remove_prefix(end + 1);
    }
    pieces.push_back(trim(text));
    return pieces;
}

/// As in "a, b or c".
inline std::string list_alternatives(const std::vector<std::string>& words) {
    if (words.size() < 2) {
        return words.empty() ? "" : words.front();
    }
    return fmt::format("{} or {}", fmt::join(words.begin(), words.end() - 1, ", "), words.back());
}

/// As in "1 thread" or "3 threads".
inline std::string counted(std::int64_t count, std::string_view noun) {
    const char* const plural = noun.ends_with("ch") || noun.ends_with("ss") ? "es" : "s";
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : plural);
}

/// What messages call one input that has so many axes of space.
inline const char* input_noun(std::int64_t space_axes) {
    if (space_axes == 1) {
        return "recording";
    }
    return space_axes == 3 ? "volume" : "image";
}

/// As in "an image" or "a volume".
inline std::string with_article(std::string_view noun) {
    return fmt::format("{} {}", noun.find_first_of("aeiou") == 0 ? "an" : "a", noun);
}

/// As in "0.42 ms", "31.5 ms" or "2.10 s".
inline std::string format_duration(double milliseconds) {
    if (milliseconds >= 999.5) {
        return fmt::format("{:.2f} s", milliseconds / 1000);
    }
    return fmt::format("{:.3g} ms", milliseconds);
}

/// As in "about 3 min left". Empty until enough has been done to tell.
inline std::string format_time_left(double elapsed_ms, double fraction_done) {
    if (elapsed_ms < 1000 || fraction_done <= 0) {
        return {};
    }
    const double seconds = elapsed_ms / 1000 * (1 - fraction_done) / fraction_done;
    if (seconds < 90) {
        return fmt::format("about {:.0f} s left", std::max(seconds, 1.0));
    }
    return seconds < 5400 ? fmt::format("about {:.0f} min left", seconds / 60)
                          : fmt::format("about {:.1f} h left", seconds / 3600);
}

/// The number that is the whole of `text`, read the same way in every locale.
template <class Number>
std::optional<Number> parse_number(std::string_view text) {
    Number number{};
    const char* const first = std::to_address(text.begin());
    const char* const last = std::to_address(text.end());
    const auto [end, error] = std::from_chars(first, last, number);
    return error == std::errc() && end == last ? std::optional(number) : std::nullopt;
}

// An enumeration's words are an array in the order of its enumerators.
template <class Enum, std::size_t Count>
const char* name_of(Enum value, const std::array<const char*, Count>& names) {
    return names.at(static_cast<std::size_t>(value));
}

template <class Enum, std::size_t Count>
std::optional<Enum> value_named(std::string_view name, const std::array<const char*, Count>& names) {
    const auto found = std::ranges::find(names, name);
    return found != names.end() ? std::optional(static_cast<Enum>(found - names.begin())) : std::nullopt;
}

}  // namespace scatterscope
