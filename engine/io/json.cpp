#include "engine/io/json.h"

#include <fmt/format.h>

#include <fstream>
#include <regex>

#include "engine/core/installation.h"
#include "engine/io/file_names.h"
#include "engine/io/input.h"

namespace scatterscope {
namespace {

Json parse_file(const std::filesystem::path& path) {
    constexpr std::uintmax_t most_bytes = 500'000'000;
    constexpr int most_depth = 32;
    std::error_code error;
    if (std::filesystem::file_size(path, error) > most_bytes || error) {
        throw Refusal(error ? error.message() : "it is too large to be one of this program's documents");
    }
    std::ifstream file(path, std::ios::binary);
    if (!file) {
        throw Refusal(std::generic_category().message(errno));
    }
    if (file.peek() >= 0xFE) {
        throw Refusal("it is UTF-16 or not text at all; save it as UTF-8");
    }
    try {
        return Json::parse(file, [](int depth, Json::parse_event_t /*event*/, Json& /*parsed*/) {
            return depth <= most_depth ? true : throw Refusal("it is damaged: it is nested too deeply");
        });
    } catch (const Json::parse_error& fault) {
        throw Refusal(fmt::format("it is damaged or not JSON, at byte {}", fault.byte));
    } catch (const Json::out_of_range&) {
        throw Refusal("it is damaged: a number is too large");
    }
}

void spell_as_text(Json& json) {
    if (json.is_string()) {
        json = as_text(json.get_ref<const std::string&>());
    } else if (json.is_structured()) {
        std::ranges::for_each(json, spell_as_text);
    }
}

}  // namespace

Json versioned_json(std::string_view format, int version) {
    return {{"format", format}, {"version", version}, {"program", program_version}};
}

void require_json_target(const std::filesystem::path& path,
                         const std::vector<std::filesystem::path>& inputs) {
    require_writable(path, inputs);
    if (ending_of(path) != ".json" && has_content(path) && own_format_of(path).empty()) {
        refuse_target(path, "a file of another kind is there, and would be lost; end the name in .json");
    }
}

void stage_json(StagedFiles& files, const std::filesystem::path& path, Json json, int indent) {
    require_json_target(path);
    spell_as_text(json);
    files.add(path, {bytes_of(json.dump(indent)), bytes_of("\n")});
}

std::string own_format_of(const std::filesystem::path& path) {
    // A description can be vast, and its format comes first.
    static const std::regex opening(R"re(^(?:\xEF\xBB\xBF)?\s*\{\s*"format"\s*:\s*"(scatterscope-\w+)")re");
    std::string start(128, '\0');
    if (has_content(path)) {
        std::ifstream(path).read(start.data(), std::ssize(start));
    }
    std::smatch match;
    return std::regex_search(start, match, opening) ? match.str(1) : "";
}

void read_versioned_json(const std::filesystem::path& path, std::string_view format, int version,
                         const std::function<void(const Json&)>& read) {
    naming_file(path, [&] {
        const Json json = parse_file(path);
        if (field_or<std::string>(json, "format", "") != format) {
            throw Refusal(fmt::format("it is not a {} file", format));
        }
        const auto found = field<double>(json, "version");
        if (found > version) {
            throw Refusal(
                fmt::format("it is version {}, from a newer Scatterscope, and this one reads up to version "
                            "{}; upgrade to open it",
                            found, version));
        }
        if (found < 1) {
            throw Refusal("it is damaged: 'version' is under 1");
        }
        read(json);
    });
}

const Json::array_t& items(const Json& json, const char* key) {
    static const Json::array_t none;
    if (!json.contains(key)) {
        return none;
    }
    if (!json[key].is_array()) {
        throw Refusal(fmt::format("it is damaged: '{}' is not a list", key));
    }
    return json[key].get_ref<const Json::array_t&>();
}

}  // namespace scatterscope
