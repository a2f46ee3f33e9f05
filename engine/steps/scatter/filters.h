#pragma once

#include <span>
#include <vector>

#include "engine/core/job.h"
#include "engine/core/region.h"
#include "engine/steps/scatter/negligible.h"

namespace scatterscope {

/// Where a spectrum goes: `rows` × `columns` values, with zero frequency first as in a DFT.
struct SpectrumGrid {
    [[nodiscard]] bool may_fill_row(Index row) const {
        return wrap(row - row_band.first, rows) < row_band.count;
    }
    [[nodiscard]] bool may_fill_column(Index column) const {
        return wrap(column - column_band.first, columns) < column_band.count;
    }

    Index rows;
    Index columns;
    std::span<double> values;

    // The values outside these frequencies, which wrap around, are zero.
    Interval row_band{0, rows};
    Interval column_band{0, columns};
};

/// Fills `grid` with the spectrum of the wavelet made from `gabor`: the real part of the DFT of the wavelet
/// summed over 5×5 periods. Gaussians are followed out to `reach` standard deviations. It returns the grid
/// with its new bands, which is quicker to fill again.
SpectrumGrid wavelet_spectrum(const Gabor& gabor, SpectrumGrid grid, const Job& job,
                              double reach = gaussian_reach);

/// φ is separable: its spectrum is the outer product of this for each axis.
std::vector<double> low_pass_spectrum(const Gabor& gabor, Index length);

/// A filter for a subsampled signal keeps the `kept` lowest frequencies of its `length`. This is where
/// entry `index` of the short spectrum lies in the whole one.
constexpr Index uncropped_index(Index index, Index kept, Index length) {
    return 2 * index < kept ? index : index + length - kept;
}

}  // namespace scatterscope
