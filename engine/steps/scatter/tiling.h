#pragma once

// Scattering pads an image and then treats it as periodic. A tile is a window on that periodic grid, which
// starts at a multiple of 2^J and is scattered as a periodic image of its own. Its margins are thrown away.
// Where its two ends meet, one fades into the other: a sharp seam would reach far through the filters' tails.

#include "engine/core/tensor.h"
#include "engine/steps/scatter/scatter_step.h"

namespace scatterscope {

/// One tile along one axis.
struct TileSpan {
    /// Positions in the tile to which consecutive pixels of the input are added.
    struct Run {
        Interval positions;
        Index source;
        Index direction;  ///< −1 in a mirror image.

        // Its pixel number k counts min(weight + slope · k, 1) times.
        double weight;
        double slope;
    };

    std::vector<Run> runs;
    Interval outputs;   ///< The samples of the result that it gives,
    Index skipped = 0;  ///< and how many of its own come before them.
    Interval averaged;  ///< The positions that it brings to a global mean.
};

/// The tiles along one axis of an image, or some of them.
class TileAxis {
public:
    /// `side` and `margin` are in pixels. An axis that is hardly longer than a tile stays whole.
    TileAxis(const ScatterGeometry& geometry, const ScatterAxis& axis, Index side, Index margin);

    /// The `count` tiles from `first` on, or as many as there are. They take only the pixels that they need.
    [[nodiscard]] TileAxis part(Index first, Index count) const;

    [[nodiscard]] const ScatterAxis& whole() const { return axis_; }
    [[nodiscard]] Index count() const { return tiles_.count; }

    /// Of a tile with its margins, and without.
    [[nodiscard]] Index length() const { return length_ * cell_; }
    [[nodiscard]] Index side() const { return core_ * cell_; }

    /// The stretches of the image that the input is joined from.
    [[nodiscard]] const std::vector<Interval>& sources() const { return sources_; }
    [[nodiscard]] Index inputs() const;

    /// Where the result lies in the whole image's. For a global mean, the results of all parts add up.
    [[nodiscard]] Interval outputs() const;

    [[nodiscard]] TileSpan span(Index number) const;

    bool operator==(const TileAxis&) const = default;

private:
    /// The positions at a tile's start that also take the pixels after its end.
    [[nodiscard]] Index fade() const { return length() == axis_.padded ? 0 : 2 * cell_; }

    /// Of the padded grid.
    [[nodiscard]] Index start_of(Index tile) const;
    [[nodiscard]] Index in_input(Index pixel) const;

    ScatterAxis axis_;
    bool global_;
    Index cell_;  ///< 2^J pixels, the unit of the lengths below.
    Index samples_per_cell_;
    Interval kept_;  ///< What the maps cover of the padded grid.
    Index core_;
    Index length_;
    Interval tiles_;
    std::vector<Interval> sources_;
};

/// How a `scatter` step that asks for tiles covers an image, or a part of one.
struct Tiling {
    /// Refuses settings that do not fit the input.
    static Tiling of(const Step& scatter, const Shape& input);

    [[nodiscard]] Index count() const { return rows.count() * columns.count(); }
    [[nodiscard]] bool is_global() const { return step.traits().global; }

    [[nodiscard]] Tiling part(const Interval& down, const Interval& across) const {
        return {step, rows.part(down.first, down.count), columns.part(across.first, across.count)};
    }

    /// What `step` takes.
    [[nodiscard]] Shape tile_shape() const { return {1, 1, rows.length(), columns.length()}; }

    /// The signatures of its input and its result, for images with the batch and the channels of `input`.
    [[nodiscard]] std::vector<Signature> signatures(const Step& scatter, Signature input) const;

    /// Joins its input from what `read` gives of some pages.
    [[nodiscard]] Tensor input(const Interval& pages, const std::function<Tensor(const Region&)>& read) const;

    bool operator==(const Tiling&) const = default;

    Step step;  ///< For one tile. A global mean masks the margins.
    TileAxis rows;
    TileAxis columns;
};

}  // namespace scatterscope
