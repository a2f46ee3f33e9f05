#include "engine/backends/backend.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/backends/cpu/cpu_backend.h"
#include "engine/backends/cuda/cuda_backend.h"
#include "engine/backends/reference/reference_backend.h"
#include "engine/core/errors.h"
#include "engine/core/memory_limit.h"
#include "engine/core/text.h"

namespace scatterscope {
namespace {

template <Backend (*Make)()>
const Backend& made_once() {
    static const Backend backend = Make();
    return backend;
}

constexpr std::array makers{made_once<cpu::backend>, made_once<reference::backend>, made_once<cuda::backend>};

template <class Predicate>
std::string usable_backends(Predicate suits) {
    std::vector<std::string> names;
    for (const Backend& backend : backends()) {
        if (backend.available() && suits(backend)) {
            names.push_back(backend.name);
        }
    }
    return list_alternatives(names);
}

std::string usable_backends() {
    return usable_backends([](const Backend&) { return true; });
}

}  // namespace

std::string Device::description() const {
    return fmt::format("{}, {}", name, format_bytes(static_cast<double>(memory_bytes)));
}

void Backend::require(DType dtype, int device) const {
    if (!available()) {
        throw Refusal(
            fmt::format("the {} back end is unavailable: {}; use {}", name, unavailable, usable_backends()));
    }
    if (dtype == DType::Float64 && !float64) {
        throw Refusal(
            fmt::format("the {} back end computes in float32 only; for dtype float64 use the {} back end",
                        name, usable_backends([](const Backend& other) { return other.float64; })));
    }
    if (device >= std::max<Index>(std::ssize(devices), 1)) {
        throw Refusal(devices.empty() ? fmt::format("device {} applies only to the cuda back end", device)
                                      : fmt::format("there is no device {}; use a device from 0 to {}",
                                                    device, devices.size() - 1));
    }
}

std::string Backend::device_name(int device) const {
    return device < std::ssize(devices) ? devices[device].name : simd;
}

std::string Backend::lacks(const StepDefinition& definition) const {
    try {
        require_step(definition);
        if (!plan_pipeline) {
            std::ignore = implementation(definition);
        }
        return {};
    } catch (const Refusal& refusal) {
        return refusal.what();
    }
}

const StepImplementation& Backend::implementation(const StepDefinition& definition) const {
    const auto found = std::ranges::find(steps, &definition, &StepImplementation::definition);
    if (found == steps.end()) {
        throw Refusal(fmt::format("the {} back end has no {} step", name, definition.name));
    }
    return *found;
}

const std::vector<std::reference_wrapper<const Backend>>& backends() {
    static const auto all =
        std::apply([](auto... make) { return std::vector{std::cref(make())...}; }, makers);
    return all;
}

const Backend& find_backend(std::string_view name) {
    for (const auto make : makers) {
        if (make().name == name) {
            return make();
        }
    }
    throw Refusal(fmt::format("there is no backend '{}'; use {}", name, usable_backends()));
}

}  // namespace scatterscope
