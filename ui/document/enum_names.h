#pragma once

#include <algorithm>
#include <optional>
#include <string>

namespace scatterscope::ui {

// `names` are in the order of the enumerators, as the engine lists them.

template <class Enum, class Names>
const char* name_of(Enum value, const Names& names) {
    return names.at(static_cast<std::size_t>(value));
}

template <class Enum, class Names>
std::optional<Enum> enumerator_named(const std::string& name, const Names& names) {
    const auto found = std::ranges::find(names, name);
    return found != names.end() ? std::optional(static_cast<Enum>(found - names.begin())) : std::nullopt;
}

}  // namespace scatterscope::ui
