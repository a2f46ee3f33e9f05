#include "engine/features/origin.h"

#include <fstream>
#include <regex>

#include "engine/io/description.h"

namespace scatterscope {
namespace {

/// Figures and animations have no description, but name the program before their pixels.
bool names_this_program(const std::filesystem::path& file) {
    using namespace std::string_view_literals;
    std::string start(4096, '\0');
    if (has_content(file)) {
        std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
    }
    return start.find(file.extension() == ".png" ? "Software\0Scatterscope"sv : "Scatterscope"sv) !=
           std::string::npos;
}

}  // namespace

Origin origin_of(const std::filesystem::path& file, const std::set<std::string>& neighbours) {
    // A selection of maps has no manifest, but only we would name a file by a path.
    static const std::regex of_a_path(R"((b\d+_)?c\d+_S(0|\d(_j\d+_l\d+)+)\.(png|tiff))");
    static const std::regex of_an_export(R"(mosaic\.png|(b\d+_)?c\d+(_d\d+)?\.(png|tiff))");
    const std::string name = file.filename().string();
    if (std::regex_match(name, of_a_path) ||
        (neighbours.contains("manifest.json") && std::regex_match(name, of_an_export) &&
         own_format_of(file.parent_path() / "manifest.json") == array_format)) {
        return Origin::View;
    }
    if (neighbours.contains(description_path(name).string()) || neighbours.contains(name + ".json")) {
        if (const std::filesystem::path description = find_description(file); describes(description, file)) {
            return own_format_of(description) == features_format ? Origin::Table : Origin::Result;
        }
    }
    const bool drawn = name.ends_with(".png") || name.ends_with(".gif");
    return drawn && names_this_program(file) ? Origin::View : Origin::User;
}

}  // namespace scatterscope
