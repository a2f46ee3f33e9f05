#include "engine/profile/machine.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <numeric>

#include "engine/backends/cpu/processor.h"
#include "engine/backends/cuda/cuda_backend.h"
#include "engine/core/memory.h"
#include "engine/core/parallel.h"
#include "engine/core/text.h"
#include "engine/core/timing.h"
#include "engine/pipeline/catalogue.h"
#include "engine/system/process.h"

namespace scatterscope {
namespace {

/// Of the tasks on every core. Time in which their threads had no core is left out, so that a busy machine
/// does not seem a slow one.
template <class Work>
double best_ms(int tries, Index tasks, int cores, const Work& work) {
    double best = std::numeric_limits<double>::infinity();
    for (int attempt = 0; attempt < tries; ++attempt) {
        std::vector<double> worked_ms(cores);
        parallel_for(tasks, cores, {}, [&](Index task, int worker) {
            const double before = thread_time_ms();
            work(task);
            worked_ms[worker] += thread_time_ms() - before;
        });
        best = std::min(best, std::reduce(worked_ms.begin(), worked_ms.end()) / cores);
    }
    return best;
}

double peak_gflops(int cores) {
    constexpr Index rounds = 100'000;
    const Index tasks = Index{8} * cores;
    const double flops = static_cast<double>(tasks) * cpu::float32::multiply_adds(rounds);
    return flops / best_ms(40, tasks, cores, [](Index /*task*/) { cpu::float32::multiply_adds(rounds); }) /
           1e6;
}

/// Each block is read and written in place, so that nothing moves but what is counted.
double bandwidth_gbps(int cores) {
    constexpr Index block = 1 << 20;
    const double beyond_cache = std::max(8.0 * os::last_level_cache_bytes(), 128e6);
    const auto blocks =
        static_cast<Index>(std::min({beyond_cache, 1e9, default_memory_limit() / 8})) / block + 1;
    Buffer<std::uint32_t> memory(blocks * block / 4);
    const auto words = [&](Index index) { return memory.span().subspan(index * block / 4, block / 4); };
    parallel_for(blocks, cores, {}, [&](Index index, int) { std::ranges::fill(words(index), 0); });
    const auto update = [&](Index index) {
        std::ranges::for_each(words(index), [](std::uint32_t& word) { ++word; });
    };
    return 2 * static_cast<double>(blocks * block) / best_ms(5, blocks, cores, update) / 1e6;
}

}  // namespace

Machine this_machine() {
    const std::string processor(trim(os::processor_name()));
    return {.processor = processor.empty() ? "unknown" : processor,
            .cores = available_threads(),
            .simd = find_backend("cpu").simd,
            .memory_bytes = static_cast<Index>(os::installed_bytes()),
            .system = os::system_name(),
            .compiler = SCATTERSCOPE_COMPILER};
}

const Machine& measured_machine() {
    static const Machine measured = [] {
        Machine machine = this_machine();
        machine.peak_gflops = peak_gflops(machine.cores);
        machine.bandwidth_gbps = bandwidth_gbps(machine.cores);
        return machine;
    }();
    return measured;
}

Roof measured_gpu(int device) {
    static std::mutex mutex;
    static std::map<int, Roof> roofs;
    const std::scoped_lock lock(mutex);
    try {
        return roofs.contains(device) ? roofs[device] : roofs[device] = cuda::measure_roof(device);
    } catch (const cuda::OutOfDeviceMemory&) {
        return {};
    }
}

MemoryWatch::MemoryWatch() {
    os::release_freed_memory();  // Otherwise it would be reused unseen, and without its page faults.
    os::reset_peak();
    start_bytes_ = os::resident_bytes();
}

double MemoryWatch::peak_growth_bytes() const {
    return std::max(os::peak_resident_bytes() - start_bytes_, 0.0);
}

}  // namespace scatterscope
