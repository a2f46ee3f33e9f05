#pragma once

#include "engine/io/csv.h"
#include "engine/models/place_map.h"

namespace scatterscope {

/// A model's answer for each image or page. A model without classes ranks them, the most unusual first.
struct Predictions {
    struct Row {
        [[nodiscard]] bool is_unusual() const { return answer.back() > 1 || !unlike.empty(); }

        std::string name;  ///< As in a table of features.
        RowSource source;
        std::vector<float> answer;
        std::string unlike;  ///< Names the image, and how it is unlike those of the training. Usually empty.
    };

    /// `file`, `label` and each class's probability, or else `file` and `anomaly`.
    [[nodiscard]] Table table(const Model& model) const;

    std::filesystem::path folder;
    std::vector<Row> rows;
    FeatureReport report;
};

/// Where and how a model is applied.
struct Predictor {
    /// Of files and folders. It holds a few images at a time, and of the rest only their answers.
    [[nodiscard]] Predictions predict(const std::vector<std::filesystem::path>& inputs, const Job& job) const;

    /// Of images in memory, which are named by their numbers.
    [[nodiscard]] Predictions predict(const Image& images, const Job& job) const;

    /// Of each page. `notes` gets what the user should know.
    [[nodiscard]] std::vector<PlaceMap> map(const Image& images, std::vector<std::string>& notes,
                                            const Job& job) const;

    /// As the model's own images were.
    [[nodiscard]] Image read(const std::filesystem::path& file) const {
        return read_image(file, model.request_on(where).options);
    }

    const Model& model;
    Request where;     ///< Only its back end, device, threads and memory limit count.
    Index stride = 0;  ///< Between patches. By default, a quarter of one.
};

}  // namespace scatterscope
