#include "engine/models/model.h"

#include <ranges>

#include "engine/core/text.h"

namespace scatterscope {
namespace {

constexpr int model_version = 1;

/// Of all that decides the answers. It is of the values and not of their spelling, so the file may be
/// formatted anew, and its classes renamed.
std::string checksum_of(const Model& model, const std::vector<std::string>& steps) {
    std::uint64_t sum = digest(
        fmt::format("{} {} {} {} {} {}", fmt::join(steps, " "), name_of(model.reduction, reduction_names),
                    name_of(model.reading.colour, colour_names), fmt::join(model.shape, " "),
                    fmt::join(model.size, " "), model.of_patches));
    if (model.reading.sample_rate > 0) {
        sum = digest(fmt::to_string(model.reading.sample_rate), sum);
    }
    if (!model.reading.voxel_size.empty()) {
        sum = digest(model.reading.voxel_size, sum);
    }
    const auto add = [&sum](std::initializer_list<std::span<const double>> lists) {
        for (const double number : lists | std::views::join) {
            // Adding 0 turns −0 into 0, as some formatters do.
            const auto bytes = std::bit_cast<std::array<char, 8>>(number + 0);
            sum = digest({bytes.data(), bytes.size()}, sum);
        }
    };
    add({std::array{model.log_floor, model.classifier.sharpness}, model.classifier.weights,
         model.classifier.intercepts});
    for (const auto& [floors, scaling, directions, variances, limit] : model.detectors) {
        add({floors, scaling.means, scaling.gains, directions, variances, std::array{limit}});
    }
    return fmt::format("{:016x}", sum);
}

void require_consistent(const Model& model) {
    const auto require = [](bool holds, const char* key) {
        if (!holds) {
            throw Refusal(fmt::format("it is damaged: '{}' does not fit the rest", key));
        }
    };
    require(std::ranges::min(model.shape) > 0, "row_shape");
    const Index columns = model.columns();
    const auto is_matrix = [&](const std::vector<double>& values, std::size_t rows) {
        return values.size() % columns == 0 && values.size() / columns == rows;
    };
    const std::vector<std::string>& classes = model.classes;
    require(std::ranges::min(model.size) > 0, "size");
    require(classes.size() != 1 && std::set(classes.begin(), classes.end()).size() == classes.size() &&
                model.classifier.intercepts.size() == classes.size(),
            "classes");
    require(is_matrix(model.classifier.weights, classes.size()), "weights");
    require(model.classifier.sharpness > 0, "sharpness");
    require(!model.detectors.empty(), "detectors");
    for (const auto& [floors, scaling, directions, variances, limit] : model.detectors) {
        require(floors.empty() || is_matrix(floors, 1), "floors");
        require(is_matrix(scaling.means, 1), "means");
        require(is_matrix(scaling.gains, 1), "gains");
        require(!variances.empty() && std::ranges::min(variances) > 0, "variances");
        require(is_matrix(directions, variances.size() - 1), "directions");
        require(limit > 0, "limit");
    }
    require_reducible(model.steps, model.reduction, model.log_floor);
}

}  // namespace

Model Model::blank(const FeatureRequest& wanted) {
    Model model{wanted.request.steps, wanted.reduction, wanted.log_floor, wanted.options};
    model.reading.dtype = wanted.request.dtype;
    // So that a recording at another rate is resampled to that of the training.
    if (const auto required = std::exchange(model.reading.required_rate, {})) {
        model.reading.sample_rate = required->first;
        model.reading.required_order.clear();
    }
    // Likewise a volume with other voxels.
    if (const auto required = std::exchange(model.reading.required_voxels, {});
        required && required->first.is_measured()) {
        model.reading.set("voxel_size", required->first.text());
    }
    model.reading.wants_volumes = false;  // The steps say so.
    model.reading.mask = wanted.options.mask.empty() ? "" : absolute(wanted.options.mask).lexically_normal();
    return model;
}

Model Model::read(const std::filesystem::path& file) {
    Model model;
    read_versioned_json(file, model_format, model_version, [&](const Json& json) { model = from(json); });
    return model;
}

Model Model::from(const Json& json) {
    using Texts = std::vector<std::string>;
    using Numbers = std::vector<double>;
    require_version(json, model_format, model_version);
    const auto steps = field<Texts>(json, "steps");
    const auto classifier = field<Json>(json, "classifier");
    const std::optional reduction =
        value_named<Reduction>(field<std::string>(json, "reduce"), reduction_names);
    if (!reduction) {
        throw Refusal("it is damaged: 'reduce' is not a known reduction");
    }
    Model model{parse_steps(whole_texts(steps)), *reduction, field<double>(json, "log_floor")};
    for (const auto& [key, text] : field<std::map<std::string, std::string>>(json, "reading")) {
        model.reading.set(key, path_from_text(text).string());
    }
    model.reading.dtype = field<std::string>(json, "dtype") == "float64" ? DType::Float64 : DType::Float32;
    model.shape = field<RowShape>(json, "row_shape");
    model.of_patches = field<bool>(json, "of_patches");
    model.size = field<PatchSize>(json, "size");
    model.storage = field<std::set<std::string>>(json, "storage");
    model.pixels = field<std::array<Index, 2>>(json, "pixels");
    model.classes = field<Texts>(json, "classes");
    model.score = field<Json>(json, "score");
    model.classifier = {field<Numbers>(classifier, "weights"), field<Numbers>(classifier, "intercepts"),
                        field<double>(classifier, "sharpness")};
    for (const Json& own : items(json, "detectors")) {
        AnomalyDetector& detector = model.detectors.emplace_back();
        detector.floors = field<Numbers>(own, "floors");
        detector.scaling.means = field<Numbers>(own, "means");
        detector.scaling.gains = field<Numbers>(own, "gains");
        detector.directions = field<Numbers>(own, "directions");
        detector.variances = field<Numbers>(own, "variances");
        detector.limit = field<double>(own, "limit");
    }
    require_consistent(model);
    if (field<std::string>(json, "checksum") != checksum_of(model, steps)) {
        throw Refusal(
            "it is damaged: its steps or its numbers are not those that were trained; train it again");
    }
    return model;
}

Json Model::describe() const {
    Json json = versioned_json(model_format, model_version);
    json["steps"] = step_texts(steps);
    json["reduce"] = name_of(reduction, reduction_names);
    json["log_floor"] = log_floor;
    json["reading"] = Json::object();
    for (const auto& [key, text] : reading.given()) {
        json["reading"][key] = text;
    }
    json["dtype"] = dtype_name(reading.dtype);
    json["row_shape"] = shape;
    json["of_patches"] = of_patches;
    json["size"] = size;
    json["storage"] = storage;
    json["pixels"] = pixels;
    json["classes"] = classes;
    json["score"] = score;
    json["checksum"] = checksum_of(*this, step_texts(steps));
    json["classifier"] = {{"sharpness", classifier.sharpness},
                          {"intercepts", classifier.intercepts},
                          {"weights", classifier.weights}};
    for (const auto& [floors, scaling, directions, variances, limit] : detectors) {
        json["detectors"].push_back({{"limit", limit},
                                     {"variances", variances},
                                     {"floors", floors},
                                     {"means", scaling.means},
                                     {"gains", scaling.gains},
                                     {"directions", directions}});
    }
    return json;
}

void Model::write(const std::filesystem::path& file, const Job& job) const {
    StagedFiles files(job);
    stage_json(files, file, describe());
    files.commit();
}

void Model::set_reading(std::string_view key, const std::string& text) {
    if (key != "voxel_size" || reading.voxel_size.empty()) {
        reading.set(key, text);
        return;
    }
    const VoxelSize trained = VoxelSize::parse(reading.voxel_size, "voxel_size");
    if (!text.empty() && !trained.matches(VoxelSize::parse(text, "voxel_size", trained.units[2]))) {
        throw Refusal(
            fmt::format("the model takes voxels of {}, and resamples files to that by itself; leave out {}",
                        trained.words(), wording.option("voxel_size")));
    }
}

void Model::learn_what_is_usual(const DataSet& data, const Halves& halves, int threads, const Job& job) {
    constexpr double margin = 1.35;
    // Plain means vary so widely with contrast that few images would lie outside them.
    const bool plain_means =
        reduction == Reduction::Mean && transform_of(steps).scatters() && keeps_units(steps);
    detectors = {plain_means ? AnomalyDetector::of_logarithms(data, halves, margin, threads, job)
                             : AnomalyDetector(data, halves, margin, threads, job)};
}

FeatureRequest Model::request_on(const Request& where) const {
    FeatureRequest wanted{.options = reading, .reduction = reduction, .log_floor = log_floor};
    wanted.request = {.steps = steps,
                      .backend = where.backend,
                      .threads = where.threads,
                      .dtype = reading.dtype,
                      .memory_limit = where.memory_limit,
                      .device = where.device};
    wanted.options.memory_limit = where.memory_limit;
    return checked(wanted);
}

void Model::answer(std::span<const double> features, std::span<float> found) const {
    double distance = 0;
    for (const AnomalyDetector& detector : detectors) {
        distance = std::max(detector.score(features), distance);  // In this order, it keeps a NaN.
    }
    if (!std::isfinite(distance)) {
        std::ranges::fill(found, NAN);
        return;
    }
    if (!classes.empty()) {
        classifier.classify(features, found.first(classes.size()));
    }
    found.back() = static_cast<float>(std::min<double>(distance, std::numeric_limits<float>::max()));
}

}  // namespace scatterscope
