#pragma once

#include <QString>
#include <memory>

#include "engine/render/contrast.h"
#include "engine/steps/signature.h"

namespace scatterscope::ui {

/// The depth, the row and the column.
using Voxel = std::array<Index, 3>;

/// One volume to cut through, with all that is needed to read it.
struct SlicedVolume {
    /// `number` counts through the batch and the channels. Without a `range` it finds it, which takes time.
    static SlicedVolume of(QString title, std::shared_ptr<const Tensor> volumes, Index number,
                           const Signature& signature, std::optional<ValueRange> range = {}) {
        const Index depth = volumes->shape()[2];
        SlicedVolume slices{.title = std::move(title),
                            .number = number,
                            .range = range ? *range : plane_range(*volumes, number * depth, depth)};
        slices.values = std::move(volumes);
        std::ranges::copy(std::span(signature.axes).last(3), slices.axes.begin());
        return slices;
    }

    [[nodiscard]] std::span<const float> voxels() const {
        return values->values<float>().subspan(number * values->strides()[1], values->strides()[1]);
    }
    [[nodiscard]] Distribution distribution() const { return {voxels(), range}; }
    /// Otherwise its sides cannot be compared, as in a cube of two angles and a velocity.
    [[nodiscard]] bool has_one_unit() const {
        return std::ranges::count(axes, axes[0].unit, &Axis::unit) == 3;
    }
    /// Of a voxel, as it is drawn.
    [[nodiscard]] double side(Index axis) const { return has_one_unit() ? axes[axis].placement.spacing : 1; }
    [[nodiscard]] double at(const Voxel& voxel) const {
        return voxels()[(voxel[0] * axes[1].length + voxel[1]) * axes[2].length + voxel[2]];
    }

    QString title;
    QString details;  ///< Without values, it stands in for the pictures.
    std::shared_ptr<const Tensor> values;
    Index number = 0;
    std::array<Axis, 3> axes{};
    ValueRange range;
    ColourScale scale;
    bool counts_voxels = true;  ///< Otherwise a place is given only in the axes' unit, as a filter's is.
};

}  // namespace scatterscope::ui
