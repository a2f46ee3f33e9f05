#include "engine/system/libraries.h"

#include <dlfcn.h>

namespace scatterscope::os {

void* load_library(const std::filesystem::path& file) {
    return dlopen(file.c_str(), RTLD_LAZY | RTLD_LOCAL);
}

void* find_symbol(void* library, const char* name) {
    return dlsym(library, name);
}

std::string library_error() {
    const char* const error = dlerror();
    return error != nullptr ? error : "";
}

}  // namespace scatterscope::os
