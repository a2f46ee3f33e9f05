#include "app/cli/commands.h"
#include "engine/core/text.h"
#include "engine/models/prediction.h"
#include "engine/models/training.h"

namespace scatterscope::cli {
namespace {

void predict_map(const Predictor& predictor, const Provenance& provenance, const std::string& output,
                 const Job& job) {
    const std::filesystem::path& input = provenance.inputs.front();
    require_array_target(output, provenance);
    std::vector<std::string> notes;
    const std::vector<PlaceMap> pages = predictor.map(predictor.read(input), notes, job);
    write_map(pages, predictor.model, provenance, output, job);
    std::ranges::for_each(notes, say_error);
    say(fmt::format("wrote {} ({}) and {}", output, format_shape(map_shape(pages)),
                    description_path(output).string()));
}

}  // namespace

void train(const Arguments& arguments, const Job& job) {
    FeatureRequest wanted = arguments.feature_request();
    wanted.table.clear();
    std::vector<std::filesystem::path> others = wanted.sources();
    others.insert(others.end(), {arguments.strokes, arguments.predictions});
    require_json_target(arguments.output, others);
    const auto [model, trial] = scatterscope::train(wanted,
                                                    {{arguments.folds, false, arguments.predictions},
                                                     arguments.anomaly,
                                                     arguments.strokes,
                                                     arguments.patch},
                                                    job);
    model.write(arguments.output, job);
    if (trial.score) {
        say_trial(trial, true);
    }
    say_doubts(trial.report);
    const double rate = model.reading.sample_rate;
    const std::string at_rate = rate > 0 ? fmt::format(" at {:g} Hz", rate) : "";
    const char* const kind = model.of_patches ? "patches of" : "images of about";
    std::string inputs = fmt::format("{} {}", kind, format_shape({model.size.begin(), model.size.end()}));
    if (model.is_for_signals()) {
        inputs = fmt::format("recordings of about {}{}", counted(model.size[1], "sample"), at_rate);
    } else if (transformed_axes(model.steps) == 3) {
        inputs = "volumes";
    }
    say(fmt::format(
        "wrote {}, which {} by {} of {}{}", arguments.output,
        model.classes.empty()
            ? "finds anomalies"
            : fmt::format("tells {} apart{}", counted(std::ssize(model.classes), "class"),
                          model.of_patches ? fmt::format(" ({})", fmt::join(model.classes, ", ")) : ""),
        counted(trial.features, "feature"), inputs, from_voxels(model.reading.voxel_size)));
    if (!trial.report.skipped.empty()) {
        throw std::runtime_error("files were skipped, so the model is of the rest");
    }
}

void predict(const Arguments& arguments, const Job& job) {
    Model model = Model::read(arguments.model);
    const double trained_rate = model.reading.sample_rate;
    for (const std::string& key : arguments.reading_keys) {
        if (key == "mask") {
            model.reading.invert_mask = arguments.input_options.invert_mask;
        }
        model.set_reading(key, format_value(arguments.input_options.settings().value(key)));
    }
    if (trained_rate > 0 && model.reading.sample_rate != trained_rate) {
        throw Refusal(
            fmt::format("the model takes signals at {:g} Hz, and resamples files to that by itself; leave "
                        "out --sample-rate",
                        trained_rate));
    }
    const Predictor predictor{model, arguments.request(), arguments.stride};
    Provenance provenance{arguments.provenance().inputs, model.reading};
    const std::vector<std::filesystem::path> inputs = provenance.inputs;
    provenance.inputs.emplace_back(arguments.model);  // So that it is not written over.
    if (arguments.map) {
        if (std::error_code ignored; inputs.size() > 1 || is_directory(inputs.front(), ignored)) {
            throw Refusal("--map is of one image, so name just that one");
        }
        predict_map(predictor, provenance, arguments.output, job);
        return;
    }
    require_csv_target(arguments.output, provenance.sources());
    const Predictions found = predictor.predict(inputs, job);
    write_csv(found.table(model), arguments.output, job);
    say_doubts(found.report);
    Index unusual = 0;
    for (const Predictions::Row& row : found.rows) {
        unusual += row.is_unusual() ? 1 : 0;
        if (!row.unlike.empty()) {
            say_error(row.unlike);
        }
    }
    say(fmt::format("wrote {} ({}{})", arguments.output,
                    counted(std::ssize(found.rows), input_noun(model.steps)),
                    unusual > 0 ? fmt::format(", {} of them unlike those of the training", unusual) : ""));
    if (!found.report.skipped.empty()) {
        throw std::runtime_error("files were skipped, so the table is of the rest");
    }
}

}  // namespace scatterscope::cli
