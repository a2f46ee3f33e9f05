#pragma once

#include "engine/profile/measure.h"
#include "engine/profile/run_set.h"

namespace scatterscope::test {

/// A run of scattering with made-up times.
Run made_up_run(const std::string& backend, Index batch, const std::vector<double>& samples_ms);

Profile profile_of(const std::vector<Run>& runs, const Machine& machine = {});
std::vector<std::string> stage_names(const Run& run);

/// On two threads.
Benchmark benchmark_on(const Shape& shape, const std::vector<std::string>& steps,
                       const std::vector<std::string>& sweeps = {});
std::vector<Run> measure_all(const Benchmark& benchmark, const Sampling& sampling);

}  // namespace scatterscope::test
