// Prints the command line's man page, from the declarations of its commands and steps.

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <set>

#include "app/cli/program.h"
#include "engine/core/installation.h"

namespace scatterscope::cli {
namespace {

constexpr auto closing_sections = R"(.SH EXIT STATUS
0 on success.
2 for a refusal, which writes nothing: a bad option, parameter or file, an unavailable back end, or a job over
the memory limit.
1 for any other failure.
.SH ENVIRONMENT
.TP
.B SCATTERSCOPE_SIMD
Caps the instruction set of the cpu back end: avx512, avx2, sse4 or scalar.
.SH EXAMPLES
.EX
scatterscope\-cli run cat.jpg \-s scatter:J=3 \-o cat.npy
scatterscope\-cli bench \-\-shape 8x3x224x224 \-s scatter
.EE
.SH SEE ALSO
.BR scatterscope (1),
and the manual in
.I share/doc/scatterscope
under the installation's prefix.
)";

std::string escaped(std::string_view text) {
    std::string roff = "\\&";  // So that a dot at the start is not taken for a request.
    for (const char character : text) {
        switch (character) {
            case '\\':
                roff += "\\e";
                break;
            case '-':
                roff += "\\-";
                break;
            case '\n':
                roff += "\n.br\n\\&";
                break;
            default:
                roff += character;
        }
    }
    return roff;
}

std::string entry(std::string_view term, std::string_view meaning) {
    return fmt::format(".TP\n\\fB{}\\fR\n{}.\n", escaped(term), escaped(meaning));
}

std::string option_entry(const CLI::Option& option) {
    const std::string value = option.get_items_expected_max() > 0 ? " " + option.get_type_name() : "";
    const std::string usual = option.get_default_str();
    return entry(option.get_positional() ? option.get_name() + (option.get_expected_max() > 1 ? "..." : "")
                                         : fmt::format("{}{}", fmt::join(names_of(option), ", "), value),
                 option.get_description() + (usual.empty() ? "" : ". The default is " + usual) +
                     (option.get_required() ? ". Required" : ""));
}

/// An option that several commands share is described under the first.
void print_commands(const CLI::App& program) {
    std::set<std::string> described;
    for (const CLI::App* const command : commands_of(program)) {
        fmt::print(".SS {}\n{}.\n", command->get_name(), escaped(command->get_description()));
        std::vector<std::string> shared;
        for (const CLI::Option* const option : command->get_options()) {
            if (option == command->get_help_ptr()) {
                continue;
            }
            const std::string text = option_entry(*option);
            if (described.insert(text).second || option->get_required()) {
                fmt::print("{}", text);
            } else {
                shared.push_back(option->get_name());
            }
        }
        if (!shared.empty()) {
            fmt::print(".PP\nAs above: {}.\n", escaped(fmt::to_string(fmt::join(shared, ", "))));
        }
    }
}

void print_steps() {
    for (const StepDefinition* const step : step_definitions()) {
        fmt::print(".SS {}\n{}.\n", step->name, escaped(step->help));
        for (const Parameter& parameter : step->parameters) {
            fmt::print("{}", entry(parameter_usage(parameter),
                                   fmt::format("{} ({})", parameter.help, parameter_rule(parameter))));
        }
    }
}

void print_page() {
    CLI::App program;
    Arguments arguments;
    declare_program(program, arguments);
    fmt::print(R"(.TH SCATTERSCOPE\-CLI 1 "" "Scatterscope {}"
.ad l
.nh
.SH NAME
scatterscope\-cli \- compute and time the wavelet scattering transform
.SH SYNOPSIS
.B scatterscope\-cli
.IR COMMAND " [" ARGUMENT "...] [" OPTION ...]
.SH DESCRIPTION
{}
It needs no display.
\fB\-\-help\fR describes the program or a command, and \fB\-\-version\fR prints the version.
.SH COMMANDS
)",
               program_version, escaped(program.get_description()));
    print_commands(program);
    fmt::print(".SH STEPS\n{}\n", escaped(step_syntax));
    print_steps();
    fmt::print("{}", closing_sections);
}

}  // namespace
}  // namespace scatterscope::cli

int main() try { scatterscope::cli::print_page(); } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
