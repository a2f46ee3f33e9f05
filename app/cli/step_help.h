#pragma once

#include <string>

#include "engine/core/parameter.h"

namespace scatterscope::cli {

constexpr auto step_syntax =
    "Steps are written NAME:key=value,... and run in the order given. Sizes are rows first.";

/// As in "J=2", with the default if there is one.
std::string parameter_usage(const Parameter& parameter);

/// What it may be, and when it applies.
std::string parameter_rule(const Parameter& parameter);

/// Every step and key, from their declarations.
std::string step_help();

}  // namespace scatterscope::cli
