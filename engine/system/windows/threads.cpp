#include "engine/system/threads.h"

#include <windows.h>

#include <bit>

namespace scatterscope::os {
namespace {

void WINAPI end_helpers(void* helpers) {
    using Query = BOOLEAN(WINAPI*)();
    const auto is_exiting = reinterpret_cast<Query>(
        reinterpret_cast<void*>(GetProcAddress(GetModuleHandleW(L"ntdll"), "RtlDllShutdownInProgress")));
    if (is_exiting() == 0) {  // By then the helpers were ended, wherever they stood.
        delete static_cast<std::shared_ptr<void>*>(helpers);
    }
}

}  // namespace

int allowed_cores() {
    DWORD_PTR own = 0;
    DWORD_PTR all = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &own, &all);
    return own != all ? std::popcount(own) : static_cast<int>(std::thread::hardware_concurrency());
}

void allow_every_core(std::thread::native_handle_type /*helper*/) {}  // Here it inherits the process's cores.

std::optional<double> time_on_core_ms() {
    return std::nullopt;  // Windows counts it in steps of 16 ms.
}

std::array<std::int64_t, 2> thread_switches() {
    return {};
}

// A thread_local would be destroyed under the loader's lock, which each helper needs in order to end.
std::shared_ptr<void>& helpers_of_this_thread() {
    static const DWORD slot = FlsAlloc(end_helpers);
    if (FlsGetValue(slot) == nullptr) {
        FlsSetValue(slot, new std::shared_ptr<void>);
    }
    return *static_cast<std::shared_ptr<void>*>(FlsGetValue(slot));
}

std::mutex& fork_safe_mutex() {
    static auto* const mutex = new std::mutex;  // It outlives whatever is destroyed at exit.
    return *mutex;
}

}  // namespace scatterscope::os
