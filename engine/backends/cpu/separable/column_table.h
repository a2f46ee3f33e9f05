#pragma once

#include <cstdint>
#include <vector>

#include "engine/backends/cpu/precision.h"
#include "engine/steps/axis_taps.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {

/// One axis's taps arranged for the pass along a row. A row is a flat run of pixels of `channels` reals.
struct ColumnTable {
    enum class Method : std::uint8_t {
        Shuffle1,  ///< A vector of outputs is shuffled out of one vector of inputs,
        Shuffle2,  ///< or out of two,
        Shuffle4,  ///< or four,
        Gather,    ///< or gathered from farther apart.
        Pixels,    ///< A pixel fills at least a vector, so nothing crosses lanes.
        Single,    ///< One output at a time, for windows that are long or few.
    };

    /// What the lanes of a vector of outputs read. Regular taps repeat a few patterns all along the row.
    struct Pattern {
        Index common_taps;  ///< Those that every lane has.
        Index taps;
        Index first_lane;    ///< In `offsets`, `counts` and `pixels`.
        Index first_weight;  ///< In `weights`: a vector for each of `most_taps`.
    };

    /// A vector of outputs.
    struct Group {
        Index source;  ///< The value that its offsets count from.
        Index pattern;
    };

    /// A stretch of the row, of about `chunk_reals`.
    struct Chunk {
        Index first;  ///< In groups, or in pixels for the methods that have no groups.
        Index end;
        Index source;
        Index source_size;
        Index read_size;  ///< At least `source_size`: whole vectors are loaded, and the excess is ignored.
        Index target;
        Index target_size;
    };

    ColumnTable(AxisTaps taps, Index channel_count, Index lane_count, Index chunk_reals);

    [[nodiscard]] bool grouped() const { return method <= Method::Gather; }

    /// The distance in reals from one tap to the next.
    [[nodiscard]] Index tap_stride() const { return axis.dilation * channels; }

    AxisTaps axis;
    Index channels;
    Index lanes;
    Method method = Method::Pixels;
    Index most_taps;
    Index taps_per_load = 1;  ///< Of a shuffle, before it must load the inputs further on.
    std::vector<Chunk> chunks;
    std::vector<Group> groups;
    std::vector<Pattern> patterns;
    std::vector<Integer> offsets;
    std::vector<Integer> counts;
    std::vector<Integer> pixels;  ///< Each offset's pixel, counted from the pixel of the group's source.
    std::vector<Real> weights;    ///< By pattern, or as in `axis` for the methods that have no groups.
};

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
