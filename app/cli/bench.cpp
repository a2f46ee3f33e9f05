#include <fmt/format.h>

#include <fmt/ranges.h>
#include <algorithm>

#include "app/cli/commands.h"
#include "engine/core/text.h"
#include "engine/io/json.h"
#include "engine/profile/benchmark.h"
#include "engine/profile/findings.h"
#include "engine/profile/profile_file.h"

namespace scatterscope::cli {
namespace {

Benchmark benchmark_of(const Arguments& arguments, const Job& job) {
    Benchmark benchmark{.base = arguments.request()};
    std::ranges::transform(arguments.sweeps, std::back_inserter(benchmark.sweeps), Sweep::parse);
    const auto add_list = [&](const char* key, const auto& values) {
        if (values.size() > 1) {
            benchmark.sweeps.push_back(Sweep::parse(fmt::format("{}={}", key, fmt::join(values, ","))));
        }
    };
    add_list("backend", arguments.backends);
    add_list("threads", arguments.threads);
    add_list("layout", arguments.layouts);
    if (!arguments.preset.empty()) {
        benchmark.base_cases = find_benchmark_preset(arguments.preset).base_cases;
    } else if (arguments.steps.empty()) {
        throw Refusal("bench needs a --step or a --preset, as in -s scatter:J=2");
    } else if (!arguments.shape.empty()) {
        benchmark.base_cases = {{parse_shape(arguments.shape), benchmark.base.steps}};
    } else if (!arguments.inputs.empty()) {
        const Request decode_only{.backend = "reference",
                                  .dtype = benchmark.base.dtype,
                                  .memory_limit = benchmark.base.memory_limit};
        benchmark.input = std::make_shared<Tensor>(
            compute_stacked(decode_only, arguments.provenance(), job.quiet()).values);
        benchmark.base_cases = {{benchmark.input->shape(), benchmark.base.steps}};
    } else {
        throw Refusal("bench needs input files or --shape, as in --shape 128x3x32x32");
    }
    return benchmark;
}

void say_finding(const Finding& finding) {
    say(fmt::format("    {:<11} {}", finding.topic, finding.text));
}

void say_run(const Run& run, const Machine& machine) {
    say(fmt::format("  {}{}, {}, {}", run.target.backend, run.device.empty() ? "" : " (" + run.device + ")",
                    counted(run.target.threads, "thread"), run.target.layout));
    if (!run.timed()) {
        say_finding({"Skipped", run.skipped});
        return;
    }
    const Statistics times = run.statistics();
    say_finding(
        {"Warm calls", fmt::format("min {}, median {}, mean {}, max {}; {} an image, {:.4g} images a second",
                                   format_duration(times.minimum), format_duration(times.median),
                                   format_duration(times.mean), format_duration(times.maximum),
                                   format_duration(run.ms_per_image()), 1000 / run.ms_per_image())});
    say_finding({"Spread", fmt::format("standard deviation {}, IQR {}; outliers: {} of {} rounds{}",
                                       format_duration(times.standard_deviation),
                                       format_duration(times.interquartile_range()), times.outliers,
                                       times.count, times.noisy() ? "; NOISY" : "")});
    std::ranges::for_each(findings_on({&run, &machine}), say_finding);
}

void say_ranking(const RunSet& run_set) {
    std::size_t width = 0;
    for (const RunSet::Entry& entry : run_set.entries()) {
        width = std::max(width, entry.label.size());
    }
    say("");
    for (const RunSet::Entry& entry : run_set.entries()) {
        say(fmt::format(
            "{:<{}}  {}", entry.label, width,
            entry.run->timed()
                ? fmt::format("{}; {} an image, {:.4g} GFLOP/s", time_in_words(entry),
                              format_duration(entry.run->ms_per_image()), entry.run->gflops_per_second())
                : "skipped"));
    }
    if (std::ranges::any_of(run_set.timed(),
                            [](const RunSet::Entry* entry) { return entry->run->on_gpu(); })) {
        say("GPU: " + gpu_finding(run_set).text);
    }
}

void require_targets(const Arguments& arguments) {
    for (const std::string& target : {arguments.output, arguments.trace}) {
        if (!target.empty()) {
            require_json_target(target, arguments.provenance().inputs);
        }
    }
    if (!arguments.trace.empty() && !arguments.output.empty() &&
        same_file(arguments.trace, arguments.output)) {
        throw Refusal("cannot write the profile and --trace to one file; name two files");
    }
}

}  // namespace

void bench(const Arguments& arguments, const Job& job) {
    require_targets(arguments);
    if (arguments.input_options.masks()) {
        throw Refusal("bench cannot honour a mask; choose --non-finite mean, or time it with score");
    }
    const Benchmark benchmark = benchmark_of(arguments, job);
    require_any_runnable(benchmark);
    std::vector<NamedProfile> profiles{{{}, {measured_machine()}}};
    Profile& profile = profiles.front().profile;
    say(fmt::format("{}, {} cores: peak {:.0f} GFLOP/s, bandwidth {:.0f} GB/s", profile.machine.processor,
                    profile.machine.cores, profile.machine.peak_gflops, profile.machine.bandwidth_gbps));
    measure(benchmark, arguments.sampling, job, [&](Run run) {
        if (const Workload& work = run.workload;
            profile.runs.empty() || profile.runs.back().workload != work) {
            say("");
            say(fmt::format("{}  {}{}{}", format_shape(work.shape), fmt::join(work.steps, "  "),
                            work.with_indices ? "  with indices" : "",
                            work.backward ? "  forward and backward" : ""));
        }
        say_run(profile.runs.emplace_back(std::move(run)), profile.machine);
    });
    if (std::ranges::none_of(profile.runs, &Run::timed)) {
        throw std::runtime_error("no run could be made: " + profile.runs.front().skipped);
    }
    const RunSet run_set(profiles);
    if (profile.runs.size() > 1) {
        say_ranking(run_set);
    }
    StagedFiles files(job);
    if (!arguments.output.empty()) {
        stage_profile(files, arguments.output, profile);
    }
    if (!arguments.trace.empty()) {
        stage_trace(files, arguments.trace, run_set);
    }
    files.commit();
}

}  // namespace scatterscope::cli
