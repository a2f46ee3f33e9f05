#include "engine/core/parallel.h"

#include <pthread.h>

#include <algorithm>
#include <cmath>
#include <exception>
#include <memory>

#include "engine/core/affinity.h"
#include "engine/core/control_groups.h"
#include "engine/core/team_timer.h"
#include "engine/core/thread_team.h"

namespace scatterscope {
namespace {

/// Of the tasks that this thread is working on.
thread_local const std::atomic<bool>* any_task_failed = nullptr;

thread_local std::unique_ptr<ThreadTeam> team;

// A forked child has none of the helpers, so it can neither use its team nor wait for it to end.
[[gnu::constructor]] void forget_team_on_fork() {
    pthread_atfork(nullptr, nullptr, [] { std::ignore = team.release(); });
}

}  // namespace

int available_threads() {
    const std::optional<cpu_set_t> allowed = allowed_cores();
    const int cores = allowed ? CPU_COUNT(&*allowed) : static_cast<int>(std::thread::hardware_concurrency());
    static const double quota = std::ceil(GroupLimits::read().cores);
    return static_cast<int>(std::clamp<double>(cores, 1, quota));
}

void run_tasks(Index count, int threads, const Job& job, const Task& task) {
    std::atomic<Index> next = 0;
    std::atomic<bool> failed = false;
    std::exception_ptr failure;
    TeamTimer* const timers = TeamTimer::current();
    if (timers != nullptr) {
        timers->offer();
    }
    const auto work = [&](int worker) {
        const PhaseTimerScope timed(timers != nullptr ? &timers->join(worker) : nullptr);
        any_task_failed = &failed;
        try {
            for (Index index = next++; index < count && !failed; index = next++) {
                job.check();
                if (worker == 0) {
                    job.report(fraction_done(index, count));
                }
                task(index, worker);
            }
        } catch (...) {
            if (!failed.exchange(true)) {
                failure = std::current_exception();
            }
        }
        any_task_failed = nullptr;
        end_phase(Phase::Rest);
    };
    const int size = static_cast<int>(std::min<Index>(threads, count));
    if (size > 1) {
        if (!team) {
            team = std::make_unique<ThreadTeam>();
        }
        team->run(size, std::cref(work));
    } else {
        work(0);
    }
    if (timers != nullptr) {
        timers->gather(size);
    }
    if (failure) {
        std::rethrow_exception(failure);
    }
    job.report(1);
}

void Turns::wait_for(Index turn) const {
    constexpr double wakeful_ms = 1;
    end_phase(Phase::Rest);
    for (const Stopwatch waited; next_.load(std::memory_order_acquire) != turn;) {
        if (*any_task_failed) {
            throw Cancelled();  // The first failure is the one that is reported.
        }
        if (waited.elapsed_ms() < wakeful_ms) {
            std::this_thread::yield();
        } else {
            std::this_thread::sleep_for(std::chrono::microseconds(50));
        }
    }
    if (auto* const timer = dynamic_cast<ThreadTimer*>(phase_timer)) {
        timer->resume(ticks_now());
    }
}

}  // namespace scatterscope
