#include "engine/backends/cuda/cuda_backend.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <mutex>
#include <set>

#include "engine/backends/cuda/device_plan.h"
#include "engine/backends/reference/reference_backend.h"
#include "engine/core/module.h"
#include "engine/core/version.h"

namespace scatterscope::cuda {
namespace {

const Driver& load_driver() {
    if (!std::filesystem::exists(module_path("cuda"))) {
        throw Refusal("this build has no CUDA module, because nvcc was not found");
    }
    const auto entry = load_module<decltype(scatterscope_cuda_driver)>("cuda", "scatterscope_cuda_driver",
                                                                       "the CUDA libraries did not load");
    const Driver* const driver = entry(std::string(program_version).c_str());
    if (driver == nullptr) {
        throw Refusal("the CUDA module is from another version");
    }
    return *driver;
}

/// A small transform, held against the reference, shows a broken driver or card before any result rests on
/// it.
void require_sound(const Driver& driver, int device) {
    static std::mutex mutex;
    static std::set<int> sound;
    const std::scoped_lock lock(mutex);
    if (sound.contains(device)) {
        return;
    }
    const Step step = parse_step("scatter:J=2,L=2");
    const StepProblem problem{
        step.definition, step.settings, {1, 2, 37, 61}};  // Padded, the sides have factors 11 and 17.
    const Tensor input = random_tensor(problem.input, DType::Float32, 0);
    Tensor expected(step.definition->output(step.settings, {.shape = problem.input}).shape);
    Tensor actual(expected.shape());
    reference::scatter().plan(problem, {})->execute({input, expected}, {});
    DevicePlan(driver, {{problem}, expected.shape(), device}, {}).execute({input, actual}, {});
    if (!std::ranges::equal(actual.values<float>(), expected.values<float>(),
                            [](float a, float b) { return std::abs(a - b) < 1e-5F; })) {
        throw Refusal(fmt::format(
            "device {} gave a wrong answer to a small check, so it is not used; use the cpu back end",
            device));
    }
    sound.insert(device);
}

StepProblem batch_of_one(StepProblem step) {
    step.input[0] = 1;
    return step;
}

/// On the host: a chunk's pinned copies, the tables while they are built, and any indices that are spilled.
double host_bytes(const PipelineProblem& problem) {
    const Batch batch(problem);
    const auto chunk = static_cast<double>(batch.chunk_units(std::numeric_limits<Index>::max()));
    double bytes = 2 * chunk *
                   static_cast<double>(batch.unit_floats(0) + batch.unit_floats(problem.steps.size())) *
                   sizeof(float);
    for (std::size_t position = 0; position < problem.steps.size(); ++position) {
        const StepProblem step = batch.chunk_problem(position, 1);
        bytes += find_backend(step.definition->trains ? "cpu" : "reference")
                     .implementation(*step.definition)
                     .bytes(batch_of_one(step));
        bytes += step.indices
                     ? static_cast<double>(batch.units() * batch.unit_floats(position + 1)) * sizeof(Index)
                     : 0;
    }
    return bytes;
}

}  // namespace

Backend backend() {
    Backend result{.name = "cuda", .description = "NVIDIA GPUs, in float32"};
    try {
        const Driver& driver = load_driver();
        result.devices = driver.devices();
        result.pipeline_bytes = host_bytes;
        result.require_step = [](const StepDefinition& definition) {
            std::ignore = device_implementation(definition);
            require_library(definition);
        };
        result.plan_pipeline = [&driver](const PipelineProblem& problem, const Job& job) {
            require_sound(driver, problem.device);
            return std::make_unique<DevicePlan>(driver, problem, job);
        };
    } catch (const std::runtime_error& error) {
        result.unavailable = error.what();
    }
    return result;
}

}  // namespace scatterscope::cuda
