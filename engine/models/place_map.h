#pragma once

#include "engine/io/array_export.h"
#include "engine/models/patches.h"

namespace scatterscope {

/// A model's answers for the places of one page.
struct PlaceMap {
    [[nodiscard]] std::span<const float> answer(Index place) const {
        return std::span(answers).subspan(place * answer_size, answer_size);
    }

    /// Each pixel's class or −1, from the probabilities of the places around it. Without classes, its anomaly
    /// score or NaN.
    void fill_row(Index row, std::span<float> pixels) const;

    /// One answer for the whole page: each class's share of the places, and their median anomaly score.
    /// Without classes, it is their highest score. Refuses a page that has no answer anywhere.
    [[nodiscard]] std::vector<float> summary() const;

    PatchGrid grid;
    Index answer_size = 0;
    std::vector<float> answers;
};

/// `maker` is of `model`.
PlaceMap map_places(const Model& model, PatchMaker& maker, const Tensor& images, Index page, const Job& job);

/// Of every page of one image: [H,W] for a single page, and otherwise [B,H,W].
Shape map_shape(const std::vector<PlaceMap>& pages);

/// Writes classes as int32 or anomaly scores as float32, with a description that names the classes.
void write_map(const std::vector<PlaceMap>& pages, const Model& model, const Provenance& provenance,
               const std::filesystem::path& array, const Job& job);

}  // namespace scatterscope
