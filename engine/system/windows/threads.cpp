#include "engine/system/threads.h"

#include <windows.h>

#include <bit>

namespace scatterscope::os {
namespace {

struct Helpers : SLIST_ENTRY {
    std::shared_ptr<void> team;
};

SLIST_HEADER without_an_owner;

void WINAPI pass_on(void* helpers) {
    InterlockedPushEntrySList(&without_an_owner, static_cast<Helpers*>(helpers));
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

// A thread ends under locks that its helpers would need in order to end. So they stay, for the next thread.
std::shared_ptr<void>& helpers_of_this_thread() {
    static const DWORD slot = FlsAlloc(pass_on);
    if (FlsGetValue(slot) == nullptr) {
        auto* const idle = static_cast<Helpers*>(InterlockedPopEntrySList(&without_an_owner));
        FlsSetValue(slot, idle != nullptr ? idle : new Helpers);
    }
    return static_cast<Helpers*>(FlsGetValue(slot))->team;
}

std::mutex& fork_safe_mutex() {
    static auto* const mutex = new std::mutex;  // It outlives whatever is destroyed at exit.
    return *mutex;
}

}  // namespace scatterscope::os
