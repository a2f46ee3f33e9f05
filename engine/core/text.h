#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace scatterscope {

std::string_view trim(std::string_view text);

/// The pieces between separators, trimmed. Empty pieces are kept.
std::vector<std::string_view> split(std::string_view text, char separator);

/// As in "a, b or c".
std::string list_alternatives(const std::vector<std::string>& words);

/// As in "1 thread" or "3 threads".
std::string counted(std::int64_t count, std::string_view noun);

/// As in "0.42 ms", "31.5 ms" or "2.10 s".
std::string format_duration(double milliseconds);

/// As in "about 3 min left". Empty until enough has been done to tell.
std::string format_time_left(double elapsed_ms, double fraction_done);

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
