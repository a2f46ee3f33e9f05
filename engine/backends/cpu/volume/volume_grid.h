#pragma once

// How a real volume and half of its spectrum lie in strips (see strip_fft.h).
//
//   spectrum  [slab][strip of y frequencies][x frequency]   A slab is a frequency of depth, from 0 up.
//   slabs     [slab][strip of x][y]                         After the slab's two FFTs.
//   space     [strip of x][pair of y][z]                    Two real columns share each FFT in depth.
//
// The y frequencies are sorted by size, so a coarse filter needs only the first strips of the first slabs.

#include "engine/backends/cpu/scatter/kernels.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {

/// An FFT leaves its rows permuted, so the one that follows takes them in that order.
struct VolumeAxis {
    /// The samples are in natural order, and the frequencies as the forward FFT leaves them.
    static VolumeAxis by_samples(Index length, Index lanes);
    /// Row r holds `frequencies[r]`, and the samples are as the inverse FFT leaves them.
    static VolumeAxis by_frequencies(const Shape& frequencies, Index lanes);

    [[nodiscard]] Index length() const { return forward.length(); }

    StripFft forward;
    StripFft inverse;
    std::vector<RowOffset> sample_rows;     ///< After the inverse FFT.
    std::vector<RowOffset> frequency_rows;  ///< After the forward one, if that moves them.
    Shape frequencies;                      ///< In each row before the inverse one.
};

/// For each of the first slabs, how many of its strips take part.
using StripExtent = Shape;

/// In reals. It needs no tables.
struct VolumeSizes {
    VolumeSizes(const Shape& input, Index lanes);

    [[nodiscard]] Index voxels() const { return depth * rows * columns; }
    [[nodiscard]] Index spectrum_reals() const { return slabs * spectrum_slab; }
    [[nodiscard]] Index space_reals() const { return x_strips * pairs * pair_reals; }
    [[nodiscard]] Index task_count() const { return ceil_div(x_strips * pairs, pairs_of_a_task); }

    Index lanes;
    Index depth;
    Index rows;
    Index columns;
    Index slabs;
    Index x_strips;
    Index y_strips;
    Index pairs;  ///< Of each strip of x.
    Index pairs_of_a_task;
    Index spectrum_strip;
    Index spectrum_slab;
    Index mixed_strip;  ///< Of a slab between its FFTs and those in depth.
    Index mixed_slab;
    Index pair_reals;
};

struct VolumeGrid : VolumeSizes {
    explicit VolumeGrid(const VolumeSizes& sizes);

    VolumeAxis z;
    VolumeAxis y;
    VolumeAxis x;
    StripExtent whole;
};

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
