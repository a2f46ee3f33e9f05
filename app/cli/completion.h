#pragma once

#include "app/cli/program.h"

namespace scatterscope::cli {

/// What the last of `words` may become. The first is the name of the command line or of the window.
/// With no answer, the shell offers files.
std::vector<std::string> completions(const CLI::App& program, const std::vector<std::string>& words);

}  // namespace scatterscope::cli
