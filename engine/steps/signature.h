#pragma once

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <string>
#include <utility>
#include <vector>

#include "engine/core/errors.h"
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
    std::string_view unit;  ///< Of that placement, for an axis of space, as in "px", "sample", "s" or "mm".

    /// The same axis with other samples, which `next` places on its own.
    [[nodiscard]] Axis resampled(Index samples, const Placement& next) const {
        return {role, samples, placement.then(next), unit};
    }

    /// The same axis with one sample, which covers all of it.
    [[nodiscard]] Axis averaged() const {
        return resampled(1, Placement::of_cells(static_cast<double>(length)));
    }
};

/// What flows between steps, without its values.
struct Signature {
    Signature() = default;

    /// Of an input: a batch, its channels, and then axes of pixels or one of samples.
    Signature(const Shape& shape) {
        for (const Index length : shape) {
            axes.push_back(axes.size() < 2
                               ? Axis{axes.empty() ? Axis::Role::Batch : Axis::Role::Channel, length}
                               : Axis{Axis::Role::Space, length, {}, shape.size() == 3 ? "sample" : "px"});
        }
    }

    Signature(std::initializer_list<Index> shape) : Signature(Shape(shape)) {}

    [[nodiscard]] Shape shape() const {
        Shape all(axes.size());
        std::ranges::transform(axes, all.begin(), &Axis::length);
        return all;
    }

    /// Of the axes that have this role.
    [[nodiscard]] Shape lengths(Axis::Role role) const {
        Shape found;
        for (const Axis& axis : axes) {
            if (axis.role == role) {
                found.push_back(axis.length);
            }
        }
        return found;
    }

    /// Whether its one axis of space is time.
    [[nodiscard]] bool is_signal() const { return lengths(Axis::Role::Space).size() == 1; }

    [[nodiscard]] bool is_volume() const { return lengths(Axis::Role::Space).size() == 3; }

    /// Of a signal whose times are in seconds, and otherwise 0.
    [[nodiscard]] double sample_rate() const {
        return !axes.empty() && axes.back().unit == "s" ? 1 / axes.back().placement.spacing : 0;
    }

    /// Of a signal that is an input. A rate of 0 is not known.
    void set_sample_rate(double hertz) {
        if (hertz > 0 && is_signal()) {
            axes.back() = {Axis::Role::Space, axes.back().length, {0, 1 / hertz}, "s"};
        }
    }

    /// The rows and the columns of one map. A signal's has one row.
    [[nodiscard]] std::array<Index, 2> map_size() const {
        return {is_signal() ? 1 : rows().length, columns().length};
    }

    [[nodiscard]] const Axis& rows() const { return axes.end()[-2]; }
    [[nodiscard]] const Axis& columns() const { return axes.back(); }
    /// Of the rows and of the columns.
    [[nodiscard]] std::array<Placement, 2> placements() const {
        return {rows().placement, columns().placement};
    }
    /// Of one channel: a map for each path, or for each slice of a volume.
    [[nodiscard]] Index planes_per_channel() const {
        return (is_signal() ? 1 : leading_count(lengths(Axis::Role::Space), 2)) *
               element_count(lengths(Axis::Role::Path));
    }

    /// Refuses anything but a batch of images with no paths.
    void require_images() const {
        if (!paths.empty() || lengths(Axis::Role::Space).size() != 2) {
            const char* const other = is_volume() ? "; scatter3d takes volumes" : "";
            throw Refusal(fmt::format("the input must be images, BxCxHxW, not {}{}", format_shape(shape()),
                                      paths.empty() ? other : ", so it cannot follow scattering"));
        }
    }

    /// Likewise for signals.
    void require_signals() const {
        if (!paths.empty()) {
            throw Refusal("the input must be signals, BxCxN, so it cannot follow scattering");
        }
        if (!is_signal()) {
            throw Refusal("the input must be signals, BxCxN, not " + format_shape(shape()),
                          Remedy{"axes", {"ct", "tc", "bt", "bct"}, " if it is an array of signals"});
        }
    }

    /// Adds an axis for `made` after the channels.
    void add_paths(std::vector<Path> made) {
        paths = std::move(made);
        axes.insert(axes.begin() + 2, {Axis::Role::Path, std::ssize(paths)});
    }

    /// For when means are taken over its space. It warns once if they take in filled holes.
    void warn_of_means() {
        if (!filled_file.empty()) {
            warnings.push_back(fmt::format(
                "'{}' has holes that were filled, and means over them are biased; {}",
                std::exchange(filled_file, {}),
                is_signal() ? "cut the gaps out if they are long" : Remedy{"non_finite", {"mask"}}.text()));
        }
    }

    std::vector<Axis> axes;
    std::vector<Path> paths;
    std::vector<std::string> warnings;  ///< What a user should know of these values.
    std::string filled_file;  ///< The file that they are from, if its holes were filled with a constant.
};

}  // namespace scatterscope
