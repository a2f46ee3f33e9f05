#include "engine/system/threads.h"

#include <pthread.h>

#include <ctime>

namespace scatterscope::os {
namespace {

thread_local std::shared_ptr<void> helpers;
std::mutex held_across_forks;

[[gnu::constructor]] void prepare_for_forks() {
    pthread_atfork([] { held_across_forks.lock(); }, [] { held_across_forks.unlock(); },
                   [] {
                       held_across_forks.unlock();
                       std::construct_at(&helpers);  // Destroying them would wait for threads that are gone.
                   });
}

double thread_clock_ms() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) / 1e6;
}

/// In some sandboxes it moves only at the scheduler's ticks, and gives the same reading many times in a row.
bool thread_clock_is_fine() {
    int changes = 0;
    double last = thread_clock_ms();
    for (int reading = 0; reading < 20; ++reading) {
        const double now = thread_clock_ms();
        changes += now > last ? 1 : 0;
        last = now;
    }
    return changes > 2;
}

}  // namespace

std::optional<double> time_on_core_ms() {
    static const bool is_fine = thread_clock_is_fine();
    return is_fine ? std::optional(thread_clock_ms()) : std::nullopt;
}

std::shared_ptr<void>& helpers_of_this_thread() {
    return helpers;
}

std::mutex& fork_safe_mutex() {
    return held_across_forks;
}

}  // namespace scatterscope::os
