#pragma once

#include <algorithm>
#include <functional>
#include <nlohmann/json.hpp>
#include <utility>

#include "engine/core/errors.h"
#include "engine/io/staged_files.h"

namespace scatterscope {

using Json = nlohmann::ordered_json;

constexpr auto array_format = "scatterscope-array";
constexpr auto features_format = "scatterscope-features";

/// Whether files of a format describe other files, as an export's manifest does too.
inline bool is_description_format(std::string_view format) {
    return format == array_format || format == features_format;
}

/// The keys that open every JSON file that the programs write.
Json versioned_json(std::string_view format, int version);

/// As `require_writable`. It also refuses to replace a description, or a file of another kind, such as a
/// picture.
void require_json_target(const std::filesystem::path& path,
                         const std::vector<std::filesystem::path>& inputs = {});

/// Bytes that are not UTF-8 are spelled by `as_text`. With an `indent` of −1, it is all one line.
void stage_json(StagedFiles& files, const std::filesystem::path& path, Json json, int indent = 1);

/// The format of a file, if the programs wrote it, as in "scatterscope-array". Else empty.
std::string own_format_of(const std::filesystem::path& path);

/// Hands `read` a document of this format, of `version` or an earlier one. Any fault, in the file or found by
/// `read`, is refused with the file's name.
void read_versioned_json(const std::filesystem::path& path, std::string_view format, int version,
                         const std::function<void(const Json&)>& read);

/// Refuses a document of another format, or of a version after this one.
void require_version(const Json& json, std::string_view format, int version);

/// Whether every integer in a `T` would get its number unchanged. The library would cut 1.5 or 1e99 to fit.
template <class T>
bool keeps_integers(const Json& json) {
    if constexpr (std::integral<T> && !std::same_as<T, bool>) {
        return json.is_number_unsigned()
                   ? std::in_range<T>(json.get<std::uint64_t>())
                   : json.is_number_integer() && std::in_range<T>(json.get<std::int64_t>());
    } else if constexpr (requires { typename T::mapped_type; }) {
        return std::ranges::all_of(json, keeps_integers<typename T::mapped_type>);
    } else if constexpr (std::ranges::range<T> && !std::same_as<T, std::string> && !std::same_as<T, Json>) {
        return std::ranges::all_of(json, keeps_integers<typename T::value_type>);
    } else {
        return true;
    }
}

/// The value at `key`. Refuses, naming the key, if it is missing or of another type.
template <class T>
T field(const Json& json, const char* key) {
    const auto refusal = [&](const char* fault) {
        return Refusal(std::string("it is damaged: '") + key + fault);
    };
    try {
        if (!keeps_integers<T>(json.at(key))) {
            throw refusal("' has the wrong type");
        }
        return json.at(key).get<T>();
    } catch (const Json::exception&) {
        throw refusal(json.contains(key) ? "' has the wrong type" : "' is missing");
    }
}

template <class T>
T field_or(const Json& json, const char* key, T fallback) {
    return json.contains(key) ? field<T>(json, key) : std::move(fallback);
}

/// The items of a list, which may be left out.
const Json::array_t& items(const Json& json, const char* key);

}  // namespace scatterscope
