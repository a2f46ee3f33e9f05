#pragma once

// A DFT of one line that fills the SIMD lanes. With W lanes, sample W·m + p lies in row m and lane p of a
// strip of R rows, which is just its order in memory, and bin r + R·c is term c of row r. So the DFT is a
// strip FFT down the rows, twiddles, and a DFT of length W across each row. Spectra stay in their natural
// order.

#include "engine/backends/cpu/fft/strip_fft.h"
#include "engine/core/memory.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {

/// Consecutive bins, with their real and imaginary parts apart.
struct Bins {
    Real* re = nullptr;
    Real* im = nullptr;

    /// Kernels read and write whole vectors, so this many lie to spare at each end.
    static constexpr Index slack = 64;

    static Index reals(Index count) { return 2 * (round_up(count, slack) + slack) + slack; }
    static Bins in(Real* memory, Index count) {
        return {memory + slack, memory + round_up(count, slack) + 2 * slack};
    }

    Bins operator+(Index count) const { return {re + count, im + count}; }
};

/// For a power of two. A line that is shorter than a vector takes one row, and leaves the other lanes zero.
struct LineFft {
    LineFft(Index points, Index lanes);

    /// Rows share a coarse twiddle in chunks of this many, which keeps the tables of a narrow band small.
    static constexpr Index chunk = 32;

    Index length;
    Index rows;
    Index terms;  ///< In each row.

    /// Its moduli go to consecutive vectors, and so are the samples in their order.
    StripFft strip;

    // Each row of these is a vector of real parts and one of imaginary parts, of exp(−2πi·k·p/length).
    Buffer<Real> of_terms;   ///< For k = R·c, by lane p.
    Buffer<Real> of_chunks;  ///< For the first row k of each chunk, by lane p.
    Buffer<Real> of_rows;    ///< For each row k of the first chunk, by lane p.
    Buffer<Real> by_lane;    ///< For each W rows and then each p, with the rows k across the lanes.
};

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
