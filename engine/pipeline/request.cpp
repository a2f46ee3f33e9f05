#include "engine/pipeline/request.h"

#include <fmt/format.h>

namespace scatterscope {
namespace {

void require_space(const StepDefinition& step, const Signature& input) {
    if (input.lengths(Axis::Role::Space).empty() || (input.is_signal() && step.space_axes > 1)) {
        throw Refusal(fmt::format("it takes {}, not {}{}", step.space_axes == 3 ? "volumes" : "images",
                                  format_shape(input.shape()),
                                  input.is_signal() ? "; scatter1d takes signals" : ""));
    }
}

}  // namespace

void Request::require_backend() const {
    const Backend& chosen = find_backend(backend);
    if (!chosen.available()) {
        throw Refusal(fmt::format("the {} back end is unavailable: {}; use {}", backend, chosen.unavailable,
                                  list_backends()));
    }
    if (dtype == DType::Float64 && !chosen.float64) {
        throw Refusal(
            fmt::format("the {} back end computes in float32 only; for dtype float64 use the {} back end",
                        backend, list_backends(&Backend::float64)));
    }
    if (device >= std::max<Index>(std::ssize(chosen.devices), 1)) {
        throw Refusal(chosen.devices.empty()
                          ? fmt::format("device {} applies only to the cuda back end", device)
                          : fmt::format("there is no device {}; use a device from 0 to {}", device,
                                        chosen.devices.size() - 1));
    }
    if (!chosen.devices.empty() && !chosen.devices[device].available()) {
        throw Refusal(fmt::format(
            "device {} is unavailable: {}; use device {}", device, chosen.devices[device].unavailable,
            std::ranges::find_if(chosen.devices, &Device::available) - chosen.devices.begin()));
    }
}

Remedy remedy_in_transform(const std::vector<Step>& steps, const std::string& key, const std::string& value) {
    return {steps[position_of(StepRole::Transform, steps)].definition->name + "." + key, {value}};
}

void require_maps(const std::vector<Step>& steps, bool results_will_do) {
    for (const Step& step : steps) {
        if (step.role() == StepRole::Rival && !step.definition->trains) {
            throw Refusal(step.definition->name + " is for timing only; use it with scatterscope-cli bench");
        }
        if (step.role() == StepRole::Rival && !results_will_do) {
            throw Refusal(
                step.definition->name +
                " gives no maps; use it with scatterscope-cli run or bench, or the profiler's presets");
        }
    }
}

std::vector<Signature> trace(const std::vector<Step>& steps, Signature input) {
    std::vector<Signature> signatures{std::move(input)};
    for (const Step& step : steps) {
        try {
            require_space(*step.definition, signatures.back());
            Signature output = step.definition->output(step.settings, signatures.back());
            element_count(output.shape());  // It refuses a shape that would overflow.
            if (step.role() != StepRole::Rival && output.map_size() == std::array<Index, 2>{1, 1}) {
                output.warn_of_means();
            }
            signatures.push_back(std::move(output));
        } catch (const Refusal& refusal) {
            throw StepRefusal(refusal, step, std::ssize(signatures) - 1);
        }
    }
    return signatures;
}

}  // namespace scatterscope
