#include "engine/system/threads.h"

#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <vector>

#include "engine/system/linux/control_groups.h"

namespace scatterscope::os {
namespace {

/// `library` may be `RTLD_DEFAULT`.
void add_openmp_places(void* library, cpu_set_t& cores) {
    const auto binding = reinterpret_cast<int (*)()>(dlsym(library, "omp_get_proc_bind"));
    const auto places = reinterpret_cast<int (*)()>(dlsym(library, "omp_get_num_places"));
    const auto size_of = reinterpret_cast<int (*)(int)>(dlsym(library, "omp_get_place_num_procs"));
    const auto list = reinterpret_cast<void (*)(int, int*)>(dlsym(library, "omp_get_place_proc_ids"));
    if (binding == nullptr || places == nullptr || size_of == nullptr || list == nullptr || binding() == 0) {
        return;
    }
    for (int place = 0; place < places(); ++place) {
        std::vector<int> own(size_of(place));
        list(place, own.data());
        for (const int core : own) {
            CPU_SET(core, &cores);
        }
    }
}

/// Nothing on a machine with too many to list. Under OMP_PROC_BIND, OpenMP binds the thread that loads it to
/// one core, so all of OpenMP's places count too.
std::optional<cpu_set_t> allowed_set() {
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof(cores), &cores) != 0) {
        return std::nullopt;
    }
    const bool may_bind = std::ranges::any_of(std::array{"OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY"},
                                              [](const char* name) { return std::getenv(name) != nullptr; });
    if (may_bind) {
        add_openmp_places(RTLD_DEFAULT, cores);
        // A module, such as oneDNN's, keeps the symbols of its libraries to itself.
        if (void* const library = dlopen("libgomp.so.1", RTLD_LAZY | RTLD_NOLOAD)) {
            add_openmp_places(library, cores);
            dlclose(library);
        }
    }
    return cores;
}

}  // namespace

int allowed_cores() {
    const std::optional<cpu_set_t> allowed = allowed_set();
    const int cores = allowed ? CPU_COUNT(&*allowed) : static_cast<int>(std::thread::hardware_concurrency());
    static const double quota = std::ceil(GroupLimits::read().cores);
    return static_cast<int>(std::min<double>(cores, quota));
}

void allow_every_core(std::thread::native_handle_type helper) {
    if (const std::optional<cpu_set_t> cores = allowed_set()) {
        pthread_setaffinity_np(helper, sizeof(*cores), &*cores);
    }
}

std::array<std::int64_t, 2> thread_switches() {
    rusage usage{};
    getrusage(RUSAGE_THREAD, &usage);
    return {usage.ru_nvcsw, usage.ru_nivcsw};
}

}  // namespace scatterscope::os
