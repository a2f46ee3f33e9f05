#pragma once

#include "engine/core/tensor_view.h"
#include "engine/steps/scatter/geometry.h"
#include "engine/steps/signal/signal_filters.h"

namespace scatterscope {

/// A stretch of the padded signal that is transformed by itself, as if it wrapped around.
struct SignalBlock {
    Interval positions;  ///< They may run past either end of the padded signal, which wraps around.
    Interval kept;       ///< Counted from the block's start. The rest is its margin.
    Index first_frame;   ///< In the whole signal's output.
};

/// Everything about the transform of one signal that does not depend on the back end.
struct SignalGeometry {
    std::vector<std::vector<SignalFilter>> banks;  ///< For each order from 1.
    SignalFilter low_pass;
    Cascade cascade;
    Index output_level = 0;
    ScatterAxis axis;
    Interval kept;  ///< The positions of the padded signal that the output is of.
    bool global = false;
    bool averages_aliases = false;  ///< As Kymatio 0.3.0 does, in place of adding them.

    [[nodiscard]] Index path_count() const { return std::ssize(cascade.paths); }
    [[nodiscard]] Index frames() const { return global ? 1 : subsampled(kept, output_level).count; }
    [[nodiscard]] Index output_size() const { return path_count() * frames(); }

    /// Multiplies the outputs of a layer.
    [[nodiscard]] double gain(const Layer& layer) const;

    /// Beyond this many samples, the input changes no output by as much as its type's rounding.
    [[nodiscard]] Index margin(DType dtype) const;

    /// Of this length, which is a power of two and at least three margins. The padded length gives one.
    [[nodiscard]] Index block_count(Index length, DType dtype) const;
    [[nodiscard]] SignalBlock block(Index number, Index length, DType dtype) const;

    /// Positions that repeat consecutive samples of the input.
    struct Run {
        Index offset;  ///< From the first position that was asked for.
        Interval samples;
        bool mirrored;
    };

    /// Positions that are in no run are zero.
    [[nodiscard]] std::vector<Run> runs(const Interval& positions) const;

    /// The bands of each order's wavelets.
    [[nodiscard]] std::vector<std::vector<Band>> bands(Index length, double least_gain, int threads,
                                                       const Job& job) const;
    /// About the most bins that they have together, with the low-pass.
    [[nodiscard]] double band_widths(Index length, double least_gain) const;
};

/// The power of two that a signal is padded to.
Index padded_length(Index samples, const SignalFilter& low_pass);

}  // namespace scatterscope
