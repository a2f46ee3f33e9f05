// What macOS does in its own way. The rest is in ../posix.

#include <dlfcn.h>
#include <mach-o/dyld.h>
#include <mach/mach.h>
#include <malloc/malloc.h>
#include <sys/sysctl.h>

#include <climits>

#include "engine/system/libraries.h"
#include "engine/system/memory.h"
#include "engine/system/process.h"
#include "engine/system/threads.h"

namespace scatterscope::os {
namespace {

/// It is all zeros if the system has none of that name.
template <class Value>
Value system_value(const char* name) {
    Value value{};
    std::size_t bytes = sizeof(value);
    return sysctlbyname(name, &value, &bytes, nullptr, 0) == 0 ? value : Value{};
}

using SystemText = std::array<char, 256>;

}  // namespace

double allowed_bytes() {
    return unlimited;
}

double last_level_cache_bytes() {
    return static_cast<double>(std::max(system_value<std::int64_t>("hw.l3cachesize"),
                                        system_value<std::int64_t>("hw.perflevel0.l2cachesize")));
}

void release_freed_memory() {
    malloc_zone_pressure_relief(nullptr, 0);
}

double resident_bytes() {
    mach_task_basic_info task{};
    mach_msg_type_number_t words = MACH_TASK_BASIC_INFO_COUNT;
    task_info(mach_task_self(), MACH_TASK_BASIC_INFO, reinterpret_cast<task_info_t>(&task), &words);
    return static_cast<double>(task.resident_size);
}

void reset_peak() {}

double peak_resident_bytes() {
    return resident_bytes();
}

int allowed_cores() {
    return static_cast<int>(std::thread::hardware_concurrency());
}

void allow_every_core(std::thread::native_handle_type /*helper*/) {}

std::array<std::int64_t, 2> thread_switches() {
    return {};
}

bool has_display() {
    return true;
}

std::string process_numbering() {
    return system_value<SystemText>("kern.bootsessionuuid").data();
}

std::string processor_name() {
    return system_value<SystemText>("machdep.cpu.brand_string").data();
}

std::filesystem::path program_file() {
    std::array<char, PATH_MAX> name{};
    std::uint32_t bytes = name.size();
    _NSGetExecutablePath(name.data(), &bytes);
    return std::filesystem::canonical(name.data());
}

std::filesystem::path file_of_code(const void* function) {
    Dl_info binary{};
    dladdr(function, &binary);
    return std::filesystem::canonical(binary.dli_fname);
}

}  // namespace scatterscope::os
