#include "engine/core/parallel.h"

#include <algorithm>
#include <exception>
#include <memory>

#include "engine/core/team_timer.h"
#include "engine/core/thread_team.h"
#include "engine/system/threads.h"

namespace scatterscope {
namespace {

/// Of the tasks that this thread is working on.
thread_local const std::atomic<bool>* any_task_failed = nullptr;

ThreadTeam& own_team() {
    std::shared_ptr<void>& team = os::helpers_of_this_thread();
    if (!team) {
        team = std::make_shared<ThreadTeam>();
    }
    return *static_cast<ThreadTeam*>(team.get());
}

}  // namespace

int available_threads() {
    return std::max(os::allowed_cores(), 1);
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
        own_team().run(size, std::cref(work));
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
