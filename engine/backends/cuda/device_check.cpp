#include "engine/backends/cuda/device_check.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>

#include "engine/backends/covariance/covariance_plan.h"
#include "engine/backends/cuda/cuda_backend.h"
#include "engine/backends/mask_plans.h"
#include "engine/backends/reference/reference_backend.h"
#include "engine/backends/signal_plan.h"
#include "engine/backends/volume/volume_plan.h"
#include "engine/steps/covariance/covariance_step.h"
#include "engine/steps/pool/pool_step.h"
#include "engine/steps/signal/scatter1d_step.h"
#include "engine/steps/volume/scatter3d_step.h"

namespace scatterscope::cuda {
namespace {

using Results = std::array<Tensor, 2>;

bool is_close(const Tensor& actual, const Tensor& expected) {
    double error = 0;
    double norm = 0;
    for (Index at = 0; at < expected.size(); ++at) {
        error += std::pow(actual.values<float>()[at] - expected.values<float>()[at], 2);
        norm += std::pow(expected.values<float>()[at], 2);
    }
    return std::sqrt(error) <= 1e-4 * std::sqrt(norm);
}

/// Whether a plan on a device gives what one on the host does. `flags` are those of a masked one.
bool agrees(const Plan& plan, const Plan& reference, const Shape& input_shape, const Shape& output_shape,
            int device, const void* flags = nullptr) {
    const Tensor input = random_tensor(input_shape, DType::Float32, 0);
    const Tensor output_gradient = random_tensor(output_shape, DType::Float32, 1);
    const Batch batch{.count = 1,
                      .input_bytes = std::ssize(input.bytes()),
                      .output_bytes = std::ssize(output_gradient.bytes()),
                      .mask_bytes = flags != nullptr ? std::ssize(input.bytes()) : 0,
                      .backward = true,
                      .backward_input = true,
                      .device = device};
    const auto results_of = [&](const std::unique_ptr<Runner>& runner) {
        Results results{Tensor(output_shape), Tensor(input_shape)};
        runner->forward({input.data(), results[0].data(), nullptr, flags}, {}, nullptr);
        runner->backward({input.data(), output_gradient.data(), results[1].data(), flags}, {}, nullptr);
        return results;
    };
    return std::ranges::equal(results_of(staged_runner(plan, batch)),
                              results_of(host_runner(reference, batch)), is_close);
}

struct Trial {
    const char* settings;
    Shape input;

    [[nodiscard]] PlanKey key(const StepDefinition& step, int device) const {
        return {.definition = &step,
                .settings = Settings::parse(step.parameters, settings),
                .input = input,
                .device = device,
                .backward = true};
    }
};

bool passes(decltype(StepImplementation::plan) plan, const StepDefinition& step,
            const StepImplementation& reference, int device, std::initializer_list<Trial> trials) {
    return std::ranges::all_of(trials, [&](const Trial& trial) {
        const PlanKey key = trial.key(step, device);
        return agrees(*plan(key, 1, {}), *reference.plan(key, 1, {}), key.input, key.output(), device);
    });
}

/// Short windows, long ones, and those that blocks share. A maximum's backward pass finds its indices.
bool windows_pass(int device) {
    const Shape small{1, 2, 5, 51};
    const Shape large{1, 1, 130, 256};
    return passes(pool().plan, pool_step(), reference::pool(), device,
                  {{"mode=max,kernel=3,stride=2", small},
                   {"mode=avg,kernel=3,stride=2", small},
                   {"mode=max,size=1", small},
                   {"mode=avg,size=1", small},
                   {"mode=max,size=1", large},
                   {"mode=avg,size=1", large}});
}

/// They load orientations in fours, twos or ones, as L allows, and aliases in ones, fours or, at J=4, threes.
/// Padded, 144 has the looped prime 19 and needs over 48 KB of shared memory going backward, and 270 has the
/// shared prime 137.
bool fused_kernels_pass(int device) {
    return passes(scatter().plan, scatter_step(), reference::scatter(), device,
                  {{"J=2,L=8", {1, 1, 4, 8}},
                   {"J=4,L=8,order=1", {1, 1, 16, 16}},
                   {"J=2,L=2", {1, 2, 4, 144}},
                   {"J=2,L=1,average=global", {1, 1, 4, 6}},
                   {"J=1,L=1", {1, 1, 2, 270}}});
}

bool cufft_passes(int device) {
    return passes([](const PlanKey& key, int threads,
                     const Job& job) { return plan_scatter(key, threads, job, "it is being checked"); },
                  scatter_step(), reference::scatter(), device,
                  {{"J=2,L=2", {1, 2, 4, 12}}, {"J=1,L=2,average=global", {1, 1, 4, 6}}});
}

bool covariance_passes(int device) {
    const Implementations ways = covariance_at_every_site();
    PlanKey key = Trial{"J=2,L=2,cross=true", {1, 2, 8, 8}}.key(covariance_step(), device);
    std::vector<float> flags(element_count(key.input), 7);
    flags[9] = 0;
    flags[10] = 3;
    return ways.cuda && ways.reference && std::ranges::all_of(std::array{false, true}, [&](bool masked) {
               key.masked = masked;
               return agrees(*ways.cuda->plan(key, 1, {}), *ways.reference->plan(key, 1, {}), key.input,
                             key.output(), device, masked ? flags.data() : nullptr);
           });
}

bool tiles_pass(int device) {
    const PlanKey key = Trial{"J=1,order=0,tile=16", {1, 1, 2, 80}}.key(scatter_step(), device);
    const Tiling tiling = Tiling::of({key.definition, key.settings}, key.input);
    const PlanKey tile = tile_key(key, tiling);
    return agrees(*tiled_plan(key, tiling, scatter().plan(tile, 1, {}), block_copier(key)),
                  *tiled_plan(key, tiling, reference::scatter().plan(tile, 1, {}), block_copier_on_host(key)),
                  key.input, key.output(), device);
}

/// The steps of a mask, chained on a plane with one hole, and a loss.
bool items_pass(int device) {
    const auto results_of = [&](const auto way, const auto runner) {
        const PlanKey flagged = Trial{"J=1", {1, 1, 8, 12}}.key(scatter_step(), device);
        const PlanKey found = Trial{"", flagged.input}.key(mask_steps().find.definition, device);
        const PlanKey filled =
            Trial{"periodic=true", flagged.input}.key(mask_steps().fill.definition, device);
        const auto run = [&](const MaskSteps::Entry& step, const PlanKey& key, const Tensor& input,
                             const void* mask) {
            Tensor output(input.shape());
            const Index bytes = std::ssize(input.bytes());
            const Batch batch{.count = 1,
                              .input_bytes = bytes,
                              .output_bytes = bytes,
                              .mask_bytes = mask != nullptr ? bytes : 0,
                              .device = device};
            runner(*(step.implementations.*way).value().plan(key, 1, {}), batch)
                ->forward({input.data(), output.data(), nullptr, mask}, {}, nullptr);
            return output;
        };
        Tensor values = random_tensor(flagged.input, DType::Float32, 0);
        values.values<float>()[13] = NAN;
        const Tensor missing = run(mask_steps().find, found, values, nullptr);
        return Results{run(mask_steps().fill, filled, values, missing.data()),
                       run(mask_steps().flag, flagged, missing, nullptr)};
    };
    const Distance distance{random_tensor({3, 7}, DType::Float32, 2), {{2, 0}, {1, 0.5}, {0, 0}}};
    return std::ranges::equal(results_of(&Implementations::cuda, staged_runner),
                              results_of(&Implementations::reference, host_runner), is_close) &&
           agrees(*distance_on_device(distance, device), *distance_on_host(distance, 0),
                  distance.target.shape(), {distance.part_count()}, device);
}

bool signals_pass(int device) {
    const Implementations ways = scatter1d_at_every_site();
    return ways.cuda && ways.reference &&
           passes(ways.cuda->plan, scatter1d_step(), *ways.reference, device,
                  {{"J=4,Q=2", {1, 2, 40}}, {"J=3,Q=1,average=global", {1, 1, 20}}});
}

bool volumes_pass(int device) {
    const Implementations ways = scatter3d_at_every_site();
    return ways.cuda && ways.reference &&
           passes(ways.cuda->plan, scatter3d_step(), *ways.reference, device,
                  {{"J=1,L=1,powers=0.5x1.5", {1, 2, 4, 5, 6}}});
}

/// In the order of `Kernels`.
constexpr std::array<std::pair<const char*, bool (*)(int)>, kinds_of_kernels> checks{
    {{"the kernels of pooling and resizing", windows_pass},
     {"the fused kernels", fused_kernels_pass},
     {"scattering on cuFFT", cufft_passes},
     {"the covariance", covariance_passes},
     {"the copying of tiles", tiles_pass},
     {"the kernels of masks and losses", items_pass},
     {"the scattering of signals", signals_pass},
     {"the scattering of volumes", volumes_pass}}};

}  // namespace

std::string check_kernels(Kernels kernels, int device) {
    const auto [name, pass] = checks.at(static_cast<std::size_t>(kernels));
    const std::string fault = fmt::format("{} failed a small check on device {}", name, device);
    try {
        return pass(device) ? "" : fault;
    } catch (const Refusal&) {
        throw;  // Memory may be free next time.
    } catch (const std::runtime_error& error) {
        if (kernels != Kernels::Fused) {
            throw;
        }
        open_device(device)->settle();  // It throws if the error has spoilt the device for cuFFT too.
        return fmt::format("{} ({})", fault, error.what());
    }
}

std::string fault_of(Kernels kernels, int device) {
    // A check makes plans, which ask again. They find an empty fault until it ends.
    static std::recursive_mutex mutex;
    static std::map<std::pair<Kernels, int>, std::string> faults;
    const std::scoped_lock lock(mutex);
    const auto [known, is_new] = faults.try_emplace({kernels, device});
    if (!is_new) {
        return known->second;
    }
    try {
        known->second = check_kernels(kernels, device);
    } catch (...) {
        faults.erase(known);
        throw;
    }
    if (kernels == Kernels::Fused && !known->second.empty()) {
        fmt::print(stderr, "scatterscope: scattering will use cuFFT, which is slower, because {}\n",
                   known->second);
    }
    return known->second;
}

void require_sound(Kernels kernels, int device) {
    if (const std::string fault = fault_of(kernels, device); !fault.empty()) {
        throw Refusal(fault + "; use the cpu back end");
    }
}

}  // namespace scatterscope::cuda
