#include "engine/core/thread_team.h"

#include "engine/core/timing.h"
#include "engine/system/threads.h"

namespace scatterscope {
namespace {

/// Waking a sleeping thread takes longer than a small step, and the next step usually follows at once.
void await_change(const std::atomic<std::uint32_t>& value, std::uint32_t old) {
    constexpr double wakeful_ms = 0.2;
    for (const Stopwatch waited; value == old && waited.elapsed_ms() < wakeful_ms;) {
        std::this_thread::yield();
    }
    value.wait(old);
}

}  // namespace

ThreadTeam::~ThreadTeam() {
    closing_ = true;
    ++round_;
    round_.notify_all();
}

void ThreadTeam::run(int size, const Work& work) {
    while (std::ssize(helpers_) + 1 < size) {
        helpers_.emplace_back([this, worker = static_cast<int>(helpers_.size()) + 1] { help(worker); });
        os::allow_every_core(helpers_.back().native_handle());
    }
    work_ = &work;
    size_ = size;
    joined_ = open;
    ++round_;
    round_.notify_all();
    work(0);
    for (std::uint32_t busy = joined_ &= ~open; busy != 0; busy = joined_) {
        await_change(joined_, busy);
    }
}

void ThreadTeam::help(int worker) {
    for (std::uint32_t seen = round_; !closing_; seen = round_) {
        if (join()) {
            if (worker < size_) {
                (*work_)(worker);
            }
            --joined_;
            joined_.notify_one();
        }
        await_change(round_, seen);
    }
}

bool ThreadTeam::join() {
    for (std::uint32_t state = joined_; (state & open) != 0;) {
        if (joined_.compare_exchange_weak(state, state + 1)) {
            return true;
        }
    }
    return false;
}

}  // namespace scatterscope
