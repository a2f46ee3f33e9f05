#include "engine/system/memory.h"

#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <fstream>

#include "engine/system/linux/control_groups.h"

namespace scatterscope::os {
namespace {

std::atomic<bool> peak_was_reset = false;

double status_bytes(const std::string& field) {
    std::ifstream status("/proc/self/status");
    for (std::string word; status >> word;) {
        if (double kibibytes = 0; word == field && status >> kibibytes) {
            return 1024 * kibibytes;
        }
    }
    return 0;
}

}  // namespace

double allowed_bytes() {
    rlimit addresses{};
    const bool limited = getrlimit(RLIMIT_AS, &addresses) == 0 && addresses.rlim_cur != RLIM_INFINITY;
    return std::min(GroupLimits::read().memory_bytes,
                    limited ? static_cast<double>(addresses.rlim_cur) : unlimited);
}

double last_level_cache_bytes() {
    return std::max(static_cast<double>(sysconf(_SC_LEVEL3_CACHE_SIZE)), 0.0);
}

void release_freed_memory() {
    malloc_trim(0);
}

double resident_bytes() {
    return status_bytes("VmRSS:");
}

void reset_peak() {
    peak_was_reset = static_cast<bool>(std::ofstream("/proc/self/clear_refs") << "5" << std::flush);
}

double peak_resident_bytes() {
    return peak_was_reset ? status_bytes("VmHWM:") : resident_bytes();
}

}  // namespace scatterscope::os
