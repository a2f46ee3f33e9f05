#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

// An enumeration's words are an array in the order of its enumerators.
namespace scatterscope {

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
