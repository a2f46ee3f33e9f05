#pragma once

#include <CLI/CLI.hpp>

#include "app/cli/commands.h"

namespace scatterscope::cli {

/// Gives `program` every command and option. Parsing then fills `arguments` and runs the chosen command.
/// The help, the man page and the shells' completion all come from this.
void declare_program(CLI::App& program, Arguments& arguments);

std::vector<const CLI::App*> commands_of(const CLI::App& program);
std::vector<std::string> command_names(const CLI::App& program);

/// With their dashes. A positional argument has none.
std::vector<std::string> names_of(const CLI::Option& option);

/// The words that it takes, if it takes only a few.
std::vector<std::string> choices_of(const CLI::Option& option);

}  // namespace scatterscope::cli
