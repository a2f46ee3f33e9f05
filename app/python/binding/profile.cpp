#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/python/binding/binding.h"
#include "engine/api/arguments.h"
#include "engine/profile/advice.h"
#include "engine/profile/measure.h"
#include "engine/profile/profile_file.h"
#include "engine/profile/report.h"
#include "engine/profile/stages.h"

namespace scatterscope::python {
namespace {

/// Its stage's name, step, shape and operations, and its start and end.
using LayerSpan = std::tuple<std::string, std::string, Shape, double, double, double>;

/// Its name, its device, a function that times it, and one that records its layers.
using NamedCall =
    std::tuple<std::string, std::string, std::function<double()>, std::function<std::vector<LayerSpan>()>>;

/// An execution is not cut short, since a thread of its own would add to its time.
double wall_ms_unless_interrupted(const std::function<void()>& action) {
    if (const nb::gil_scoped_acquire gil; PyErr_CheckSignals() != 0) {
        throw nb::python_error();
    }
    return wall_ms(action);
}

void add_layers(const std::vector<LayerSpan>& spans, Recording& recording) {
    for (const auto& [name, step, shape, flops, start_ms, end_ms] : spans) {
        recording.add("calling thread", {.key = {name, step}, .shape = shape, .flops = flops}, start_ms,
                      end_ms);
    }
    recording.end_pass(spans.empty() ? 0 : std::get<5>(spans.back()));
}

Benchmark benchmark_of(const Shape& shape, const Texts& steps, const std::vector<NamedCall>& calls,
                       const Texts& backends, const Texts& sweeps, int device, int threads,
                       const std::string& layout, bool backward, bool with_indices, bool float64) {
    require_shape(shape, 4, "the shape must be [B,C,N], [B,C,H,W] or [B,C,D,H,W]");
    Benchmark benchmark{.sweeps = {{"backend", backends}},
                        .base = request_for(steps, {.device = device, .threads = threads})};
    std::ranges::transform(sweeps, std::back_inserter(benchmark.sweeps), Sweep::parse);
    benchmark.base.layout = parse_layout(layout);
    benchmark.base.dtype = float64 ? DType::Float64 : DType::Float32;
    benchmark.base.backward = backward;
    benchmark.base_cases = {{shape, benchmark.base.steps, with_indices}};
    if (sweeps.empty() || !calls.empty()) {
        trace(benchmark.base.steps, shape);  // An external call would not refuse steps that do not fit.
    }
    for (const auto& [name, its_device, timed_ms, layers] : calls) {
        benchmark.external_calls.push_back(
            {name, its_device, timed_ms,
             [record = layers](Recording& recording) { add_layers(record(), recording); }});
    }
    return benchmark;
}

/// Adds the runs, and returns their numbers.
Shape add_runs(Profile& profile, Benchmark& benchmark, Index first_id, std::optional<Index> rounds,
               double seconds) {
    Sampling sampling{.rounds = rounds, .seconds = seconds, .clock = wall_ms_unless_interrupted};
    if (!benchmark.external_calls.empty()) {
        sampling.most_samples_a_turn = 100;  // Each turn of theirs can end in a long wait, so take fewer.
    }
    std::vector<Run> runs;
    // The calls stay on this thread, whose settings, such as PyTorch's no_grad, they may rely on.
    without_gil([&] {
        require_any_runnable(benchmark);
        benchmark.machine = measured_machine();
        measure(benchmark, sampling, {}, [&](Run run) { runs.push_back(std::move(run)); });
    });
    Shape ids;
    for (Run& run : runs) {
        run.id = first_id;
        ids.push_back(profile.add(std::move(run)).id);
    }
    return ids;
}

const Run& timed_run(Profile& profile, Index id) {
    const Run& run = profile.at(id);
    if (!run.timed()) {
        throw Refusal(fmt::format("run #{} was skipped: {}", id, run.skipped));
    }
    return run;
}

nb::tuple describe(const RunSet::Entry& entry) {
    const Run& run = *entry.run;
    nb::list stages;
    for (const Stage& stage : run.stages) {
        const auto [low, high] = spread_of(stage);
        const auto number = [](Index value) {
            return value == StageKey::none ? std::nullopt : std::optional(value);
        };
        stages.append(nb::make_tuple(stage.key.name, stage.key.step, number(stage.key.order),
                                     number(stage.key.scale), stage.ms, low, high, stage.flops, stage.bytes));
    }
    nb::list advice;
    for (const Advice& each : advice_on(run)) {
        advice.append(nb::make_tuple(each.change, each.text(), !each.effect.empty()));
    }
    const Statistics times(run.timed() ? run.samples_ms : std::vector<double>{NAN});
    return nb::make_tuple(run.name.empty() ? run.target.backend : run.name, times.median, run.samples_ms,
                          run.skipped, run.id, entry.description, times.p95.value_or(NAN),
                          times.p99.value_or(NAN), static_cast<Index>(entry.output_bytes()),
                          doubt_about_stages(run), stages, advice);
}

/// Those of some runs, each told apart from the others of them.
nb::list describe_runs(const Profile& profile, const std::optional<Shape>& ids) {
    const RunSet run_set(profile,
                         [&](const Run& run) { return !ids || std::ranges::count(*ids, run.id) > 0; });
    nb::list runs;
    for (const RunSet::Entry& entry : run_set.entries()) {
        runs.append(describe(entry));
    }
    return runs;
}

std::string report(Profile& profile, std::optional<Index> id, std::optional<Index> other) {
    const RunSet run_set(profile);
    Lines lines;
    if (!id) {
        lines = report_runs(run_set);
    } else if (other) {
        const Run& run = timed_run(profile, *id);
        const Run& baseline = timed_run(profile, *other);
        lines = report_stages_beside(run, baseline, run.number(), baseline.number());
    } else {
        const Run& run = profile.at(*id);
        lines = report_findings(run_set, *run_set.find(*id));
        std::ranges::move(report_parts(run), std::back_inserter(lines));
    }
    return fmt::to_string(fmt::join(lines, "\n"));
}

void save(const Profile& profile, const std::filesystem::path& path, bool as_trace) {
    StagedFiles files;
    as_trace ? stage_trace(files, path, RunSet(profile)) : stage_profile(files, path, profile);
    files.commit();
}

}  // namespace

void bind_profile(nb::module_& module) {
    nb::class_<Benchmark>(module, "Benchmark").def(nb::new_(&benchmark_of));
    nb::class_<Profile>(module, "Profile")
        .def(nb::init<>())
        .def_rw("budget_ms", &Profile::budget_ms)
        .def_prop_rw(
            "baseline",
            [](const Profile& profile) { return profile.baseline() != nullptr ? profile.baseline()->id : 0; },
            &Profile::set_baseline)
        .def("add_runs", add_runs)
        .def("describe", describe_runs, nb::arg().none())
        .def("report", report, nb::arg().none(), nb::arg().none())
        .def("save", save)
        .def("rename",
             [](Profile& profile, Index id, const std::string& name) { profile.at(id).name = name; })
        .def("hide", [](Profile& profile, Index id, bool hidden) { profile.at(id).hidden = hidden; })
        .def("remove",
             [](Profile& profile, Index id) {
                 profile.runs.erase(profile.runs.begin() + (&profile.at(id) - profile.runs.data()));
             })
        .def("ratio",
             [](Profile& profile, Index id, Index other) {
                 const Ratio ratio(timed_run(profile, id), timed_run(profile, other));
                 const auto [low, high] = ratio.interval.value_or(std::pair(NAN, NAN));
                 return std::tuple(ratio.value, low, high, RunSet(profile).find(other)->label);
             })
        .def("alternative", [](Profile& profile, Index id, const std::string& change, int device) {
            for (const Advice& advice : advice_on(profile.at(id))) {
                if (advice.change == change) {
                    return Benchmark{.base = {.device = device}}.of(advice.workload, advice.target);
                }
            }
            throw Refusal(fmt::format("run #{} has no such advice", id));
        });
}

}  // namespace scatterscope::python
