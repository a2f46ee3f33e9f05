#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "engine/core/shape.h"
#include "engine/steps/scatter/paths.h"

namespace scatterscope {

enum class Border : std::uint8_t { Reflect, Zero, Periodic };

/// One axis of the transform, from the input through the padded grid to the kept outputs.
struct ScatterAxis {
    Index inputs = 0;
    Index padded = 0;
    Index cut = 0;  ///< Output samples dropped at each end.
    Index outputs = 0;
    Border border = Border::Reflect;

    [[nodiscard]] Index padding_before() const { return (padded - inputs) / 2; }

    /// The input sample at a position of the padded grid, or −1 where the padding is zero.
    [[nodiscard]] Index source(Index position) const;

    /// The same for every position.
    [[nodiscard]] std::vector<Index> sources() const;

    /// The padded length after subsampling by 2^level.
    [[nodiscard]] Index length(Index level) const { return padded / power_of_two(level); }
};

/// Everything about a transform that does not depend on the back end. A signal at level r has been
/// subsampled by 2^r.
struct ScatterGeometry {
    Index planes = 0;
    PathOrder paths;
    Index oversampling = 0;
    ScatterAxis rows;
    ScatterAxis columns;

    /// The level of a signal once a wavelet of scale j has filtered it.
    [[nodiscard]] Index level(Index j) const { return std::max<Index>(j - oversampling, 0); }
    [[nodiscard]] Index output_level() const { return level(paths.scales); }
    [[nodiscard]] Index points(Index level) const { return rows.length(level) * columns.length(level); }

    /// The low-pass keeps samples this far apart of a signal at `level`.
    [[nodiscard]] Index output_stride(Index level) const { return power_of_two(output_level() - level); }

    /// A wavelet of scale j keeps samples this far apart of a signal at level `from`.
    [[nodiscard]] Index wavelet_stride(Index j, Index from) const { return power_of_two(level(j) - from); }

    /// The scales whose wavelets are used, which at order 0 is none.
    [[nodiscard]] Index wavelet_scales() const { return paths.order >= 1 ? paths.scales : 0; }

    /// Wavelets of scale j filter signals at levels 0 to this.
    [[nodiscard]] Index deepest_input_level(Index j) const { return paths.order >= 2 ? level(j - 1) : 0; }

    /// The low-pass filters signals at levels 0 to this.
    [[nodiscard]] Index deepest_level() const { return paths.order >= 1 ? level(paths.scales - 1) : 0; }

    /// Where an input plane holds a point of the padded grid, or −1 where the padding is zero.
    [[nodiscard]] Index source(Index y, Index x) const;

    // For one plane.
    [[nodiscard]] Index input_size() const { return rows.inputs * columns.inputs; }
    [[nodiscard]] Index map_size() const { return rows.outputs * columns.outputs; }
    [[nodiscard]] Index output_size() const { return paths.count() * map_size(); }
};

}  // namespace scatterscope
