#include "engine/system/memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

namespace scatterscope::os {

double installed_bytes() {
    return static_cast<double>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
}

void* allocate_aligned(std::size_t bytes) {
    constexpr std::size_t cache_line = 64;
    constexpr std::size_t huge_page = std::size_t{2} << 20U;
    const bool large = bytes >= 2 * huge_page;
    void* memory = nullptr;
    if (posix_memalign(&memory, large ? huge_page : cache_line, std::max<std::size_t>(bytes, 1)) != 0) {
        return nullptr;
    }
#ifdef MADV_HUGEPAGE
    if (large) {
        // Transposes touch a new small page at every step. The advice is harmless where it is ignored.
        madvise(memory, bytes, MADV_HUGEPAGE);
    }
#endif
    return memory;
}

void free_aligned(void* memory) {
    std::free(memory);
}

}  // namespace scatterscope::os
