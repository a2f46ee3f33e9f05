#pragma once

#include <array>
#include <vector>

#include "engine/core/errors.h"
#include "engine/core/tensor_view.h"
#include "engine/steps/step.h"

namespace scatterscope {

/// The longest axis that a step may be asked for.
constexpr double longest_axis = 1e12;

/// The `dims` parameter of the steps that act on the last one, two or three axes.
inline Parameter dims_parameter() {
    return declare("dims", "Dimensions",
                   "How many of the last axes to act on; 1 is for signals, and 3 for volumes",
                   {.kind = Parameter::Kind::Integer,
                    .default_value = Index{2},
                    .minimum = 1,
                    .maximum = 3,
                    .advanced = true});
}

/// The lengths of the axes that `dims` selects.
inline Shape spatial_lengths(const Settings& settings, const Shape& input) {
    const Index dims = settings.get<Index>("dims");
    if (std::ssize(input) < dims + 2) {
        throw Refusal(input.size() == 3 ? "a signal has one axis; use dims=1"
                                        : "dims=3 needs a volume, BxCxDxHxW; use dims=1 or dims=2 on images",
                      "dims");
    }
    return {input.end() - dims, input.end()};
}

/// Of an axis that a step has changed.
struct NewAxis {
    Index length;
    Placement placement;
};

/// `input` with new lengths and placements for its last axes.
inline Signature with_spatial_axes(Signature input, const std::vector<NewAxis>& axes) {
    auto changed = input.axes.end() - std::ssize(axes);
    if (changed->role != Axis::Role::Space) {
        throw Refusal(
            input.is_signal()
                ? fmt::format("dims={} would mix scattering paths; use dims=1 after scatter1d", axes.size())
                : "dims=3 would mix scattering paths; use dims=1 or dims=2 after scatter",
            "dims");
    }
    for (const auto& [length, placement] : axes) {
        *changed = changed->resampled(length, placement);
        ++changed;
    }
    return input;
}

/// Pooling or resizing, in any dimensions, over a stack of volumes whose pixels have `channels` values. An
/// axis that is left alone has length 1. With channels first, each channel is a volume of its own.
template <class Axis>
struct VolumeGeometry {
    Index volumes = 1;
    Index channels = 1;
    std::array<Axis, 3> axes;

    struct Row {
        Index volume;
        Index z;
        Index y;
    };

    /// Sets `volumes` and `channels` for a step on the last `dims` axes.
    void stack(const Shape& input, Index dims, Layout layout) {
        channels = layout == Layout::ChannelsLast ? input[1] : 1;
        volumes = leading_count(input, dims) / channels;
    }

    /// The same volumes with `arrange` applied to each axis.
    [[nodiscard]] VolumeGeometry rearranged(Axis (Axis::*arrange)() const) const {
        return {volumes, channels, {(depth().*arrange)(), (height().*arrange)(), (width().*arrange)()}};
    }

    [[nodiscard]] const Axis& depth() const { return axes[0]; }
    [[nodiscard]] const Axis& height() const { return axes[1]; }
    [[nodiscard]] const Axis& width() const { return axes[2]; }

    // Of one volume.
    [[nodiscard]] Index input_pixels() const { return depth().inputs * height().inputs * width().inputs; }
    [[nodiscard]] Index output_pixels() const {
        return depth().outputs() * height().outputs() * width().outputs();
    }

    [[nodiscard]] Index input_row_size() const { return width().inputs * channels; }
    [[nodiscard]] Index output_row_size() const { return width().outputs() * channels; }
    [[nodiscard]] Index output_rows() const { return volumes * depth().outputs() * height().outputs(); }

    [[nodiscard]] Row output_row(Index index) const {
        const Index plane = index / height().outputs();
        return {plane / depth().outputs(), plane % depth().outputs(), index % height().outputs()};
    }

    /// Moves on to the next output row.
    void advance(Row& row) const {
        if (++row.y == height().outputs()) {
            row = row.z + 1 == depth().outputs() ? Row{row.volume + 1, 0, 0} : Row{row.volume, row.z + 1, 0};
        }
    }

    /// The number of an input row's first pixel, counted through its volume.
    [[nodiscard]] Index position(Index z, Index y) const {
        return (z * height().inputs + y) * width().inputs;
    }

    /// Where an input row starts in memory.
    [[nodiscard]] Index input_offset(Index volume, Index z, Index y) const {
        return (volume * input_pixels() + position(z, y)) * channels;
    }
};

}  // namespace scatterscope
