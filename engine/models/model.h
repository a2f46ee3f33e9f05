#pragma once

#include "engine/models/anomaly_detector.h"
#include "engine/study/ridge.h"

namespace scatterscope {

constexpr auto model_format = "scatterscope-model";

using PatchSize = std::array<Index, 2>;

/// All that is needed to answer for new images. Without classes, it only finds anomalies.
struct Model {
    /// Takes the steps, the reduction and the reading options from a request that has been `checked`.
    static Model blank(const FeatureRequest& wanted);

    /// These refuse a document that is damaged, of another format or newer.
    static Model read(const std::filesystem::path& file);
    static Model from(const Json& json);

    [[nodiscard]] Json describe() const;
    void write(const std::filesystem::path& file, const Job& job) const;

    /// Changes how new files are read. Refuses other voxels than those of the training.
    void set_reading(std::string_view key, const std::string& text);

    /// Gives a classifier the detector that names images unlike these rows.
    void learn_what_is_usual(const DataSet& data, const Halves& halves, int threads, const Job& job);

    /// Of its features, on the back end and the threads of `where` and within its memory limit.
    [[nodiscard]] FeatureRequest request_on(const Request& where) const;

    [[nodiscard]] Index columns() const { return row_length(shape); }

    [[nodiscard]] bool is_for_signals() const { return transform_of(steps).scatters_signals; }

    /// An answer is each class's probability, and then the anomaly score. It is NaN for features that are.
    [[nodiscard]] Index answer_size() const { return std::ssize(classes) + 1; }
    void answer(std::span<const double> features, std::span<float> found) const;

    std::vector<Step> steps;
    Reduction reduction = Reduction::Mean;
    double log_floor = default_log_floor;
    InputOptions reading;
    RowShape shape{};
    bool of_patches = false;  ///< It learnt from patches, cut after any steps that come before the transform.
    PatchSize size{};         ///< Of those patches, or of its images.
    std::set<std::string> storage;  ///< The types that its images were stored in.
    std::array<Index, 2> pixels{};  ///< The fewest and the most of those images. Zero for a model of patches.
    std::vector<std::string> classes;
    Classifier classifier;
    std::vector<AnomalyDetector> detectors;  ///< The highest of their scores counts.
    Json score;  ///< The cross-validation, as `score` describes a run. Null for a model of patches.
};

/// The class with the largest probability in an answer, or −1 if it is NaN or has no classes.
inline Index likeliest(std::span<const float> answer) {
    const std::span probabilities = answer.first(answer.size() - 1);
    return probabilities.empty() || std::isnan(answer.back())
               ? -1
               : std::ranges::max_element(probabilities) - probabilities.begin();
}

}  // namespace scatterscope
