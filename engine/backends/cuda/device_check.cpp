#include "engine/backends/cuda/device_check.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>

#include "engine/backends/cuda/cuda_backend.h"
#include "engine/backends/cuda/scatter/scatter_plan.h"
#include "engine/backends/reference/reference_backend.h"

namespace scatterscope::cuda {
namespace {

/// A small input, and what a plan on the host makes of it.
class Trial {
public:
    Trial(std::string name, const Plan& reference, const Shape& input, const Shape& output, int device)
        : name_(std::move(name)),
          device_(device),
          input_(random_tensor(input, DType::Float32, 0)),
          output_gradient_(random_tensor(output, DType::Float32, 1)),
          expected_(results_of(reference, host_runner)) {}

    [[nodiscard]] bool is_passed_by(const Plan& plan) const {
        return std::ranges::equal(results_of(plan, staged_runner), expected_, is_close);
    }

    void require_passed_by(const Plan& plan) const {
        if (!is_passed_by(plan)) {
            throw Refusal(
                fmt::format("device {} gave a wrong answer to a small check of {}, so it is not used; use "
                            "the cpu back end",
                            device_, name_));
        }
    }

private:
    using Results = std::array<Tensor, 2>;

    static bool is_close(const Tensor& actual, const Tensor& expected) {
        double error = 0;
        double norm = 0;
        for (Index at = 0; at < expected.size(); ++at) {
            error += std::pow(actual.values<float>()[at] - expected.values<float>()[at], 2);
            norm += std::pow(expected.values<float>()[at], 2);
        }
        return std::sqrt(error) <= 1e-4 * std::sqrt(norm);
    }

    [[nodiscard]] Results results_of(const Plan& plan, decltype(Backend::runner) make_runner) const {
        Results results{Tensor(output_gradient_.shape()), Tensor(input_.shape())};
        const std::unique_ptr<Runner> runner =
            make_runner(plan, {.count = 1,
                               .input_bytes = std::ssize(input_.bytes()),
                               .output_bytes = std::ssize(output_gradient_.bytes()),
                               .backward = true,
                               .backward_input = true,
                               .device = device_});
        runner->forward({input_.data(), results[0].data()}, {}, nullptr);
        runner->backward({input_.data(), output_gradient_.data(), results[1].data()}, {}, nullptr);
        return results;
    }

    std::string name_;
    int device_;
    Tensor input_;
    Tensor output_gradient_;
    Results expected_;
};

class StepTrial : public Trial {
public:
    StepTrial(const StepImplementation& reference, std::string_view settings, const Shape& shape, int device)
        : StepTrial(reference, {.definition = reference.definition,
                                .settings = Settings::parse(reference.definition->parameters, settings),
                                .input = shape,
                                .device = device,
                                .backward = true}) {}

    const PlanKey key;

private:
    StepTrial(const StepImplementation& reference, const PlanKey& step)
        : Trial(step.definition->name, *reference.plan(step, 1, {}), step.input, step.output(), step.device),
          key(step) {}
};

void check_distance(int device) {
    const Distance distance{random_tensor({3, 7}, DType::Float32, 2), {{2, 0}, {1, 0.5}, {0, 0}}};
    Trial("the loss", *distance_on_host(distance, 0), distance.target.shape(), {distance.part_count()},
          device)
        .require_passed_by(*plan_distance(distance, device));
}

void check_tiles(int device) {
    const Step step = {&scatter_step(), Settings::parse(scatter_step().parameters, "J=1,order=0,tile=16")};
    const PlanKey key{.definition = step.definition,
                      .settings = step.settings,
                      .input = {1, 1, 2, 80},
                      .device = device,
                      .backward = true};
    const Tiling tiling = Tiling::of(step, key.input);
    const PlanKey tile = tile_key(key, tiling);
    Trial("tiles",
          *tiled_plan(key, tiling, reference::scatter().plan(tile, 1, {}), block_copier_on_host(key)),
          key.input, key.output(), device)
        .require_passed_by(
            *tiled_plan(key, tiling, plan_scatter(tile, 1, {}, "it is being checked"), block_copier(key)));
}

std::string fault_of_fused(const StepTrial& trial) {
    const std::string kernels =
        fmt::format("the fused kernels failed a small check on device {}", trial.key.device);
    try {
        return trial.is_passed_by(*plan_scatter(trial.key, 1, {}, "")) ? "" : kernels;
    } catch (const OutOfDeviceMemory&) {
        throw;
    } catch (const std::runtime_error& error) {
        // Settling throws if the fault has spoilt the device for cuFFT too.
        open_device(trial.key.device)->settle();
        return fmt::format("{} ({})", kernels, error.what());
    }
}

}  // namespace

DeviceVerdict check_device(int device) {
    // Short and long windows, of both kinds. A maximum's backward pass finds its indices.
    for (const char* const settings :
         {"mode=max,kernel=3,stride=2", "mode=avg,kernel=3,stride=2", "mode=max,size=1", "mode=avg,size=1"}) {
        const StepTrial trial(reference::pool(), settings, {1, 2, 5, 51}, device);
        trial.require_passed_by(*pool().plan(trial.key, 1, {}));
    }
    const StepTrial means(reference::scatter(), "J=1,L=2,average=global", {1, 1, 4, 6}, device);
    means.require_passed_by(*plan_scatter(means.key, 1, {}, ""));
    const StepTrial moments(reference::covariance(), "J=2,L=2", {1, 1, 8, 8}, device);
    moments.require_passed_by(*covariance().plan(moments.key, 1, {}));
    check_distance(device);
    check_tiles(device);
    // Padded, its rows have the large prime 19, and need over 48 KB of shared memory going backward.
    const StepTrial trial(reference::scatter(), "J=2,L=2", {1, 2, 4, 144}, device);
    trial.require_passed_by(*plan_scatter(trial.key, 1, {}, "it is being checked"));
    return {fault_of_fused(trial)};
}

const DeviceVerdict& checked_device(int device) {
    static std::mutex mutex;
    static std::map<int, DeviceVerdict> verdicts;
    const std::scoped_lock lock(mutex);
    if (!verdicts.contains(device)) {
        const DeviceVerdict& verdict = verdicts.emplace(device, check_device(device)).first->second;
        if (!verdict.fused_fault.empty()) {
            fmt::print(stderr, "scatterscope: scattering will use cuFFT, which is slower, because {}\n",
                       verdict.fused_fault);
        }
    }
    return verdicts.at(device);
}

}  // namespace scatterscope::cuda
