#pragma once

#include <atomic>
#include <concepts>
#include <functional>
#include <utility>

#include "engine/core/errors.h"

namespace scatterscope {

[[nodiscard]] constexpr double fraction_done(std::integral auto done, std::integral auto total) {
    return static_cast<double>(done) / static_cast<double>(total);
}

/// How long work learns that it should stop, and says how far it is. The default does neither.
class Job {
public:
    /// Takes a fraction from 0 to 1. It is only called on the thread that started the work.
    using ProgressListener = std::function<void(double)>;

    Job() = default;
    Job(const std::atomic<bool>* stop, ProgressListener listener)
        : stop_(stop), listener_(std::move(listener)) {}

    /// Throws `Cancelled` once a stop has been asked for. Any thread may call it.
    void check() const {
        if (stop_ != nullptr && stop_->load(std::memory_order_relaxed)) {
            throw Cancelled();
        }
    }

    void report(double fraction) const {
        if (listener_) {
            listener_(fraction);
        }
    }

    /// The stretch of this job between two fractions. It must not outlive this job.
    [[nodiscard]] Job part(double from, double to) const {
        if (!listener_) {
            return *this;
        }
        return {stop_, [this, from, to](double fraction) { report(from + fraction * (to - from)); }};
    }

    /// The stretch that the items from `first` up to `end` take, out of `total` like items.
    [[nodiscard]] Job part(std::integral auto first, std::integral auto end, std::integral auto total) const {
        return part(fraction_done(first, total), fraction_done(end, total));
    }

    /// The same job with its progress left unreported.
    [[nodiscard]] Job quiet() const { return {stop_, {}}; }

private:
    const std::atomic<bool>* stop_ = nullptr;
    ProgressListener listener_;
};

}  // namespace scatterscope
