#include "engine/core/installation.h"

#include <fmt/format.h>

#include "engine/core/errors.h"
#include "engine/system/libraries.h"

namespace scatterscope {
namespace {

/// This code is linked into our own programs, and into the shared library that other programs use.
std::filesystem::path library_folder() {
    const std::filesystem::path own = os::file_of_code(reinterpret_cast<void*>(&library_folder));
    return own.parent_path() / (own == os::program_file() ? SCATTERSCOPE_LIBRARY_FOLDER : "");
}

}  // namespace

std::filesystem::path module_path(std::string_view name) {
    return library_folder() / SCATTERSCOPE_MODULE_FOLDER /
           fmt::format("libscatterscope_{}{}", name, SCATTERSCOPE_MODULE_ENDING);
}

void* module_symbol(std::string_view name, const char* symbol, std::string_view failure) {
    const std::filesystem::path path = module_path(name);
    if (!std::filesystem::exists(path)) {
        throw Refusal(fmt::format("{}: this build or package does not have the {} module", failure, name));
    }
    void* const library = os::load_library(path);
    void* const address = library != nullptr ? os::find_symbol(library, symbol) : nullptr;
    if (address == nullptr) {
        throw Refusal(fmt::format("{}: {}", failure, os::library_error()));
    }
    return address;
}

}  // namespace scatterscope
