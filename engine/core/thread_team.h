#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <thread>
#include <vector>

#include "engine/core/uncopyable.h"

namespace scatterscope {

/// Threads that help their owner with work that it can also finish alone. The owner waits only for helpers
/// that have joined in. OpenMP waits for all, which on a busy machine costs a scheduler's time slice, about
/// 8 ms, however small the work.
class ThreadTeam : Uncopyable {
public:
    /// It must not throw.
    using Work = std::function<void(int worker)>;

    ~ThreadTeam();

    /// Calls `work(0)` here, and offers `work(1)` to `work(size − 1)` to one helper each.
    void run(int size, const Work& work);

private:
    void help(int worker);
    bool join();

    static constexpr std::uint32_t open = 1U << 31U;

    std::atomic<std::uint32_t> round_ = 0;
    std::atomic<std::uint32_t> joined_ = 0;  ///< A count of helpers at work, with `open` while more may join.
    std::atomic<bool> closing_ = false;
    const Work* work_ = nullptr;
    int size_ = 0;
    std::vector<std::jthread> helpers_;
};

}  // namespace scatterscope
