#include "engine/core/timing.h"

#include <sys/resource.h>

#include <ctime>

namespace scatterscope {
namespace {

double read_ms(clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) / 1e6;
}

/// A clock that moves only at the scheduler's ticks gives the same reading many times in a row.
bool is_fine(clockid_t clock) {
    int changes = 0;
    double last = read_ms(clock);
    for (int reading = 0; reading < 20; ++reading) {
        const double now = read_ms(clock);
        changes += now > last ? 1 : 0;
        last = now;
    }
    return changes > 2;
}

}  // namespace

double thread_time_ms() {
    static const clockid_t clock =
        is_fine(CLOCK_THREAD_CPUTIME_ID) ? CLOCK_THREAD_CPUTIME_ID : CLOCK_MONOTONIC;
    return read_ms(clock);
}

std::array<long, 2> thread_switches() {
    rusage usage{};
    getrusage(RUSAGE_THREAD, &usage);
    return {usage.ru_nvcsw, usage.ru_nivcsw};
}

}  // namespace scatterscope
