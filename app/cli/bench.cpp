#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "app/cli/commands.h"
#include "engine/core/text.h"
#include "engine/io/json.h"
#include "engine/profile/advice.h"
#include "engine/profile/profile_file.h"
#include "engine/profile/report.h"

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
        const Shape shape = parse_shape(arguments.shape);
        benchmark.base_cases = {{shape, benchmark.base.steps}};
        if (const InputOptions& options = arguments.input_options; !options.mask.empty()) {
            std::ignore = Outline(benchmark.base, shape);  // It refuses before the data is made.
            Tensor holed = random_tensor(shape, options.dtype, 0);
            set_missing(holed, read_mask({}, shape, options), NAN);
            benchmark.input = std::make_shared<Tensor>(std::move(holed));
        }
    } else if (!arguments.inputs.empty()) {
        const Request decode_only{.backend = "reference",
                                  .dtype = benchmark.base.dtype,
                                  .memory_limit = benchmark.base.memory_limit};
        Provenance provenance = arguments.provenance();
        Result read = compute_stacked(decode_only, provenance, job.quiet());
        // A case has only a shape, so its step would not see the voxels.
        if (const Index step = position_of(StepRole::Transform, benchmark.base.steps);
            provenance.options.wants_volumes && provenance.voxels.known()) {
            require_cubic_voxels(trace(benchmark.base.part(0, step).steps, read.signature).back());
        }
        benchmark.input = std::make_shared<Tensor>(std::move(read.values));
        benchmark.base_cases = {{benchmark.input->shape(), benchmark.base.steps}};
    } else {
        throw Refusal("bench needs input files or --shape, as in --shape 128x3x32x32");
    }
    if (benchmark.base.masked && !benchmark.input) {
        throw Refusal("random data has no holes; give input files, or --shape with --mask");
    }
    for (const Step& step : parse_steps(arguments.rivals)) {
        benchmark.add_rival(step);
    }
    return benchmark;
}

void say_lines(const Lines& lines) {
    say("");
    std::ranges::for_each(lines, say);
}

/// An alternative that is among the runs already is not timed again.
void try_advice(Profile& profile, const Benchmark& benchmark, const Sampling& sampling, const Job& job) {
    std::vector<Advice> all;
    for (const Run& run : profile.runs) {
        std::ranges::move(advice_on(run), std::back_inserter(all));
    }
    for (std::size_t done = 0; const Advice& advice : all) {
        const auto is_it = [&](const Run& run) {
            return run.workload == advice.workload && run.target == advice.target;
        };
        if (std::ranges::none_of(profile.runs, is_it)) {
            measure(benchmark.of(advice.workload, advice.target), sampling,
                    job.part(done, done + 1, all.size()), [&](Run run) { profile.add(std::move(run)); });
        }
        ++done;
    }
}

void say_report(const RunSet& run_set, const Arguments& arguments) {
    for (const RunSet::Entry& entry : run_set.entries()) {
        say_lines(report_findings(run_set, entry));
        if (!arguments.try_advice && !advice_on(*entry.run).empty()) {
            say(fmt::format("{:16}To time that too, add --try-advice.", ""));
        }
        if (arguments.stages && !entry.run->stages.empty()) {
            say_lines(report_parts(*entry.run));
            if (const RunSet::Entry* const baseline = run_set.baseline(); entry.ratio) {
                say_lines(report_stages_beside(*entry.run, *baseline->run, entry.run->number(),
                                               baseline->run->number()));
            }
        }
    }
    if (run_set.entries().size() > 1) {
        say_lines(report_runs(run_set));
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

void require_named_runs(const Arguments& arguments, const std::vector<BenchmarkCase>& cases) {
    if (std::max<Index>(arguments.baseline, std::ssize(arguments.names)) > std::ssize(cases)) {
        throw Refusal(fmt::format("there will be only {}, which is too few for --baseline or --name",
                                  counted(std::ssize(cases), "run")));
    }
    try {
        if (arguments.baseline > 0) {
            require_runnable(cases[arguments.baseline - 1]);
        }
    } catch (const Refusal& refusal) {
        throw Refusal(fmt::format("run #{} cannot be the baseline, because it would be skipped: {}",
                                  arguments.baseline, refusal.what()));
    }
}

}  // namespace

void bench(const Arguments& arguments, const Job& job) {
    require_targets(arguments);
    Benchmark benchmark = benchmark_of(arguments, job);
    require_any_runnable(benchmark);
    require_named_runs(arguments, benchmark.cases());
    const Machine& machine = benchmark.machine = measured_machine();
    say(fmt::format("{}, {} cores: peak {:.0f} GFLOP/s, bandwidth {:.0f} GB/s", machine.processor,
                    machine.cores, machine.peak_gflops, machine.bandwidth_gbps));
    Profile profile{.baseline_id = arguments.baseline, .budget_ms = arguments.budget_ms};
    const double share = arguments.try_advice ? 0.7 : 1;
    try {
        measure(benchmark, arguments.sampling, job.part(0, share), [&](Run run) {
            run.name =
                profile.runs.size() < arguments.names.size() ? arguments.names[profile.runs.size()] : "";
            profile.add(std::move(run));
        });
        if (arguments.try_advice) {
            try_advice(profile, benchmark, arguments.sampling, job.part(share, 1));
        }
    } catch (const Cancelled&) {
        say_report(RunSet(profile), arguments);
        throw;
    }
    if (std::ranges::none_of(profile.runs, &Run::timed)) {
        throw std::runtime_error("no run could be made: " + profile.runs.front().skipped);
    }
    if (arguments.baseline > 0) {
        profile.set_baseline(arguments.baseline);  // It refuses a run that failed while it was timed.
    }
    const RunSet run_set(profile);
    say_report(run_set, arguments);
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
