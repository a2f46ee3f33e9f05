#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>

#include "engine/core/job.h"

namespace scatterscope::ui {

/// Keeps other workers off the cores while a benchmark runs. A benchmark starts once they have all paused,
/// and any other benchmark has ended.
class BenchmarkGate {
public:
    enum class Role : std::uint8_t { Benchmark, Pausing };

    /// Held by a task while it runs. Any wait ends with `Cancelled` if the job is stopped.
    class Ticket {
    public:
        Ticket(BenchmarkGate& gate, Role role, const Job& job);
        Ticket(const Ticket&) = delete;
        Ticket& operator=(const Ticket&) = delete;
        ~Ticket();

        /// A pausing task waits here while a benchmark runs, and a benchmark until it has the cores.
        void wait_for_turn();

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
