#include "engine/models/training.h"

#include "engine/core/text.h"
#include "engine/models/painting.h"

namespace scatterscope {
namespace {

/// Before it has learnt anything from them.
Model model_of_rows(const FeatureSource& source, const DataSet& data) {
    Model model = Model::blank(source.wanted);
    model.shape = data.description.shape;
    model.size = source.surveyed.usual ? source.surveyed.size : PatchSize{1, 1};
    model.storage = {data.description.storage.begin(), data.description.storage.end()};
    model.pixels = {std::ranges::min(data.description.pixels), std::ranges::max(data.description.pixels)};
    return model;
}

/// Adds some patches of each page of a file. Their features are what `data` is for; it has no classes.
void add_patches(const Image& image, PatchMaker& maker, Index most, DataSet& data, const Job& job) {
    const Index pages = image.values.shape()[0];
    for (Index page = 0; page < pages; ++page) {
        maker.cut(image.values, page, job, most);
        maker.for_each_place(
            job.part(page, page + 1, pages), [&](Index /*place*/, std::span<const double> features) {
                if (std::ranges::all_of(
                        features, [](double value) { return std::isfinite(static_cast<float>(value)); })) {
                    data.values.insert(data.values.end(), features.begin(), features.end());
                    data.label_of.push_back(0);
                }
            });
    }
}

Trained train_on_good_images(const FeatureRequest& wanted, Index side, const Job& job) {
    constexpr Index enough_patches = 20'000;
    constexpr Index fewest_patches = 20;
    FeatureRequest whole = wanted;
    whole.reduction = Reduction::Mean;  // Patches have one size, whatever the images have.
    const FeatureSource source(whole, job);
    const std::string example =
        source.surveyed.usual ? source.surveyed.usual->file : source.listing.images.front();
    Model model = model_of_patches(
        wanted, read_image(source.listing.folder / example, wanted.options).values.shape()[1], side,
        anomaly_scales);
    const Index pages = std::max<Index>(source.surveyed.least_rows, 1);
    const Index each = std::max<Index>(enough_patches / pages, 4);
    require_memory(
        4 * sizeof(float) * static_cast<double>(pages * each) * static_cast<double>(model.columns()),
        wanted.request.memory_limit, "these patches", "take fewer images or features");
    PatchMaker maker(model, wanted.request);
    DataSet data;
    data.description.shape = model.shape;
    TableDescription table =
        for_each_image(source, job.part(0, 0.9), [&](const Image& image, const Job& part) {
            add_patches(image, maker, each, data, part);
            model.storage.insert(image.storage);
        });
    if (data.rows() < fewest_patches) {
        throw Refusal(fmt::format("the images give {}, and {} are needed; add images, or lower J or {}",
                                  counted(data.rows(), "patch"), fewest_patches, wording.option("patch")));
    }
    // A map's smoothing lowers its peaks, which is most of the margin that a good image needs.
    constexpr double margin = 1.1;
    const Halves halves = unbroken_halves(data.rows());
    if (std::ranges::max(
            model.detectors.emplace_back(data, halves, margin, wanted.request.threads, job.quiet())
                .scaling.gains) == 0) {
        throw Refusal("all the patches are the same, so they do not show how good ones vary");
    }
    model.detectors.push_back(
        AnomalyDetector::of_logarithms(std::move(data), halves, margin, wanted.request.threads, job.quiet()));
    std::ranges::fill(table.labels, "");
    return {model,
            {.images = std::ssize(table.files), .features = model.columns(), .report = table.report()}};
}

/// Each recording or volume is one example.
Trained train_on_whole_examples(const FeatureRequest& wanted, const Job& job) {
    constexpr Index fewest = 20;
    const FeatureSource source(wanted, job);
    DataSet data = DataSet::compute(source, job.part(0, 0.9));
    if (data.rows() < fewest) {
        throw Refusal(fmt::format("{} are too few to show how good ones vary; give {} or more",
                                  counted(data.rows(), input_noun(wanted.request.steps)), fewest));
    }
    Model model = model_of_rows(source, data);
    model.learn_what_is_usual(data, unbroken_halves(data.rows()), wanted.request.threads, job.part(0.9, 1));
    std::ranges::fill(data.description.labels, "");
    return {model, {.images = data.rows(), .features = model.columns(), .report = data.description.report()}};
}

Trained train_on_strokes(const FeatureRequest& wanted, const Training& training, const Job& job) {
    if (std::error_code ignored; wanted.inputs.size() != 1 || is_directory(wanted.inputs.front(), ignored)) {
        throw Refusal(fmt::format("{} is of one image, so name just that one", wording.option("strokes")));
    }
    const Image image = read_image(wanted.inputs.front(), wanted.options);
    if (image.values.shape()[0] > 1) {
        throw about_file(image.file, Refusal("it is a stack, and strokes are of one image"));
    }
    const Strokes strokes = Strokes::read(training.strokes, {image.values.rows(), image.values.columns()},
                                          wanted.request.memory_limit);
    const Canvas canvas(wanted, training.patch, image.values, 0, job.part(0, 0.9));
    Trained trained{canvas.model(strokes, job.part(0.9, 1)), {.images = 1}};
    trained.model.storage = {image.storage};
    trained.trial.features = trained.model.columns();
    trained.trial.report.notes = image.signature().warnings;
    return trained;
}

}  // namespace

Model train_classifier(const FeatureSource& source, const DataSet& data, const Score& score, const Job& job) {
    const int threads = source.wanted.request.threads;
    Model model = model_of_rows(source, data);
    model.classes = data.classes;
    model.classifier = fit_classifier(data, score.penalty, threads, job.part(0, 0.8));
    model.classifier.sharpness = score.sharpness;
    Halves halves;
    for (Index row = 0; row < data.rows(); ++row) {
        halves[score.fold_of[row] % 2].push_back(row);
    }
    model.learn_what_is_usual(data, halves, threads, job.part(0.8, 1));
    Trial trial;
    trial.record(data, score);
    model.score = trial.describe();
    // A model is handed on, and must not give away the names of the files that it learnt from.
    for (const char* key :
         {"steps", "classes", "mistakes", "ms_per_image", "best_trade_off", "skipped_files"}) {
        model.score.erase(key);
    }
    model.score["notes"] = score.notes;
    return model;
}

Trained train(const FeatureRequest& wanted, const Training& training, const Job& job) {
    const bool painted = !training.strokes.empty();
    const bool of_patches = training.anomalies || painted;
    const auto option = wording.option;
    if (training.anomalies && painted) {
        throw Refusal(
            fmt::format("a model learns from {} or from {}, not both", option("anomaly"), option("strokes")));
    }
    if (of_patches && (!wanted.labels.table.empty() || !training.scoring.predictions.empty())) {
        throw Refusal(fmt::format("{} and {} are for images that have labels, and not for {}",
                                  option("labels"), option("predictions"),
                                  option(painted ? "strokes" : "anomaly")));
    }
    if (!of_patches && training.patch > 0) {
        throw Refusal(
            fmt::format("{} needs {} or {}", option("patch"), option("anomaly"), option("strokes")));
    }
    if (training.anomalies && training.patch == 0 && transformed_axes(wanted.request.steps) != 2) {
        return train_on_whole_examples(wanted, job);
    }
    if (of_patches) {
        return painted ? train_on_strokes(wanted, training, job)
                       : train_on_good_images(wanted, training.patch, job);
    }
    const std::filesystem::path& predictions = training.scoring.predictions;
    if (!predictions.empty()) {
        require_csv_target(predictions, wanted.sources());
    }
    const FeatureSource source(wanted, job);
    const auto kept_bytes = [&](double classes) {
        const RowShape shape = source.surveyed.usual.value_or(UsualRow()).shape;
        constexpr double bytes_in_json = 64;
        return bytes_in_json * classes * (classes + static_cast<double>(row_length(shape)));
    };
    const DataSet data = data_set_to_score(source, job.part(0, 0.5), kept_bytes);
    const Score score(data, training.scoring.folds, wanted.request, job.part(0.5, 0.9),
                      kept_bytes(static_cast<double>(data.classes.size())));
    Trained trained{train_classifier(source, data, score, job.part(0.9, 1))};
    trained.trial.record(data, score);
    if (!predictions.empty()) {
        write_csv(score.predictions(data), predictions, job);
    }
    return trained;
}

}  // namespace scatterscope
