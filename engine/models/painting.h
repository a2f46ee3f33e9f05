#pragma once

#include "engine/models/place_map.h"

namespace scatterscope {

/// The classes that were painted on an image.
struct Strokes {
    static constexpr Index most_classes = 32;

    /// Each number or colour of a file is a class, except 0, black and whatever is transparent. Refuses
    /// another `size`.
    static Strokes read(const std::filesystem::path& file, const PatchSize& size, double memory_limit);

    std::vector<std::string> classes;
    /// Row by row: 0 where nothing is painted, and otherwise 1 more than the class.
    std::vector<std::uint8_t> pixels;
};

/// The features of every place of one page. They are computed once, so a classifier can follow each stroke.
class Canvas {
public:
    /// With no `side`, as `model_of_patches`.
    Canvas(const FeatureRequest& wanted, Index side, const Tensor& images, Index page, const Job& job);

    /// Its classes are those that have strokes. Refuses fewer than two.
    [[nodiscard]] Model model(const Strokes& strokes, const Job& job) const;

    /// That model's classes and its map, without the anomaly scores, which take longer.
    [[nodiscard]] std::pair<std::vector<std::string>, PlaceMap> map(const Strokes& strokes,
                                                                    const Job& job) const;

private:
    [[nodiscard]] DataSet painted_rows(const Strokes& strokes) const;
    [[nodiscard]] Classifier classifier_of(const DataSet& rows, const Job& job) const;

    Model blank_;
    int threads_;
    PatchGrid grid_;
    DataSet places_;
    std::vector<Index> defined_;  ///< The places whose features are finite.
};

}  // namespace scatterscope
