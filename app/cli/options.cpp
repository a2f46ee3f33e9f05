#include "app/cli/options.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/cli/program.h"
#include "engine/profile/benchmark.h"

namespace scatterscope::cli {
namespace {

constexpr int most_devices = 1024;
constexpr Index most_rounds = 10'000'000;

void add_descent_options(CLI::App& command, Arguments& arguments, Index iterations) {
    command.remove_option(command.get_option("--layout"));
    command.add_option("-o,--output", arguments.output, "The .npy, .png, .tif or .fits file to write")
        ->required();
    command.add_option("--iterations", arguments.iterations, "Of L-BFGS, for each image")
        ->check(CLI::Range(Index{0}, most_iterations).description(""))
        ->default_str(std::to_string(iterations));
    command.add_option("--seed", arguments.seed, "Of the noise that is drawn")->capture_default_str();
}

}  // namespace

std::string option_name(const std::string& key) {
    std::string name = "--" + key;
    std::ranges::replace(name, '_', '-');
    return name;
}

void add_words(CLI::App& command, const std::string& name, const std::vector<std::string>& choices,
               const std::function<void(const std::string&)>& store, const std::string& help) {
    command.add_option_function<std::string>(name, store, help)
        ->check(CLI::IsMember(choices).description(""))
        ->type_name(fmt::to_string(fmt::join(choices, "|")))
        ->default_str(choices.front());
}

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
        ->check(CLI::Range(0, most_devices - 1).description(""))
        ->capture_default_str();
    command.add_option("--threads", arguments.threads, "By default, every core that the process may use")
        ->expected(1)
        ->allow_extra_args(false)
        ->check(CLI::Range(1, most_threads).description(""));
}

CLI::App& add_pipeline_options(CLI::App& command, Arguments& arguments) {
    InputOptions& input = arguments.input_options;
    command
        .add_option("INPUT", arguments.inputs,
                    "Images, volumes, DICOM series, recordings, CSV signals or .npy arrays; a.fits[2] or "
                    "a.fits[SCI] is one image "
                    "of a FITS file")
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
        "Folders, images, stacks or recordings. An input's label is the name of its subfolder or of its "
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
        ->check(CLI::Range(Index{2}, most_rounds).description(""))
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
        ->check(CLI::Range(Index{2}, most_rounds).description(""));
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
    command.get_option("INPUT")->description("Folders, images, stacks or recordings");
    command
        .add_option("-o,--output", arguments.output, "The .csv table to write, or with --map the .npy array")
        ->required();
    command.add_flag("--map", arguments.map,
                     "Give each pixel of one image the index of its class, or its anomaly score");
    command
        .add_option("--stride", arguments.stride,
                    "The pixels from one patch to the next; by default, a quarter of a patch")
        ->check(CLI::Range(Index{1}, most_rounds).description(""));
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
        ->check(CLI::Range(Index{1}, most_iterations).description(""))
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
        ->check(CLI::Range(Index{0}, most_rounds).description(""));
    CLI::Option* const rounds = command
                                    .add_option("--rounds", arguments.sampling.rounds,
                                                "Samples of each run; by default, until time is up")
                                    ->check(CLI::Range(Index{1}, most_rounds).description(""));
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
        ->check(CLI::Range(Index{1}, most_rounds).description(""));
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

}  // namespace scatterscope::cli
