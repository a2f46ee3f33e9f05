#include "app/cli/program.h"

#include <fmt/format.h>

#include "engine/core/text.h"
#include "engine/io/long_signals.h"
#include "engine/pipeline/catalogue.h"
#include "engine/profile/benchmark.h"

namespace scatterscope::cli {
namespace {

std::string option_advice(const std::string& key, const std::vector<std::string>& values) {
    if (values.front() == "true" || values.front() == "false") {
        return (values.front() == "true" ? "add " : "leave out ") + option_name(key);
    }
    return fmt::format("choose {} {}", option_name(key), list_alternatives(values));
}

}  // namespace

Request Arguments::request() const {
    return {.steps = parse_steps(steps),
            .backend = find_backend(backends.front()).name,
            .threads = threads.front(),
            .dtype = input_options.dtype,
            .memory_limit = input_options.memory_limit,
            .layout = parse_layout(layouts.front()),
            .indices = with_indices || !indices.empty(),
            .backward = backward || !output_gradient.empty(),
            .device = device,
            .masked = input_options.masks()};
}

Provenance Arguments::provenance() const {
    return {{inputs.begin(), inputs.end()}, reading_for(parse_steps(steps), input_options), output_gradient};
}

FeatureRequest Arguments::feature_request() const {
    FeatureRequest wanted{.table = output,
                          .options = input_options,
                          .reduction = reduction,
                          .log_floor = log_floor,
                          .labels = labels};
    wanted.inputs = provenance().inputs;
    wanted.request = request();
    wanted.shard = Shard::parse(shard);
    return wanted;
}

int run_program(int argc, char** argv) {
    wording = {option_name, option_advice};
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

std::vector<const CLI::App*> commands_of(const CLI::App& program) {
    return program.get_subcommands({});
}

std::vector<std::string> command_names(const CLI::App& program) {
    std::vector<std::string> names;
    std::ranges::transform(commands_of(program), std::back_inserter(names), &CLI::App::get_name);
    return names;
}

std::vector<std::string> names_of(const CLI::Option& option) {
    std::vector<std::string> names;
    for (const std::string& name : option.get_snames()) {
        names.push_back("-" + name);
    }
    for (const std::string& name : option.get_lnames()) {
        names.push_back("--" + name);
    }
    return names;
}

std::vector<std::string> choices_of(const CLI::Option& option) {
    std::vector<std::string> choices;
    if (option.check_lname("backend")) {
        std::ranges::transform(backends(), std::back_inserter(choices), &Backend::name);
    } else if (option.check_lname("preset")) {
        std::ranges::transform(benchmark_presets(), std::back_inserter(choices), &BenchmarkPreset::name);
    } else if (const std::string type = option.get_type_name(); type.find('|') != std::string::npos) {
        const std::vector<std::string_view> words = split(type, '|');
        choices.assign(words.begin(), words.end());
    }
    return choices;
}

}  // namespace scatterscope::cli
