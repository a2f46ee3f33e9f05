#pragma once

#include <fmt/format.h>
#include <map>
#include <string>
#include <vector>

#include "engine/backends/distance.h"
#include "engine/backends/runner.h"
#include "engine/backends/tiled_plan.h"
#include "engine/core/memory.h"

namespace scatterscope {

struct Device {
    std::string name;
    Index memory_bytes = 0;
    std::string unavailable;        ///< Why it cannot be used; empty when it can.
    bool compiles_kernels = false;  ///< Whether its first use must wait long for that.

    [[nodiscard]] bool available() const { return unavailable.empty(); }
    [[nodiscard]] std::string description() const {
        return fmt::format("{}, {}", name, format_bytes(static_cast<double>(memory_bytes)));
    }
};

/// The most that a processor was measured to do. Zero where it was not measured.
struct Roof {
    double peak_gflops = 0;  ///< Of float32 multiply-adds.
    double bandwidth_gbps = 0;

    bool operator==(const Roof&) const = default;
};

struct Backend {
    std::string name;
    std::string description;
    std::string simd;         ///< The instruction set that it uses, where that varies.
    std::string unavailable;  ///< Why it cannot run here; empty when it can.
    bool float64 = false;
    std::map<const StepDefinition*, StepImplementation> steps;  ///< From the list of steps.
    std::vector<Device> devices;                                ///< None if it computes on the host.

    /// How host arrays reach its plans.
    std::unique_ptr<Runner> (*runner)(const Plan&, const Batch&) = host_runner;

    /// The host memory of such a runner, given the estimate of the whole batch's workspace.
    double (*runner_bytes)(const Batch&, double workspace) = [](const Batch&, double workspace) {
        return workspace;
    };

    std::unique_ptr<Plan> (*plan_distance)(const Distance&, int device) = distance_on_host;
    BlockCopier (*block_copier)(const PlanKey&) = block_copier_on_host;

    /// What its own checks find wrong on a device, even where it has another way to compute.
    std::vector<std::string> (*faults)(int device) = [](int) { return std::vector<std::string>(); };

    [[nodiscard]] bool available() const { return unavailable.empty(); }

    /// The card's name, or the instruction set.
    [[nodiscard]] std::string device_name(int device) const {
        return device < std::ssize(devices) ? devices[device].name : simd;
    }

    /// Why an available back end cannot compute a step; empty when it can.
    [[nodiscard]] std::string lacks(const StepDefinition& definition) const {
        try {
            std::ignore = implementation(definition);
            return {};
        } catch (const Refusal& refusal) {
            return refusal.what();
        }
    }

    /// Refuses if the back end lacks the step, or a library that the step needs.
    [[nodiscard]] const StepImplementation& implementation(const StepDefinition& definition) const {
        const auto found = steps.find(&definition);
        if (found == steps.end()) {
            throw Refusal(fmt::format("the {} back end has no {} step", name, definition.name));
        }
        found->second.require_library();
        return found->second;
    }
};

}  // namespace scatterscope
