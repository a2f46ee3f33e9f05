#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>

#include "engine/core/job.h"
#include "engine/core/uncopyable.h"

namespace scatterscope::ui {

/// Keeps other workers off the cores while a benchmark runs. A benchmark starts once they have all paused,
/// and any other benchmark has ended.
class BenchmarkGate {
public:
    enum class Role : std::uint8_t { Benchmark, Pausing };

    /// Held by a task while it runs. Any wait ends with `Cancelled` if the job is stopped.
    class Ticket : Uncopyable {
    public:
        Ticket(BenchmarkGate& gate, Role role, const Job& job) : gate_(gate), role_(role), job_(job) {
            const std::scoped_lock lock(gate_.mutex_);
            gate_.benchmarks_ += role_ == Role::Benchmark ? 1 : 0;
        }

        ~Ticket() {
            const std::scoped_lock lock(gate_.mutex_);
            gate_.benchmarks_ -= role_ == Role::Benchmark ? 1 : 0;
            if (working_ && role_ == Role::Benchmark) {
                gate_.timing_ = false;
            } else if (working_) {
                --gate_.working_;
            }
            gate_.changed_.notify_all();
        }

        /// A pausing task waits here while a benchmark runs, and a benchmark until it has the cores.
        void wait_for_turn() {
            constexpr std::chrono::milliseconds between_checks(20);
            std::unique_lock lock(gate_.mutex_);
            const bool times = role_ == Role::Benchmark;
            if (times && working_) {
                return;
            }
            gate_.working_ -= std::exchange(working_, false) ? 1 : 0;
            while (times ? gate_.working_ > 0 || gate_.timing_ : gate_.benchmarks_ > 0) {
                gate_.changed_.wait_for(lock, between_checks);
                job_.check();
            }
            working_ = true;
            gate_.timing_ = times;
            gate_.working_ += times ? 0 : 1;
        }

    private:
        BenchmarkGate& gate_;
        Role role_;
        Job job_;
        bool working_ = false;
    };

private:
    std::mutex mutex_;
    std::condition_variable changed_;
    int benchmarks_ = 0;
    bool timing_ = false;  ///< Whether one of them has started.
    int working_ = 0;      ///< Pausing tasks that are not paused.
};

}  // namespace scatterscope::ui
