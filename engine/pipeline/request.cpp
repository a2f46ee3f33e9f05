#include "engine/pipeline/request.h"

#include <fmt/format.h>

#include <algorithm>

namespace scatterscope {

Request Request::part(Index first, Index end) const {
    Request request = *this;
    request.steps = {steps.begin() + first, steps.begin() + std::min(end, std::ssize(steps))};
    return request;
}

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

StepRefusal::StepRefusal(const Refusal& cause, const Step& step, Index position)
    : Refusal(cause.after(step.definition->name + ": ")), position_(position), reason_(cause) {}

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
            if (signatures.back().lengths(Axis::Role::Space).size() < 2) {
                throw Refusal("it takes images, not " + format_shape(signatures.back().shape()));
            }
            Signature output = step.definition->output(step.settings, signatures.back());
            element_count(output.shape());
            if (step.role() != StepRole::Rival && output.rows().length * output.columns().length == 1) {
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
