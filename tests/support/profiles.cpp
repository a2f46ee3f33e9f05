#include "tests/support/profiles.h"

#include "engine/profile/stages.h"

namespace scatterscope::test {

Run made_up_run(const std::string& backend, Index batch, const std::vector<double>& samples_ms) {
    return {.workload = {{batch, 3, 32, 32}, {parse_step("scatter").text()}},
            .target = {backend, 2},
            .setup_ms = 7,
            .first_ms = 9,
            .samples_ms = samples_ms,
            .compute_samples_ms = samples_ms,
            .stages = {{{"FFT", "scatter", 1, 0}, 3, {3, 3, 3}}, {{"idle"}, 1, {1, 1, 1}}},
            .order_ms = {0.5, 1, 1.5},
            .flops = 8e6,
            .bytes = 2e5};
}

Profile profile_of(const std::vector<Run>& runs, const Machine& machine) {
    Profile profile;
    for (const Run& run : runs) {
        profile.add(run).machine = machine;
    }
    return profile;
}

std::vector<std::string> stage_names(const Run& run) {
    std::vector<std::string> names;
    for (const Stage& stage : summed_by_name(run.stages)) {
        names.push_back(stage.key.name);
    }
    return names;
}

Benchmark benchmark_on(const Shape& shape, const std::vector<std::string>& steps,
                       const std::vector<std::string>& sweeps) {
    Benchmark benchmark{.base_cases = {{shape, parse_steps(steps)}}, .base = {.threads = 2}};
    std::ranges::transform(sweeps, std::back_inserter(benchmark.sweeps), Sweep::parse);
    return benchmark;
}

std::vector<Run> measure_all(const Benchmark& benchmark, const Sampling& sampling) {
    std::vector<Run> runs;
    measure(benchmark, sampling, {}, [&](Run run) { runs.push_back(std::move(run)); });
    return runs;
}

}  // namespace scatterscope::test
