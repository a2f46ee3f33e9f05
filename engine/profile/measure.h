#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "engine/core/shape.h"
#include "engine/profile/benchmark.h"

namespace scatterscope {

/// Runs `action`, and returns the milliseconds that it took.
double wall_ms(const std::function<void()>& action);

struct Sampling {
    static constexpr double fewest_seconds = 0.001;
    static constexpr double most_seconds = 3600;

    std::optional<Index> warmup;  ///< Untimed calls after the first; by default one, unless it was slow.
    std::optional<Index> rounds;  ///< Without it, sampling goes on until time is up.
    double seconds = 2;           ///< For each run, which takes at most a thousand samples for each.
    Index least_rounds = 3;       ///< Taken even when time is up, unless it is up five times over.
    bool explains = true;         ///< Whether to add stages, memory and the difference from the reference.
    Index most_samples_a_turn = 10;
    std::function<double(const std::function<void()>&)> clock = wall_ms;

    [[nodiscard]] double allowed_ms() const { return 1000 * seconds; }

    /// From 0 to 1, where it has enough.
    [[nodiscard]] double progress(Index samples, double spent_ms) const;
};

/// Times every case from a new plan, and hands over the runs in order. As many as fit in memory take turns,
/// so that they meet the same noise. One that cannot run is skipped with its reason. If the job is stopped,
/// those that have three samples are still handed over.
void measure(const Benchmark& benchmark, const Sampling& sampling, const Job& job,
             const std::function<void(Run)>& finished);

/// Refuses a case that is known to be skipped, with the reason. Returns the estimate of its memory.
double require_runnable(const BenchmarkCase& timed);

/// Refuses, with the first one's reason, if no case can run.
void require_any_runnable(const Benchmark& benchmark);

}  // namespace scatterscope
