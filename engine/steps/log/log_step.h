#pragma once

#include "engine/steps/log/logarithm.h"
#include "engine/steps/step.h"

namespace scatterscope {

inline const StepDefinition& log_step() {
    static const StepDefinition definition{
        .name = "log",
        .title = "Logarithm",
        .help = "The natural logarithm of each value, as ln(max(x, floor))",
        .role = StepRole::Pointwise,
        .masks = MaskPolicy::Ignores,
        .parameters = {declare(
            "floor", "Floor", "Smaller values, zero and negative ones too, are raised to this",
            {.kind = Parameter::Kind::Real, .default_value = 1e-12, .minimum = 1e-300, .maximum = 1e30})},
        .flops = [](const Settings& /*settings*/, const Shape& input) {
            return static_cast<double>(element_count(input));
        }};
    return definition;
}

inline Logarithm logarithm_of(const Settings& settings) {
    return {settings.get<double>("floor"), std::log(settings.get<double>("floor"))};
}

}  // namespace scatterscope
