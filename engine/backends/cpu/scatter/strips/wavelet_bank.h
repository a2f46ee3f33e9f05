#pragma once

#include <cstdint>
#include <vector>

#include "engine/backends/cpu/fft/strip_fft.h"
#include "engine/core/memory.h"
#include "engine/steps/scatter/filters.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {

/// The spectrum of a real signal is kept for its first columns only; the rest are their mirror image. These
/// are enough for any run of `lanes` columns to lie wholly among them or wholly among their mirror images.
Index half_spectrum_columns(Index columns, Index lanes);

/// The strips in which filtering makes a spectrum. A real signal's spectrum at −k is the conjugate of that at
/// k, so the values that give a strip also give its mirror image, whose lanes run backwards.
struct MirroredStrips {
    MirroredStrips(Index column_count, Index lane_count)
        : columns(column_count),
          lanes(lane_count),
          direct(columns / 2 / lanes + 1),
          mirrored(ceil_div(std::max<Index>(columns - direct * lanes, 0), lanes)) {}

    [[nodiscard]] Index count() const { return direct + mirrored; }

    /// Column 0 is its own image, which frees a lane of the first mirrored strip. If the columns fill every
    /// lane, that one takes the only column that the image of strip number `mirrored` has.
    [[nodiscard]] bool wraps() const { return mirrored > 0 && columns == count() * lanes; }

    /// The lane that holds a column, counted through the direct strips and then through their images.
    [[nodiscard]] Index lane_of(Index column) const {
        return column < direct * lanes ? column : direct * lanes + (columns - column) % (mirrored * lanes);
    }

    Index columns;
    Index lanes;
    Index direct;
    Index mirrored;  ///< The first so many direct strips have an image.
};

/// Subsampling adds up aliases: parts of the spectrum a whole output apart. A block is one row of one alias
/// of one direct strip.
struct AliasGrid {
    Index rows;
    Index columns;
    Index factor;  ///< Of subsampling, on each axis.
    Index lanes;

    [[nodiscard]] Index output_rows() const { return rows / factor; }
    [[nodiscard]] Index output_columns() const { return columns / factor; }
    [[nodiscard]] MirroredStrips strips() const { return {output_columns(), lanes}; }
    [[nodiscard]] Index first_column(Index strip, Index alias) const {
        return strip * lanes + alias * output_columns();
    }
    [[nodiscard]] Index block(Index strip, Index alias, Index row) const {
        return (strip * factor + alias) * rows + row;
    }
    [[nodiscard]] Index block_count() const { return strips().direct * factor * rows; }
};

/// A wavelet's spectrum without its negligible blocks, in the order that periodizing reads it.
struct SparseWavelet {
    /// Keeps the lowest frequencies of `spectrum` that fit `grid`. Blocks are numbered as in `grid`.
    SparseWavelet(const SpectrumGrid& spectrum, const AliasGrid& grid);
    SparseWavelet() = default;

    /// Consecutive output rows with one number of terms each.
    struct Run {
        Index rows;
        Index terms;
    };

    struct StripTerms {
        Index first;
        std::vector<Run> runs;
    };

    Index rows = 0;  ///< Of the output.
    std::vector<StripTerms> strips;
    std::vector<std::uint32_t> blocks;  ///< For each term.
    Buffer<Real> gains;  ///< For each term, a vector for the strip and one for its mirror image.
};

/// The blocks of one alias of one direct strip, and where a half spectrum holds them.
struct AliasColumn {
    Index low_strip = 0;
    Index high_strip = 0;
    Index high_lanes = 0;  ///< The columns straddle two strips: so many come from the start of the higher.
    bool mirrored = false;
    std::vector<Integer> lane_order;
    std::vector<Integer> inverse_lane_order;
    std::vector<RowOffset> rows;          ///< In a half spectrum, whose rows are as an FFT leaves them,
    std::vector<RowOffset> natural_rows;  ///< and in its gradient, whose rows are as an FFT takes them.
};

/// The wavelets of one scale for signals at one level. The blocks that any of them needs are gathered once
/// into an aligned array, which they then all read.
struct WaveletBank {
    /// `spectrum_rows` says where a half spectrum keeps each of its rows. It refuses a gathered array that
    /// 32-bit offsets cannot span.
    WaveletBank(std::vector<SparseWavelet> by_orientation, const AliasGrid& grid,
                const std::vector<RowOffset>& spectrum_rows);

    std::vector<SparseWavelet> wavelets;  ///< Their blocks are offsets in the gathered array.
    std::vector<AliasColumn> columns;
    Index gathered_blocks = 0;
};

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
