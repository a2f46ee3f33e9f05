#pragma once

// A bundle is as many small planes as a vector has lanes, one in each. Its strip has a row for each point of
// the plane, so nothing is ever transposed, no lane is wasted on a ragged edge, and a gain is one number.

#include <array>
#include <vector>

#include "engine/backends/cpu/fft/strip_fft.h"
#include "engine/steps/scatter/filters.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {

/// Where a bundle's strip keeps the points of its planes at one level.
struct BundleGrid {
    Index lines;
    Index columns;
    Index lanes;

    /// Odd, so that the points of a column do not compete for one set of the cache.
    [[nodiscard]] Index pitch() const { return columns | 1; }
    [[nodiscard]] RowOffset row(Index y, Index x) const { return row_offset(y * pitch() + x, lanes); }
    [[nodiscard]] Index reals() const { return row(lines, 0); }

    /// A half spectrum has these columns, in C order. The rest are their mirror image.
    [[nodiscard]] Index half_columns() const { return columns / 2 + 1; }
};

/// A wavelet's spectrum without its negligible gains. A real signal's spectrum at −k is the conjugate of that
/// at k, so those two points of the subsampled spectrum are sums over the same values.
struct BundleWavelet {
    BundleWavelet(const SpectrumGrid& spectrum, const BundleGrid& input, const BundleGrid& output);
    BundleWavelet() = default;

    struct Term {
        RowOffset row;
        Real gain;
        Real mirror_gain;
        Real sign;  ///< −0 where the value that is kept must be conjugated.
    };

    /// The rows of k and −k, for the points with no term, with one, and so on. In this order the length of a
    /// sum is predictable. A point that is its own mirror image has no mirror gains.
    std::vector<std::vector<std::array<RowOffset, 2>>> points_by_count;
    std::vector<Term> terms;
};

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
