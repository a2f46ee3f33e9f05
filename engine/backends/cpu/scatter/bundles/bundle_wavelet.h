#pragma once

// A bundle is as many small planes as a vector has lanes, one in each. Its strip has a row for each point of
// the plane, so nothing is ever transposed, no lane is wasted on a ragged edge, and a gain is one number.

#include <vector>

#include "engine/backends/cpu/fft/strip_fft.h"
#include "engine/steps/scatter/filters.h"

namespace scatterscope::cpu::PRECISION {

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

/// A wavelet's spectrum without its negligible gains, as a sum of terms for each point of the subsampled
/// spectrum.
struct BundleWavelet {
    BundleWavelet(const SpectrumGrid& spectrum, const BundleGrid& input, const BundleGrid& output);
    BundleWavelet() = default;

    /// The two gains differ in sign where the value that is kept must be conjugated.
    struct Term {
        RowOffset row;
        Real real_gain;
        Real imaginary_gain;
    };

    /// The points with no term, with one, and so on. In this order the length of a sum is predictable.
    std::vector<std::vector<RowOffset>> points_by_count;
    std::vector<Term> terms;
};

}  // namespace scatterscope::cpu::PRECISION
