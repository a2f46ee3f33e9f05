#pragma once

#include "engine/core/text.h"
#include "engine/io/json.h"
#include "ui/document/view.h"

namespace scatterscope::ui {

/// The first enumerator, if it is left out.
template <class Enum, class Names>
Enum enum_field(const Json& json, const char* key, const Names& names) {
    if (const auto value = value_named<Enum>(field_or<std::string>(json, key, names.front()), names)) {
        return *value;
    }
    throw Refusal(std::string("it is damaged: '") + key + "' has an unknown value");
}

inline double limited_field(const Json& json, const char* key, double fallback,
                            const std::array<double, 2>& limits) {
    return std::clamp(field_or(json, key, fallback), limits[0], limits[1]);
}

/// It is read as a double, so that a huge number is brought within limits and cannot overflow.
inline Index clamped_field(const Json& json, const char* key, Index fallback, Index least, Index most) {
    return static_cast<Index>(limited_field(json, key, static_cast<double>(fallback),
                                            {static_cast<double>(least), static_cast<double>(most)}));
}

// The view and the preferences, as documents and the window's state hold them.
Json describe_view(const ViewSettings& view, TabId tab);
ViewSettings read_view(const Json& json);
Json describe_preferences(const Preferences& preferences);
Preferences read_preferences(const Json& json);

}  // namespace scatterscope::ui
