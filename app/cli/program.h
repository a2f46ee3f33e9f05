#pragma once

#include <CLI/CLI.hpp>
#include <string>

#include "app/cli/commands.h"
#include "engine/core/parameter.h"

namespace scatterscope::cli {

/// Gives `program` every command and option. Parsing then fills `arguments` and runs the chosen command.
/// The help, the man page and the shells' completion all come from this.
void declare_program(CLI::App& program, Arguments& arguments);

/// As in "--non-finite" for "non_finite".
std::string option_name(const std::string& key);

std::vector<const CLI::App*> commands_of(const CLI::App& program);
std::vector<std::string> command_names(const CLI::App& program);

/// With their dashes. A positional argument has none.
std::vector<std::string> names_of(const CLI::Option& option);

/// The words that it takes, if it takes only a few.
std::vector<std::string> choices_of(const CLI::Option& option);

constexpr auto step_syntax =
    "Steps are written NAME:key=value,... and run in the order given. Sizes are rows first.";

/// As in "J=2", with the default if there is one.
std::string parameter_usage(const Parameter& parameter);

/// What it may be, and when it applies.
std::string parameter_rule(const Parameter& parameter);

/// Every step and key, from their declarations.
std::string step_help();

/// What the last of `words` may become. The first is the name of the command line or of the window.
/// With no answer, the shell offers files.
std::vector<std::string> completions(const CLI::App& program, const std::vector<std::string>& words);

}  // namespace scatterscope::cli
