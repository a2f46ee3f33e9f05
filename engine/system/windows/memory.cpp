#include "engine/system/memory.h"

#include <malloc.h>
#include <windows.h>
// It needs the header above.
#include <psapi.h>

#include <algorithm>
#include <atomic>
#include <vector>

namespace scatterscope::os {
namespace {

constexpr std::size_t alignment = 64;

/// The heap hands a block of this size back to the system as soon as it is freed.
constexpr std::size_t large_block_bytes = 1 << 20;

/// Windows's own peak cannot be reset, so this one is noted whenever the memory is about to fall.
std::atomic<double> noted_peak = 0;

}  // namespace

double installed_bytes() {
    MEMORYSTATUSEX status{.dwLength = sizeof(status)};
    GlobalMemoryStatusEx(&status);
    return static_cast<double>(status.ullTotalPhys);
}

double allowed_bytes() {
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION job{};
    QueryInformationJobObject(nullptr, JobObjectExtendedLimitInformation, &job, sizeof(job), nullptr);
    const auto limit = [&](DWORD flag, SIZE_T bytes) {
        return (job.BasicLimitInformation.LimitFlags & flag) != 0 ? static_cast<double>(bytes) : unlimited;
    };
    return std::min(limit(JOB_OBJECT_LIMIT_JOB_MEMORY, job.JobMemoryLimit),
                    limit(JOB_OBJECT_LIMIT_PROCESS_MEMORY, job.ProcessMemoryLimit));
}

double last_level_cache_bytes() {
    DWORD bytes = 0;
    GetLogicalProcessorInformation(nullptr, &bytes);
    std::vector<SYSTEM_LOGICAL_PROCESSOR_INFORMATION> parts(bytes /
                                                            sizeof(SYSTEM_LOGICAL_PROCESSOR_INFORMATION));
    GetLogicalProcessorInformation(parts.data(), &bytes);
    DWORD largest = 0;
    for (const auto& part : parts) {
        largest = std::max(largest, part.Relationship == RelationCache ? part.Cache.Size : 0);
    }
    return largest;
}

void* allocate_aligned(std::size_t bytes) {
    return _aligned_malloc(std::max<std::size_t>(bytes, 1), alignment);
}

void free_aligned(void* memory) {
    if (memory != nullptr && _aligned_msize(memory, alignment, 0) >= large_block_bytes) {
        const double now = resident_bytes();
        for (double noted = noted_peak; noted < now && !noted_peak.compare_exchange_weak(noted, now);) {
        }
    }
    _aligned_free(memory);
}

void release_freed_memory() {
    _heapmin();
}

double resident_bytes() {
    PROCESS_MEMORY_COUNTERS counters{};
    GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof(counters));
    return static_cast<double>(counters.WorkingSetSize);
}

void reset_peak() {
    noted_peak = 0;
}

double peak_resident_bytes() {
    return std::max(noted_peak.load(), resident_bytes());
}

}  // namespace scatterscope::os
