#pragma once

// A strip is a block of columns, as many as a SIMD vector has lanes. Each of its rows is one vector of real
// parts followed by one of imaginary parts. An FFT down a strip treats every lane alike, so it needs no
// shuffles, and any reordering is only a table of rows.

#include <array>
#include <cstdint>
#include <vector>

#include "engine/backends/cpu/precision.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {

/// The distance in reals from the start of a strip to one of its rows.
using RowOffset = std::int32_t;

constexpr RowOffset row_offset(Index row, Index lanes) {
    return static_cast<RowOffset>(row * 2 * lanes);
}

/// Rows 0 to `count` − 1.
std::vector<RowOffset> consecutive_rows(Index count, Index lanes);

std::vector<RowOffset> row_numbers(std::vector<RowOffset> offsets, Index lanes);

/// The radices whose butterflies can be unrolled.
inline constexpr std::array unrolled_radices{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17};

/// For these, Rader's method needs fewer operations and spills less, even from 32 registers.
constexpr bool is_unrolled_by_rader(Index radix) {
    return radix == 13 || radix == 17;
}

/// The smallest number whose powers are all the remainders of `prime`.
constexpr int smallest_generator(Index prime) {
    for (int generator = 2;; ++generator) {
        Index order = 1;
        for (Index power = generator; power != 1; power = power * generator % prime) {
            ++order;
        }
        if (order == prime - 1) {
            return generator;
        }
    }
}

/// In-place butterflies of one radix.
struct FftPass {
    enum class Kind : std::uint8_t {
        Unrolled,
        Looped,
        /// Between the two FFTs of Rader's method: (x₀, s) becomes (x₀ + s, x₀ + `constants[0]` · s).
        FirstPoint,
    };

    Kind kind = Kind::Unrolled;
    Index radix = 0;
    std::vector<RowOffset> inputs;   ///< `radix` for each butterfly.
    std::vector<RowOffset> outputs;  ///< The same rows, in the order of each butterfly's results.

    /// In a pass that finishes a transform, the frequency of each output, as a row.
    std::vector<RowOffset> frequencies;

    /// A cosine and a sine for each output, or none at all.
    std::vector<Real> twiddles;
    bool twiddles_first = false;  ///< Whether any butterfly's first twiddle is not 1.

    /// For a looped radix: for each `block` of outputs, cosines by input and then sines. For one that is
    /// unrolled by Rader's method, the spectrum to multiply by.
    std::vector<Real> constants;
    Index block = 0;
};

/// A forward DFT of any length. It takes rows in their natural order and leaves them permuted. Its first pass
/// reads every row.
struct StripFft {
    StripFft(Index length, Index lanes);

    /// With sample t in row `rows[t]`. It works in those rows and touches no other.
    StripFft(const std::vector<RowOffset>& rows, Index lanes);

    /// In two dimensions, and in place only. The strip holds lines of `columns` points, `pitch` rows apart.
    /// `output_rows` is in C order, and `frequencies` are laid out as the input is.
    StripFft(Index lines, Index columns, Index pitch, Index lanes);

    [[nodiscard]] Index length() const { return std::ssize(output_rows); }

    std::vector<FftPass> passes;
    std::vector<RowOffset> output_rows;  ///< Where each frequency ends up.
    Index scratch_rows = 0;
};

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
