#include <fmt/format.h>

#include "app/cli/commands.h"
#include "app/cli/program.h"
#include "engine/baselines/baselines.h"
#include "engine/core/text.h"

namespace scatterscope::cli {
namespace {

constexpr int failed = 1;
constexpr int refused = 2;

int run_program(int argc, char** argv) {
    CLI::App program;
    Arguments arguments;
    declare_program(program, arguments);
    // The shells' scripts ask this. It is no part of the public interface.
    if (argc > 1 && std::string_view(argv[1]) == "__complete") {
        std::ranges::for_each(completions(program, {argv + 2, argv + argc}), say);
        return 0;
    }
    try {
        program.parse(argc, argv);
    } catch (const CLI::Success& request) {
        return program.exit(request);
    } catch (const CLI::ParseError& error) {
        throw Refusal(fmt::format("{}; see --help", error.what()));
    }
    if (program.get_subcommands().empty()) {
        throw Refusal(
            fmt::format("a command is needed: {}; see --help", list_alternatives(command_names(program))));
    }
    return 0;
}

}  // namespace
}  // namespace scatterscope::cli

int main(int argc, char** argv) {
    using namespace scatterscope;
    shorten_openmp_spinning();
    try {
        return cli::run_program(argc, argv);
    } catch (const Refusal& refusal) {
        cli::say_error(refusal.what());
        return cli::refused;
    } catch (const Cancelled&) {
        cli::say_error("interrupted; nothing was written");
    } catch (const std::bad_alloc&) {
        cli::say_error(out_of_memory);
    } catch (const std::exception& error) {
        cli::say_error(error.what());
    }
    return cli::failed;
}
