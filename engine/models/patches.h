#pragma once

#include "engine/models/model.h"

namespace scatterscope {

/// Overlapping patches that reach from one edge of an image to the other. The centre of each is a *place*,
/// and places are numbered row by row.
struct PatchGrid {
    [[nodiscard]] Index count() const { return counts[0] * counts[1]; }

    /// Where a pixel lies among the places along an axis, from 0 to the last.
    [[nodiscard]] double position(int axis, Index pixel) const {
        return std::clamp(centres[axis].sample_at(static_cast<double>(pixel)), 0.0,
                          static_cast<double>(counts[axis] - 1));
    }

    PatchSize image{};                 ///< As it was read.
    std::array<Index, 2> counts{};     ///< Of places.
    std::array<Placement, 2> centres;  ///< In its pixels.
};

/// Computes the features of an image's patches. Each goes through the steps as an image of its own, so its
/// features are just like those that a model learnt from, whatever the steps.
class PatchMaker {
public:
    /// `where` gives the back end, the threads and the memory limit. With no `stride`, it is a quarter of a
    /// patch.
    PatchMaker(const Model& model, const Request& where, Index stride = 0);

    /// Turns to one page of some images, which must outlive its use. The patches are spread more thinly if
    /// there would be over about `most`. Refuses an image that is smaller than a patch or gives other
    /// features.
    const PatchGrid& cut(const Tensor& images, Index page, const Job& job, Index most = 0);

    /// Hands over the features of each place of that page, in order.
    void for_each_place(const Job& job,
                        const std::function<void(Index place, std::span<const double> features)>& take);

    [[nodiscard]] const FeatureRequest& wanted() const { return wanted_; }

private:
    FeatureRequest wanted_;  ///< Without the steps of `before_`.
    Request before_;
    RowShape shape_;
    PatchSize size_;
    Index stride_;
    std::shared_ptr<Executor> executor_ = std::make_shared<Executor>();
    Tensor resized_;
    const Tensor* images_ = nullptr;
    Index page_ = 0;
    PatchGrid grid_;
    std::array<double, 2> spacings_{};
};

/// The default side of a patch, in units of the transform's largest scale. Defects are small, while a class
/// shows in a wider view.
constexpr Index anomaly_scales = 2;
constexpr Index painting_scales = 4;

/// A blank model of patches. With no `side`, they are `scales` across, and at least 16 pixels.
Model model_of_patches(const FeatureRequest& wanted, Index channels, Index side, Index scales);

/// Reads a source's files one by one. Those that cannot be read, or that `use` refuses, are skipped.
TableDescription for_each_image(const FeatureSource& source, const Job& job,
                                const std::function<void(const Image&, const Job&)>& use);

}  // namespace scatterscope
