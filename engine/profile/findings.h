#pragma once

#include "engine/profile/run_set.h"

namespace scatterscope {

/// An answer to one of the questions that people bring to a benchmark.
struct Finding {
    std::string topic;
    std::string text;
};

/// About one run: what it timed, its time beside the baseline and the budget, its stages, its first call, its
/// copies, its work and its accuracy.
std::vector<Finding> findings_on(const RunSet& run_set, const RunSet::Entry& entry);

/// About one part of a timed run's call: its time, its FFTs, and its work beside the machine's limits.
std::vector<Finding> findings_on_part(const Run& run, const StageKey& part);

/// When the GPU wins, as far as the runs show. Nothing if no run is a GPU's.
std::optional<Finding> gpu_finding(const RunSet& run_set);

bool is_gpu_copy(std::string_view stage);

enum class Fit : std::uint8_t { Fits, Borderline, Over };

/// In the order of the enumerators.
inline constexpr std::array fit_names{"fits", "borderline", "over"};

/// A run fits if its p95 does or, with too few samples for that, its slowest call. It is borderline if only
/// its median does.
Fit fit_of(const Run& run, double budget_ms);

/// " ✓" if it fits, " ~" if it is borderline, and nothing if it is over or there is no budget.
std::string fit_mark(const Run& run, double budget_ms);

/// As in "31.5 ms (12 calls, noisy)".
std::string time_in_words(const Run& run);

}  // namespace scatterscope
