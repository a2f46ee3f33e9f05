// The declaration of every command and option.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/cli/program.h"
#include "engine/core/installation.h"
#include "engine/core/text.h"
#include "engine/profile/benchmark.h"

namespace scatterscope::cli {
namespace {

constexpr int most_devices = 1024;
constexpr Index most_count = 10'000'000;

/// From version 2.5, CLI11 fills a footer as a paragraph, which would ruin the table of steps.
class VerbatimFooter : public CLI::Formatter {
public:
    std::string make_footer(const CLI::App* /*command*/) const override { return {}; }

    std::string make_help(const CLI::App* command, std::string name, CLI::AppFormatMode mode) const override {
        const std::string footer = command->get_footer();
        return Formatter::make_help(command, std::move(name), mode) + (footer.empty() ? "" : footer + "\n");
    }
};

CLI::Validator whole_within(Index least, Index most = most_count) {
    return CLI::Range(least, most).description("");
}

void add_words(CLI::App& command, const std::string& name, const std::vector<std::string>& choices,
               const std::function<void(const std::string&)>& store, const std::string& help) {
    command.add_option_function<std::string>(name, store, help)
        ->check(CLI::IsMember(choices).description(""))
        ->type_name(fmt::to_string(fmt::join(choices, "|")))
        ->default_str(choices.front());
}

/// An option whose words stand for an enumeration's values, in order.
template <class Enum, std::size_t Count>
void add_choice(CLI::App& command, const std::string& name, Enum& target,
                const std::array<const char*, Count>& words, const std::string& help) {
    const auto store = [&target, words](const std::string& word) {
        target = value_named<Enum>(word, words).value_or(Enum{});
    };
    add_words(command, name, {words.begin(), words.end()}, store, help);
}

/// CLI11's own range lets NaN through.
std::function<std::string(const std::string&)> number_within(double least, double most) {
    return [=](const std::string& text) {
        const double number = parse_number<double>(text).value_or(NAN);
        return number >= least && number <= most
                   ? ""
                   : fmt::format("must be a number from {:g} to {:g}", least, most);
    };
}

void add_backend_options(CLI::App& command, Arguments& arguments) {
    command.add_option("--backend", arguments.backends, "The back end; see the devices command")
        ->expected(1)
        ->allow_extra_args(false)
        ->type_name("NAME")
        ->default_str("cpu");
    command.add_option("--device", arguments.device, "Which GPU; see the devices command")
        ->check(whole_within(0, most_devices - 1))
        ->capture_default_str();
    command.add_option("--threads", arguments.threads, "By default, every core that the process may use")
        ->expected(1)
        ->allow_extra_args(false)
        ->check(whole_within(1, most_threads));
}

CLI::App& add_pipeline_options(CLI::App& command, Arguments& arguments) {
    InputOptions& input = arguments.input_options;
    command
        .add_option("INPUT", arguments.inputs,
                    "Images, volumes, DICOM series, recordings, CSV signals or .npy arrays; a.fits[2] or "
                    "a.fits[SCI] is one image of a FITS file")
        ->required();
    command.add_option("-s,--step", arguments.steps, "A step; repeat it for a pipeline")
        ->type_name("STEP")
        ->allow_extra_args(false);
    add_backend_options(command, arguments);
    command
        .add_option("--layout", arguments.layouts, "The layout in memory while computing; files are the same")
        ->expected(1)
        ->allow_extra_args(false)
        ->check(
            CLI::IsMember(std::vector<std::string>(layout_names.begin(), layout_names.end())).description(""))
        ->type_name("nchw|nhwc")
        ->default_str("nchw");
    add_choice(command, "--dtype", input.dtype, std::array{"float32", "float64"},
               "The type to compute in; the cuda back end has only float32");
    for (const Parameter& parameter : reading_parameters()) {
        const std::string names = option_name(parameter.key) + (parameter.key == "colour" ? ",--color" : "");
        const auto store = [&arguments, &parameter](const std::string& text) {
            arguments.input_options.set(parameter.key, text);
            arguments.reading_keys.push_back(parameter.key);
        };
        if (parameter.kind == Parameter::Kind::Switch) {
            command.add_flag_callback(names, [store] { store("true"); }, parameter.help);
        } else if (parameter.kind == Parameter::Kind::Choice) {
            std::vector<std::string> choices = parameter.choices;
            std::erase(choices, "auto");  // That is to leave the option out.
            add_words(command, names, choices, store, parameter.help);
        } else {
            command.add_option_function<std::string>(names, store, parameter.help);
        }
    }
    command.get_option("--sample-rate")->type_name("HZ");
    command.get_option("--voxel-size")->type_name("SIZE");
    command.get_option("--stored-voxels")->type_name("SIZE");
    command.get_option("--invert-mask")->needs(command.get_option("--mask")->type_name("FILE"));
    const std::map<std::string, double> units{
        {"b", 1},        {"kb", 1e3},     {"mb", 1e6},    {"gb", 1e9}, {"tb", 1e12},
        {"k", 1e3},      {"m", 1e6},      {"g", 1e9},     {"t", 1e12}, {"kib", 0x1p10},
        {"mib", 0x1p20}, {"gib", 0x1p30}, {"tib", 0x1p40}};
    command
        .add_option("--memory-limit", input.memory_limit,
                    "Such as 2.5GB; by default, most of what is allowed")
        ->transform(CLI::AsNumberWithUnit(units).description(""))
        ->check([](const std::string& bytes) {
            return std::stod(bytes) >= 1 ? "" : "it must be at least a byte";
        })
        ->type_name("SIZE");
    command.footer(step_help());
    return command;
}

CLI::App& add_pipeline_command(CLI::App& program, const std::string& name, const std::string& help,
                               Arguments& arguments) {
    return add_pipeline_options(*program.add_subcommand(name, help), arguments);
}

CLI::App& add_data_set_command(CLI::App& program, const std::string& name, const std::string& help,
                               Arguments& arguments) {
    CLI::App& command = add_pipeline_command(program, name, help, arguments);
    command.get_option("INPUT")->description(
        "Folders, images, stacks, recordings or volumes. An input's label is the name of its subfolder or of "
        "its "
        "stack");
    command
        .add_option("--labels", arguments.labels.table,
                    "A CSV file with a column of file names and one of labels, in place of subfolders")
        ->type_name("FILE");
    command
        .add_option("--label-column", arguments.labels.label_column,
                    "Its heading or its number, if the table has several")
        ->type_name("NAME");
    command
        .add_option("--group-column", arguments.labels.group_column,
                    "A column such as the patient, whose images are then held out together")
        ->type_name("NAME");
    add_choice(command, "--reduce", arguments.reduction, reduction_names,
               "Each map's spatial mean, its logarithm, the isotropic summaries, or whole maps");
    command
        .add_option(
            "--log-floor", arguments.log_floor,
            "With --reduce log, smaller means are raised to this; the default drops for a faint image")
        ->capture_default_str();
    return command;
}

void add_scoring_options(CLI::App& command, Arguments& arguments) {
    command
        .add_option("--folds", arguments.folds,
                    "Of the cross-validation; fewer if a class has fewer stacks or groups")
        ->check(whole_within(2))
        ->capture_default_str();
    command
        .add_option("--predictions", arguments.predictions,
                    "A CSV file for what each image was taken for while it was held out")
        ->type_name("FILE");
}

void add_training_options(CLI::App& command, Arguments& arguments) {
    add_scoring_options(command, arguments);
    command.add_option("-o,--output", arguments.output, "The .json model to write")->required();
    command.add_flag("--anomaly", arguments.anomaly,
                     "Take all the images as good examples, to find what is unlike them");
    command
        .add_option("--strokes", arguments.strokes,
                    "Learn the classes that this picture paints on the one input; 0 is unpainted")
        ->type_name("FILE");
    command
        .add_option("--patch", arguments.patch, "For those two, the side of a patch; by default it follows J")
        ->check(whole_within(2));
}

void add_prediction_options(CLI::App& command, Arguments& arguments) {
    command.add_option("MODEL", arguments.model, "A model that train wrote")->required();
    add_pipeline_options(command, arguments)
        .footer("Images are read as the model's were, except for the options that you give.");
    for (const char* const name : {"--step", "--layout", "--dtype"}) {
        command.remove_option(command.get_option(name));
    }
    for (const Parameter& parameter : reading_parameters()) {
        command.get_option(option_name(parameter.key))->default_str("");
    }
    command.get_option("INPUT")->description("Folders, images, stacks, recordings or volumes");
    command
        .add_option("-o,--output", arguments.output, "The .csv table to write, or with --map the .npy array")
        ->required();
    command.add_flag("--map", arguments.map,
                     "Give each pixel of one image the index of its class, or its anomaly score");
    command
        .add_option("--stride", arguments.stride,
                    "The pixels from one patch to the next; by default, a quarter of a patch")
        ->check(whole_within(1));
}

void add_descent_options(CLI::App& command, Arguments& arguments, Index iterations) {
    command.remove_option(command.get_option("--layout"));
    command.add_option("-o,--output", arguments.output, "The .npy, .png, .tif or .fits file to write")
        ->required();
    command.add_option("--iterations", arguments.iterations, "Of L-BFGS, for each image")
        ->check(whole_within(0, most_iterations))
        ->default_str(std::to_string(iterations));
    command.add_option("--seed", arguments.seed, "Of the noise that is drawn")->capture_default_str();
}

void add_synthesis_options(CLI::App& command, Arguments& arguments) {
    add_descent_options(command, arguments, default_iterations);
    command.get_option("INPUT")->description(
        "Images, recordings or arrays. The target is the mean of their outputs");
    command.get_option("--output")->description("The .npy, .png, .tif, .fits or .wav file to write");
    command.get_option("--seed")->description(
        "Of the first image's noise; each further image takes the next");
    command.add_option("--size", arguments.size, "Of a texture; by default, the input's")->type_name("HxW");
    command.add_option("--count", arguments.count, "How many images to make")
        ->check(whole_within(1, most_iterations))
        ->capture_default_str();
    command.add_flag(
        "--fill-gaps", arguments.fill_gaps,
        "Fill the holes of one input with texture that matches the rest, and change no other pixel");
}

void add_denoising_options(CLI::App& command, Arguments& arguments) {
    add_descent_options(command, arguments, default_denoising_iterations);
    command.get_option("INPUT")->expected(1)->description(
        "An image or an array. Each page is taken by itself");
    CLI::Option* const samples =
        command
            .add_option("--noise", arguments.noise,
                        "Samples of the noise alone, of the input's size, one a page")
            ->allow_extra_args(false)
            ->type_name("FILE");
    command
        .add_option("--noise-sigma", arguments.noise_sigma,
                    "The standard deviation of white Gaussian noise, or one for each channel between commas")
        ->type_name("S")
        ->excludes(samples);
}

void add_bench_options(CLI::App& command, Arguments& arguments) {
    CLI::Option* const inputs = command.get_option("INPUT")->required(false);
    for (const char* const name : {"--backend", "--threads", "--layout"}) {
        CLI::Option* const option = command.get_option(name)->take_all()->delimiter(',');
        option->description(option->get_description() + "; a list with commas times each");
    }
    CLI::Option* const shape =
        command.add_option("--shape", arguments.shape, "Time seeded random data, such as 128x3x32x32")
            ->excludes(inputs);
    std::string presets = "A classic workload:";
    for (const BenchmarkPreset& preset : benchmark_presets()) {
        presets += fmt::format("\n  {:<12} {}", preset.name, preset.title);
    }
    command.add_option("--preset", arguments.preset, presets)
        ->excludes(inputs, shape, command.get_option("-s"));
    command
        .add_option("--sweep", arguments.sweeps,
                    "batch, size or a step's key, as in scatter.J=2,3,4; repeat it for a grid")
        ->type_name("KEY=V1,V2,...")
        ->allow_extra_args(false);
    command
        .add_option("--warmup", arguments.sampling.warmup,
                    "Untimed executions after the first; by default 1, unless that was slow")
        ->check(whole_within(0));
    CLI::Option* const rounds = command
                                    .add_option("--rounds", arguments.sampling.rounds,
                                                "Samples of each run; by default, until time is up")
                                    ->check(whole_within(1));
    command.add_option("--seconds", arguments.sampling.seconds, "How long to sample each run")
        ->check(number_within(Sampling::fewest_seconds, Sampling::most_seconds))
        ->capture_default_str()
        ->excludes(rounds);
    command
        .add_option("--beside", arguments.rivals,
                    "Also time this step on the same image, as in net:model=resnet18,stride=8")
        ->type_name("STEP")
        ->allow_extra_args(false);
    command.add_option("--name", arguments.names, "The first run's name; repeat it for the next")
        ->allow_extra_args(false);
    command
        .add_option("--baseline", arguments.baseline,
                    "The number of the run that ratios refer to; by default, the first that was timed")
        ->check(whole_within(1));
    command.add_option("--budget", arguments.budget_ms, "Say which runs fit a call into this time")
        ->check(number_within(1e-6, 1e9))
        ->type_name("MS");
    command.add_flag("--stages", arguments.stages,
                     "Divide each run by step, order, scale and stage, and set it beside the baseline");
    command.add_flag("--try-advice", arguments.try_advice, "Also time the settings that the advice suggests");
    command.add_flag("--backward", arguments.backward, "Time the backward pass too");
    command.add_flag("--with-indices", arguments.with_indices, "Have the last max pool compute its indices");
    command.add_option("-o,--output", arguments.output, "A JSON profile to write");
    command.add_option("--trace", arguments.trace,
                       "A Chrome trace of each run's timeline, which Perfetto opens");
}

}  // namespace

std::string option_name(const std::string& key) {
    std::string name = "--" + key;
    std::ranges::replace(name, '_', '-');
    return name;
}

void declare_program(CLI::App& program, Arguments& arguments) {
    program.allow_windows_style_options(false);  // Or a path that starts with "/" would be an option there.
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

}  // namespace scatterscope::cli
