#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <stop_token>
#include <thread>
#include <utility>

#include "engine/core/errors.h"
#include "engine/core/uncopyable.h"

namespace scatterscope {

/// A thread on which the latest task wins: a new task replaces the waiting one and stops the running one.
class Worker : Uncopyable {
public:
    /// It should watch `stop`, usually through a `Job`, and must let no exception escape but `Cancelled`.
    using Task = std::function<void(const std::atomic<bool>& stop)>;

    Worker() : thread_([this](const std::stop_token& closing) { run(closing); }) {}

    /// Stops the running task and waits for it.
    ~Worker() { cancel(); }

    void submit(Task task) {
        const std::scoped_lock lock(mutex_);
        waiting_ = std::move(task);
        stop_ = true;
        wake_.notify_one();
    }

    void cancel() { submit({}); }

private:
    void run(const std::stop_token& closing) {
        while (true) {
            std::unique_lock lock(mutex_);
            if (!wake_.wait(lock, closing, [this] { return static_cast<bool>(waiting_); })) {
                return;
            }
            const Task task = std::exchange(waiting_, {});
            stop_ = false;
            lock.unlock();
            try {
                task(stop_);
            } catch (const Cancelled&) {
                continue;  // Whoever stopped it wants nothing more from it.
            }
        }
    }

    std::mutex mutex_;
    std::condition_variable_any wake_;
    Task waiting_;
    std::atomic<bool> stop_ = false;
    std::jthread thread_;  // Last, so that it is joined while the rest still exists.
};

}  // namespace scatterscope
