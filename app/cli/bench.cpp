#include <fmt/format.h>

#include <algorithm>

#include "app/cli/commands.h"
#include "app/cli/stacking.h"
#include "app/cli/terminal.h"
#include "engine/core/text.h"
#include "engine/io/profile_file.h"
#include "engine/io/trace_file.h"
#include "engine/profile/findings.h"
#include "engine/profile/presets.h"

namespace scatterscope::cli {
namespace {

Experiment experiment_of(const Arguments& arguments, const Job& job) {
    Experiment experiment{.base = arguments.request()};
    std::ranges::transform(arguments.sweeps, std::back_inserter(experiment.sweeps), Sweep::parse);
    const auto add_list = [&](const char* key, const auto& values) {
        if (values.size() > 1) {
            experiment.sweeps.push_back(Sweep::parse(fmt::format("{}={}", key, fmt::join(values, ","))));
        }
    };
    add_list("backend", arguments.backends);
    add_list("threads", arguments.threads);
    add_list("layout", arguments.layouts);
    if (!arguments.preset.empty()) {
        experiment.pipelines = find_benchmark_preset(arguments.preset).pipelines;
    } else if (arguments.steps.empty()) {
        throw Refusal("bench needs a --step or a --preset, as in -s scatter:J=2");
    } else if (!arguments.shape.empty()) {
        experiment.pipelines = {{parse_shape(arguments.shape), experiment.base.steps}};
    } else if (!arguments.inputs.empty()) {
        const Request decode_only{.backend = "reference",
                                  .dtype = experiment.base.dtype,
                                  .memory_limit = experiment.base.memory_limit};
        experiment.input = std::make_shared<Tensor>(
            compute_stacked(decode_only, arguments.provenance(), job.quiet()).values);
        experiment.pipelines = {{experiment.input->shape(), experiment.base.steps}};
    } else {
        throw Refusal("bench needs input files or --shape, as in --shape 128x3x32x32");
    }
    return experiment;
}

void say_finding(const Finding& finding) {
    say(fmt::format("    {:<11} {}", finding.topic, finding.text));
}

void say_run(const Run& run, const Machine& machine) {
    say(fmt::format("  {}{}, {} thread{}, {}", run.target.backend,
                    run.device.empty() ? "" : " (" + run.device + ")", run.target.threads,
                    run.target.threads == 1 ? "" : "s", run.target.layout));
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

void say_ranking(const Lineup& lineup) {
    std::size_t width = 0;
    for (const Lineup::Entry& entry : lineup.entries()) {
        width = std::max(width, entry.label.size());
    }
    say("");
    for (const Lineup::Entry& entry : lineup.entries()) {
        say(fmt::format(
            "{:<{}}  {}", entry.label, width,
            entry.run->timed()
                ? fmt::format("{}; {} an image, {:.4g} GFLOP/s", time_in_words(entry),
                              format_duration(entry.run->ms_per_image()), entry.run->gflops_per_second())
                : "skipped"));
    }
    if (std::ranges::any_of(lineup.timed(),
                            [](const Lineup::Entry* entry) { return entry->run->on_gpu(); })) {
        say("GPU: " + gpu_finding(lineup).text);
    }
}

void require_targets(const Arguments& arguments) {
    for (const std::string& target : {arguments.output, arguments.trace}) {
        if (!target.empty()) {
            require_writable(target, arguments.provenance().inputs);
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
    const Experiment experiment = experiment_of(arguments, job);
    require_any_runnable(experiment);
    std::vector<NamedProfile> profiles{{{}, {measured_machine()}}};
    Profile& profile = profiles.front().profile;
    say(fmt::format("{}, {} cores: peak {:.0f} GFLOP/s, bandwidth {:.0f} GB/s", profile.machine.processor,
                    profile.machine.cores, profile.machine.peak_gflops, profile.machine.bandwidth_gbps));
    measure(experiment, arguments.sampling, job, [&](Run run) {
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
    const Lineup lineup(profiles);
    if (profile.runs.size() > 1) {
        say_ranking(lineup);
    }
    StagedFiles files;
    if (!arguments.output.empty()) {
        stage_profile(files, arguments.output, profile);
    }
    if (!arguments.trace.empty()) {
        stage_trace(files, arguments.trace, lineup);
    }
    files.commit();
}

}  // namespace scatterscope::cli
