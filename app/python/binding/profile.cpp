#include "app/python/binding/binding.h"
#include "engine/api/arguments.h"
#include "engine/profile/measure.h"
#include "engine/profile/profile_file.h"

namespace scatterscope::python {
namespace {

using NamedCall = std::tuple<std::string, std::function<double()>>;

/// An execution is not cut short, since a thread of its own would add to its time.
double wall_ms_unless_interrupted(const std::function<void()>& action) {
    if (const nb::gil_scoped_acquire gil; PyErr_CheckSignals() != 0) {
        throw nb::python_error();
    }
    return wall_ms(action);
}

std::vector<Run> measure_runs(const Shape& shape, const Texts& steps, const std::vector<NamedCall>& calls,
                              const std::string& call_device, const Texts& backends, int device, int threads,
                              const std::string& layout, bool backward, bool with_indices,
                              std::optional<Index> rounds) {
    require_shape(shape, 4, "the shape must be [B,C,H,W] or [B,C,D,H,W]");
    Benchmark benchmark{.sweeps = {{"backend", backends}},
                        .base = request_for(steps, {.device = device, .threads = threads})};
    benchmark.base.layout = parse_layout(layout);
    benchmark.base.backward = backward;
    benchmark.base_cases = {{shape, benchmark.base.steps, with_indices}};
    trace(benchmark.base.steps, shape);  // An external call would not refuse steps that do not fit.
    for (const auto& [name, timed_ms] : calls) {
        benchmark.external_calls.push_back({name, call_device, timed_ms});
    }
    Sampling sampling{.rounds = rounds, .clock = wall_ms_unless_interrupted};
    if (!calls.empty()) {
        sampling.most_samples_a_turn = 100;  // Each turn of theirs can end in a long wait, so take fewer.
    }
    std::vector<Run> runs;
    // The calls stay on this thread, whose settings, such as PyTorch's no_grad, they may rely on.
    without_gil([&] {
        require_any_runnable(benchmark);
        measure(benchmark, sampling, {}, [&](Run run) { runs.push_back(std::move(run)); });
    });
    return runs;
}

void save_profile(const std::filesystem::path& path, const std::vector<Run>& runs) {
    without_gil([&] {
        StagedFiles files;
        stage_profile(files, path, {measured_machine(), runs});
        files.commit();
    });
}

}  // namespace

void bind_profile(nb::module_& module) {
    nb::class_<Run>(module, "Run")
        .def_prop_ro("name", [](const Run& run) { return run.target.backend; })
        .def_ro("skipped", &Run::skipped)
        .def_ro("samples_ms", &Run::samples_ms);
    module.def("measure", measure_runs);
    module.def("save_profile", save_profile);
}

}  // namespace scatterscope::python
