#pragma once

#include <array>
#include <string>
#include <vector>

#include "engine/steps/scatter/paths.h"

namespace scatterscope {

/// Sample k of an axis is centred on position `first` + k · `spacing` of some earlier axis.
struct Placement {
    double first = 0;
    double spacing = 1;

    [[nodiscard]] double at(double sample) const { return first + sample * spacing; }
    [[nodiscard]] double sample_at(double position) const { return (position - first) / spacing; }

    /// Of an axis that is placed by `next` on this one.
    [[nodiscard]] Placement then(const Placement& next) const {
        return {at(next.first), spacing * next.spacing};
    }

    /// Equal cells that cover `ratio` samples each.
    static Placement of_cells(double ratio) { return {(ratio - 1) / 2, ratio}; }
};

struct Axis {
    enum class Role : std::uint8_t { Batch, Channel, Path, Space };
    static constexpr std::array role_names{"batch", "channel", "path", "space"};

    Role role;
    Index length;
    Placement placement;    ///< On the same axis of the pipeline's input.
    std::string_view unit;  ///< Of that placement, for an axis of space.

    /// The same axis with other samples, which `next` places on its own.
    [[nodiscard]] Axis resampled(Index samples, const Placement& next) const {
        return {role, samples, placement.then(next), unit};
    }
};

/// What flows between steps, without its values.
struct Signature {
    Signature() = default;
    /// Of an input: a batch, its channels, and then axes of pixels.
    Signature(const Shape& shape);
    Signature(std::initializer_list<Index> shape) : Signature(Shape(shape)) {}

    [[nodiscard]] Shape shape() const;
    /// Of the axes that have this role.
    [[nodiscard]] Shape lengths(Axis::Role role) const;
    [[nodiscard]] const Axis& rows() const { return axes.end()[-2]; }
    [[nodiscard]] const Axis& columns() const { return axes.back(); }
    /// Of the rows and of the columns.
    [[nodiscard]] std::array<Placement, 2> placements() const {
        return {rows().placement, columns().placement};
    }
    /// Of one channel: a plane for each path, or for each slice of a volume.
    [[nodiscard]] Index planes_per_channel() const;

    /// Refuses anything but a batch of images with no paths.
    void require_images() const;
    /// Adds an axis for `made` after the channels.
    void add_paths(std::vector<Path> made);
    /// Is told that means are taken over its space.
    void warn_of_means();

    std::vector<Axis> axes;
    std::vector<Path> paths;
    std::vector<std::string> warnings;  ///< What a user should know of these values.
    std::string filled_file;  ///< The file that they are from, if its holes were filled with a constant.
};

}  // namespace scatterscope
