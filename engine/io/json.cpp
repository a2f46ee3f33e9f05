#include "engine/io/json.h"

#include <fmt/format.h>

#include <fstream>

#include "engine/core/installation.h"
#include "engine/io/input.h"

namespace scatterscope {
namespace {

/// Goes through a document and builds nothing. The library's callbacks would take time in the square of a
/// list's length.
struct JsonScanner final : Json::json_sax_t {
    static constexpr int most_depth = 32;

    bool null() override { return true; }
    bool boolean(bool /*value*/) override { return true; }
    bool number_integer(number_integer_t /*value*/) override { return true; }
    bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
    bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
    bool binary(binary_t& /*value*/) override { return true; }
    bool start_object(std::size_t /*size*/) override { return ++depth <= most_depth; }
    bool start_array(std::size_t /*size*/) override { return ++depth <= most_depth; }
    bool end_object() override { return depth-- > 0; }
    bool end_array() override { return depth-- > 0; }
    bool parse_error(std::size_t /*byte*/, const std::string& /*token*/,
                     const Json::exception& /*fault*/) override {
        return false;
    }
    bool key(string_t& name) override {
        at_format = stops_at_format && name == "format";
        return true;
    }
    bool string(string_t& text) override {
        const bool found = at_format && depth == 1;
        if (found) {
            format = text;
        }
        return !found;
    }

    bool stops_at_format = false;
    bool at_format = false;
    int depth = 0;
    std::string format;
};

Json parse_file(const std::filesystem::path& path) {
    constexpr std::uintmax_t most_bytes = 500'000'000;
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
    if (JsonScanner scanner; !Json::sax_parse(file, &scanner) && scanner.depth > JsonScanner::most_depth) {
        throw Refusal("it is damaged: it is nested too deeply");
    }
    file.clear();
    file.seekg(0);
    try {
        return Json::parse(file);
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
    const std::string format = own_format_of(path);
    if (is_description_format(format)) {
        refuse_target(path, "it is the description of other data, and would be lost; choose another name");
    }
    if (ending_of(path) != ".json" && has_content(path) && format.empty()) {
        refuse_target(path, "a file of another kind is there, and would be lost; end the name in .json");
    }
}

void stage_json(StagedFiles& files, const std::filesystem::path& path, Json json, int indent) {
    // A description's writer knows what it may replace.
    if (!is_description_format(json.value("format", ""))) {
        require_json_target(path);
    }
    spell_as_text(json);
    files.add(path, {bytes_of(json.dump(indent)), bytes_of("\n")});
}

std::string own_format_of(const std::filesystem::path& path) {
    JsonScanner scanner;
    scanner.stops_at_format = true;  // A description can be vast, and its format comes first.
    if (has_content(path)) {
        Json::sax_parse(std::ifstream(path, std::ios::binary), &scanner);
    }
    return scanner.format.starts_with("scatterscope-") ? scanner.format : "";
}

void require_version(const Json& json, std::string_view format, int version) {
    if (const auto found = field_or<std::string>(json, "format", ""); found != format) {
        throw Refusal(
            fmt::format("it is not a {} file{}", format,
                        found.starts_with("scatterscope-") ? fmt::format(", but a {:.40} file", found) : ""));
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
}

void read_versioned_json(const std::filesystem::path& path, std::string_view format, int version,
                         const std::function<void(const Json&)>& read) {
    naming_file(path, [&] {
        const Json json = parse_file(path);
        require_version(json, format, version);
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
