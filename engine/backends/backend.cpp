#include "engine/backends/backend.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/core/memory.h"

namespace scatterscope {

std::string Device::description() const {
    return fmt::format("{}, {}", name, format_bytes(static_cast<double>(memory_bytes)));
}

std::string Backend::device_name(int device) const {
    return device < std::ssize(devices) ? devices[device].name : simd;
}

std::string Backend::lacks(const StepDefinition& definition) const {
    try {
        std::ignore = implementation(definition);
        return {};
    } catch (const Refusal& refusal) {
        return refusal.what();
    }
}

const StepImplementation& Backend::implementation(const StepDefinition& definition) const {
    const auto found = steps.find(&definition);
    if (found == steps.end()) {
        throw Refusal(fmt::format("the {} back end has no {} step", name, definition.name));
    }
    found->second.require_library();
    return found->second;
}

}  // namespace scatterscope
