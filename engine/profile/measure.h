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
    std::optional<Index> warmup;  ///< Untimed executions after the first; by default one, unless it was slow.
    std::optional<Index> rounds;  ///< Without it, sampling goes on until the noise is low or time is up.
    double budget_ms = 2000;      ///< For each run.
    Index least_rounds = 3;       ///< Taken even when time is up, unless it is up five times over.
    bool explains = true;         ///< Whether to add stages, memory and the difference from the reference.
    Index most_samples_a_turn = 10;
    std::function<double(const std::function<void()>&)> clock = wall_ms;

    [[nodiscard]] bool enough(const std::vector<double>& samples_ms) const;

    /// From 0 to 1.
    [[nodiscard]] double progress(const std::vector<double>& samples_ms) const;
};

/// Times every case from a new plan, and hands over each run as it is finished, in order. Those of
/// one workload take turns, so that they meet the same noise. One that cannot run is skipped with its reason.
void measure(const Benchmark& benchmark, const Sampling& sampling, const Job& job,
             const std::function<void(Run)>& finished);

/// Refuses, with the first one's reason, if no case can run.
void require_any_runnable(const Benchmark& benchmark);

}  // namespace scatterscope
