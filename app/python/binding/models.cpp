// Training models, and applying them to files and arrays.

#include <nanobind/stl/variant.h>

#include "app/python/binding/binding.h"
#include "engine/models/painting.h"
#include "engine/models/prediction.h"
#include "engine/models/training.h"

namespace scatterscope::python {
namespace {

Tensor images_of(const InputArray& array, const InputOptions& options) {
    Tensor images = tensor_of(array).converted(options.dtype);
    if (!options.mask.empty()) {
        set_missing(images, read_mask({}, images.shape(), options), NAN);
    }
    return images;
}

/// With the files that were skipped, and notes for the user.
nb::tuple train_model(const FeatureRequest& wanted, Index folds, const std::filesystem::path& predictions,
                      bool anomalies, const std::filesystem::path& strokes, Index patch) {
    Trained trained;
    interruptibly([&](const std::atomic<bool>* stop) {
        trained = train(wanted, {{folds, false, predictions}, anomalies, strokes, patch}, {stop, {}});
    });
    return nb::make_tuple(std::move(trained.model), decoded(trained.trial.report.skipped),
                          decoded(trained.trial.report.notes));
}

/// `numbers` has each pixel's class from 1, or 0.
Model train_on_array(const FeatureRequest& wanted, const InputArray& image, const nb::bytes& numbers,
                     const Texts& classes, Index patch) {
    const Tensor values = images_of(image, wanted.options);
    const Strokes strokes{classes, {numbers.c_str(), numbers.c_str() + numbers.size()}};
    Model model;
    interruptibly([&](const std::atomic<bool>* stop) {
        model = Canvas(wanted, patch, values, 0, {stop, {}}).model(strokes, {stop, {}});
    });
    return model;
}

/// A model with the reading options of one call, and where it runs.
class PythonPredictor {
public:
    PythonPredictor(Model model, const Reading& reading, const std::string& backend, int device, int threads,
                    Index stride)
        : model_(std::move(model)),
          predictor_{model_, {.backend = backend, .threads = threads, .device = device}, stride} {
        for (const auto& [key, text] : reading) {
            model_.set_reading(key, text);
        }
    }

    using Inputs = std::variant<InputArray, std::vector<std::filesystem::path>>;

    /// The rows' names, their answers, what is unlike the training, the files skipped, and notes for the
    /// user.
    [[nodiscard]] nb::tuple predict(const Inputs& inputs) const {
        const std::optional<Image> images = array_in(inputs);
        Predictions found;
        interruptibly([&](const std::atomic<bool>* stop) {
            found = images ? predictor_.predict(*images, {stop, {}})
                           : predictor_.predict(std::get<1>(inputs), {stop, {}});
        });
        Tensor answers({std::ssize(found.rows), model_.answer_size()});
        Texts names;
        Texts unlike;
        for (const Predictions::Row& row : found.rows) {
            std::ranges::copy(row.answer, &answers.values<float>()[names.size() * row.answer.size()]);
            names.push_back(row.name);
            unlike.insert(unlike.end(), row.unlike.empty() ? 0 : 1, row.unlike);
        }
        return nb::make_tuple(decoded(names), array_of(std::move(answers)), decoded(unlike),
                              decoded(found.report.skipped), decoded(found.report.notes));
    }

    /// In float32, with notes for the user.
    [[nodiscard]] nb::tuple map(const Inputs& inputs) const {
        std::optional<Image> images = array_in(inputs);
        Texts notes;
        Tensor pixels;
        interruptibly([&](const std::atomic<bool>* stop) {
            if (!images) {
                images = predictor_.read(std::get<1>(inputs).at(0));
            }
            const std::vector<PlaceMap> pages = predictor_.map(*images, notes, {stop, {}});
            pixels = Tensor(map_shape(pages));
            for (Index row = 0; row < pixels.plane_count() * pixels.rows(); ++row) {
                pages[row / pixels.rows()].fill_row(
                    row % pixels.rows(),
                    pixels.values<float>().subspan(row * pixels.columns(), pixels.columns()));
            }
        });
        return nb::make_tuple(array_of(std::move(pixels)), decoded(notes));
    }

private:
    [[nodiscard]] std::optional<Image> array_in(const Inputs& inputs) const {
        const auto* const array = std::get_if<InputArray>(&inputs);
        if (array == nullptr) {
            return std::nullopt;
        }
        return Image{.values = images_of(*array, model_.reading), .storage = ""};
    }

    Model model_;
    Predictor predictor_;
};

}  // namespace

void bind_models(nb::module_& module) {
    nb::class_<Model>(module, "Model")
        .def_static("read", &Model::read)
        .def_static("parse",
                    [](const std::string& text) { return Model::from(Json::parse(text, nullptr, false)); })
        .def("text", [](const Model& model) { return json_text(model.describe()); })
        .def("write", [](const Model& model, const std::filesystem::path& file) { model.write(file, {}); })
        .def("classes", [](const Model& model) { return decoded(model.classes); })
        .def("sample_rate", [](const Model& model) { return model.reading.sample_rate; })
        .def("voxel_size", [](const Model& model) { return model.reading.voxel_size; })
        .def("steps", [](const Model& model) { return step_texts(model.steps); })
        .def("score", [](const Model& model) { return json_text(model.score); });
    nb::class_<PythonPredictor>(module, "Predictor")
        .def(nb::init<Model, const Reading&, const std::string&, int, int, Index>())
        .def("predict", &PythonPredictor::predict)
        .def("map", &PythonPredictor::map);
    module.def("train", train_model);
    module.def("train_on_array", train_on_array);
    module.attr("most_painted_classes") = Strokes::most_classes;
}

}  // namespace scatterscope::python
