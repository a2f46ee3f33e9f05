#include "app/cli/program.h"

#include <fmt/format.h>

#include "app/cli/options.h"
#include "engine/core/installation.h"
#include "engine/core/text.h"
#include "engine/io/long_signals.h"
#include "engine/pipeline/catalogue.h"
#include "engine/profile/benchmark.h"

namespace scatterscope::cli {
namespace {

/// From version 2.5, CLI11 fills a footer as a paragraph, which would ruin the table of steps.
class VerbatimFooter : public CLI::Formatter {
public:
    std::string make_footer(const CLI::App* /*command*/) const override { return {}; }

    std::string make_help(const CLI::App* command, std::string name, CLI::AppFormatMode mode) const override {
        const std::string footer = command->get_footer();
        return Formatter::make_help(command, std::move(name), mode) + (footer.empty() ? "" : footer + "\n");
    }
};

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

void declare_program(CLI::App& program, Arguments& arguments) {
    program.formatter(std::make_shared<VerbatimFooter>());
    program.name("scatterscope-cli");
    program.description(
        "The wavelet scattering transform of images, signals and volumes, with resizing before it and "
        "pooling after it.");
    program.set_version_flag("--version", std::string(program_version));
    program.require_subcommand(0, 1);
    const auto on_choice = [&](CLI::App& command, void (*action)(const Arguments&, const Job&)) {
        command.callback([&arguments, action] { action(arguments, terminal_job()); });
    };

    CLI::App& run_command = add_pipeline_command(
        program, "run", "Write the result as an array, with a JSON description", arguments);
    run_command.add_option("-o,--output", arguments.output, "The .npy file to write")->required();
    run_command.add_option("--indices", arguments.indices,
                           "A .npy file for the last max pool's int64 indices");
    run_command.add_option("--grad", arguments.output_gradient,
                           "A .npy gradient, shaped as the output; the gradient of the input is written");
    on_choice(run_command, run);

    CLI::App& export_command = add_pipeline_command(
        program, "export", "Write each map as an image, with a labelled mosaic", arguments);
    export_command.get_option("INPUT")->expected(1)->description("An image file or a .npy array");
    export_command.add_option("-o,--output", arguments.output, "The folder to write in")->required();
    add_choice(export_command, "--format", arguments.format, map_format_names,
               "Colour-mapped, 16-bit grey, or the float values");
    on_choice(export_command, export_images);

    CLI::App& features_command = add_data_set_command(
        program, "features", "Write a row of features for each image, page or recording", arguments);
    features_command.add_option("-o,--output", arguments.output, "The .csv or .npy table to write")
        ->required();
    features_command.add_flag("--resume")
        ->description("Go on from where a stopped or killed run got to, as is done anyway");
    features_command
        .add_option("--shard", arguments.shard, "Do only part K of N, from 1; merge joins the parts")
        ->type_name("K/N");
    on_choice(features_command, features);

    CLI::App& score_command = add_data_set_command(
        program, "score", "Say how well a linear classifier tells the labels from the features", arguments);
    score_command
        .add_option("--sweep", arguments.sweeps,
                    "size or a step's key, as in scatter.J=2,3,4; repeat it for a grid")
        ->type_name("KEY=V1,V2,...")
        ->allow_extra_args(false);
    add_scoring_options(score_command, arguments);
    score_command.add_option("-o,--output", arguments.output, "A JSON file for the scores");
    on_choice(score_command, score);

    CLI::App& train_command = add_data_set_command(
        program, "train", "Save a model that labels new images, or finds anomalies in them", arguments);
    add_training_options(train_command, arguments);
    on_choice(train_command, train);

    CLI::App& predict_command =
        *program.add_subcommand("predict", "Label new images, or each place in one, with a model");
    add_prediction_options(predict_command, arguments);
    on_choice(predict_command, predict);

    CLI::App& synthesize_command = add_pipeline_command(
        program, "synthesize", "Rebuild an image from its maps, or make new textures from its statistics",
        arguments);
    add_synthesis_options(synthesize_command, arguments);
    on_choice(synthesize_command, synthesize);

    CLI::App& denoise_command = add_pipeline_command(
        program, "denoise", "Recover the statistics of a field from under its noise", arguments);
    add_denoising_options(denoise_command, arguments);
    on_choice(denoise_command, denoise);

    CLI::App& merge_command = *program.add_subcommand("merge", "Join the shards of a table of features");
    merge_command.add_option("PART", arguments.inputs, "Every shard's table, in any order")->required();
    merge_command.add_option("-o,--output", arguments.output, "The table to write")->required();
    on_choice(merge_command, merge);

    CLI::App& bench_command = add_pipeline_command(program, "bench", "Time a pipeline", arguments);
    add_bench_options(bench_command, arguments);
    on_choice(bench_command, bench);

    CLI::App& compare_command =
        *program.add_subcommand("compare", "Say whether each run of a profile got faster or slower");
    compare_command.add_option("PROFILES", arguments.inputs, "The old profile and the new one")
        ->expected(2)
        ->required();
    compare_command
        .add_option("--fail-above", arguments.fail_above,
                    "Exit with 1 if a run is clearly slower by more than this, or is no longer timed")
        ->type_name("PERCENT")
        ->check(number_within(0, 1e9));
    compare_command.add_flag("--stages", arguments.stages, "Compare each pair of runs stage by stage");
    on_choice(compare_command, compare);

    on_choice(*program.add_subcommand("devices", "List each back end, or why it is unavailable"), devices);
    CLI::App& selftest_command =
        *program.add_subcommand("selftest", "Check a back end against the reference");
    add_backend_options(selftest_command, arguments);
    selftest_command
        .add_option("--only", arguments.tested_steps,
                    "Only the cases whose last step starts so, such as pool; repeat it for more")
        ->type_name("TEXT")
        ->allow_extra_args(false);
    on_choice(selftest_command, selftest);
    program.footer(step_help());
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
