#include "engine/core/memory.h"

#include <fmt/format.h>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>
#include <array>
#include <new>

#include "engine/core/control_groups.h"

namespace scatterscope {
namespace {

double address_space_limit() {
    rlimit limit{};
    const bool limited = getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
    return limited ? static_cast<double>(limit.rlim_cur) : unlimited;
}

}  // namespace

double default_memory_limit() {
    static const double limit = [] {
        const auto installed = static_cast<double>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
        return 0.8 * std::min({installed, GroupLimits::read().memory_bytes, address_space_limit()});
    }();
    return limit;
}

std::string format_bytes(double bytes) {
    constexpr std::array units{"bytes", "kB", "MB", "GB", "TB", "PB"};
    std::size_t unit = 0;
    for (; bytes >= 999.5 && unit + 1 < units.size(); ++unit) {
        bytes /= 1000;
    }
    return fmt::format("{:.3g} {}", bytes, units.at(unit));
}

void require_memory(double bytes, double limit, std::string_view subject, std::string_view advice,
                    Remedy remedy) {
    if (bytes > limit) {
        const std::string cause = fmt::format("{} needs about {}, over the memory limit of {}", subject,
                                              format_bytes(bytes), format_bytes(limit));
        remedy.purpose = fmt::format(", or {}", advice);
        throw Refusal(remedy.key.empty() ? fmt::format("{}; {}", cause, advice) : cause, remedy,
                      memory_limit_key);
    }
}

void release_freed_memory() {
    malloc_trim(0);
}

void* allocate_aligned(std::size_t bytes) {
    constexpr std::size_t cache_line = 64;
    constexpr std::size_t huge_page = std::size_t{2} << 20U;
    const bool large = bytes >= 2 * huge_page;
    void* memory = nullptr;
    if (posix_memalign(&memory, large ? huge_page : cache_line, std::max<std::size_t>(bytes, 1)) != 0) {
        throw std::bad_alloc();
    }
    if (large) {
        // Transposes touch a new small page at every step. The advice is harmless where it is ignored.
        madvise(memory, bytes, MADV_HUGEPAGE);
    }
    return memory;
}

}  // namespace scatterscope
