#pragma once

#include "engine/io/csv.h"
#include "engine/profile/run_set.h"

namespace scatterscope {

/// An answer to one of the questions that people bring to a benchmark.
struct Finding {
    std::string topic;
    std::string text;
};

/// About one timed run: its method, its first call, its stages, its copies, its work and its accuracy.
std::vector<Finding> findings_on(const RunSet::Entry& entry);

/// When the GPU wins, as far as the runs show.
Finding gpu_finding(const RunSet& run_set);

bool is_gpu_copy(std::string_view stage);

/// As in "31.5 ms, 2.10× the fastest (12 calls, noisy)".
std::string time_in_words(const RunSet::Entry& entry);

/// Every figure of every run.
Table summary_table(const RunSet& run_set);

/// Of what its threads or its GPU could do, if that was measured.
std::optional<double> percent_of_peak(const RunSet::Entry& entry);
std::optional<double> percent_of_bandwidth(const RunSet::Entry& entry);

}  // namespace scatterscope
