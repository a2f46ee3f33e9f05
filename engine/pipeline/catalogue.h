#pragma once

// Every step and every back end, by name.

#include <functional>
#include <string_view>

#include "engine/rivals/rivals.h"

namespace scatterscope {

/// In the order that the window chains them.
std::vector<const StepDefinition*> step_definitions();

/// Reads "NAME" or "NAME:key=value,...".
Step parse_step(std::string_view text);
std::vector<Step> parse_steps(const std::vector<std::string>& texts);

/// A step's text from a saved file, with any key that it lacks as the release that saved it meant it.
std::string migrated_step(std::string text);
/// The same as `Step::text` would write them now, so that they can be compared.
std::vector<std::string> whole_texts(std::vector<std::string> saved);

/// Every back end, available or not, the default first. The first call looks for GPUs.
const std::vector<std::reference_wrapper<const Backend>>& backends();

/// It looks for GPUs only if the name is theirs.
const Backend& find_backend(std::string_view name);

/// The available back ends that `suits` holds for, as in "cpu or reference".
std::string list_backends(const std::function<bool(const Backend&)>& suits = [](const Backend&) {
    return true;
});

}  // namespace scatterscope
