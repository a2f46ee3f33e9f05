#include "engine/system/process.h"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdlib>
#include <fstream>

#include "engine/system/libraries.h"

namespace scatterscope::os {

bool has_display() {
    return std::ranges::any_of(std::array{"DISPLAY", "WAYLAND_DISPLAY"}, [](const char* name) {
        const char* const value = std::getenv(name);
        return value != nullptr && *value != '\0';
    });
}

std::string process_numbering() {
    std::string boot;
    std::ifstream("/proc/sys/kernel/random/boot_id") >> boot;
    std::error_code ignored;
    return boot + "\n" + std::filesystem::read_symlink("/proc/self/ns/pid", ignored).string();
}

std::string processor_name() {
    std::ifstream description("/proc/cpuinfo");
    for (std::string key, value;
         std::getline(description >> std::ws, key, ':') && std::getline(description, value);) {
        if (key.starts_with("model name")) {
            return value;
        }
    }
    return {};
}

std::filesystem::path program_file() {
    return std::filesystem::read_symlink("/proc/self/exe");
}

std::filesystem::path file_of_code(const void* function) {
    Dl_info unused{};
    void* binary = nullptr;
    dladdr1(function, &unused, &binary, RTLD_DL_LINKMAP);
    const std::filesystem::path name = static_cast<link_map*>(binary)->l_name;
    if (name.empty()) {
        return program_file();
    }
    std::array<char, PATH_MAX> origin{};
    dlinfo(binary, RTLD_DI_ORIGIN, origin.data());
    return origin.data() / name.filename();
}

}  // namespace scatterscope::os
