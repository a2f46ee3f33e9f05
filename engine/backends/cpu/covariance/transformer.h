#pragma once

// One thread's 2-D FFTs. A real signal has half a spectrum, and of that only the strips that a wavelet will
// read. A convolution transforms only the strips in which its wavelet has any gain. Both take space a strip
// at a time, so that it stays in the cache.
//
// There is only a forward FFT. So a convolution gives its conjugate, and gradients are carried as conjugates.

#include "engine/backends/cpu/covariance/tables.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {

class Transformer {
public:
    Transformer(const CovarianceTables& tables, Workspace& memory, const Job& job);

    static Index estimated_reals(Index rows, Index columns);

    /// `fill(strip, half_pair)` writes a strip of a real signal, in natural order.
    template <class Fill>
    void to_frequency(const Fill& fill, Index kept_strips, Real* spectrum, Phase phase) const {
        for (Index strip = 0; strip < tables_.space_strips; strip += 2) {
            fill(strip, pair_);
            if (strip + 1 < tables_.space_strips) {
                fill(strip + 1, pair_ + tables_.lanes);
            } else {
                tables_.strip_kernels.clear_half(tables_.down.length, pair_ + tables_.lanes);
            }
            transform_pair(strip, kept_strips, spectrum);
        }
        end_phase(phase);
        transform_strips(tables_.across.there, spectrum, kept_strips);
    }

    /// Its adjoint, which spoils `gradient`. It calls `take(strip, half_pair)`, with rows as an FFT leaves
    /// them.
    template <class Take>
    void to_space(Real* gradient, Index kept_strips, const Take& take, Phase phase) const {
        transform_strips(tables_.across.back, gradient, kept_strips);
        for (Index strip = 0; strip < tables_.space_strips; strip += 2) {
            restore_pair(strip, kept_strips, gradient);
            for (Index half = 0; half < std::min<Index>(2, tables_.space_strips - strip); ++half) {
                take(strip + half, StripRows{pair_ + half * tables_.lanes, tables_.down.there.output_rows});
            }
        }
        end_phase(phase);
    }

    /// Room for a wavelet's filtered strips, which is this thread's own.
    [[nodiscard]] FilteredStrips own_strips(const SparseFilter& filter) const {
        return {filter.strips, filtered_, tables_.across.strip_reals};
    }

    /// The first half of a convolution.
    void filter_strips(Real* spectrum, const SparseFilter& filter, Real scale,
                       const FilteredStrips& filtered) const;

    /// Comes before the strips of each wavelet.
    void clear_strip() const;

    // The second half, for one strip in space: its values in the FFT's order, or their modulus in natural
    // order.
    void convolve(const FilteredStrips& filtered, Index strip, Real* values) const;
    void take_modulus(const FilteredStrips& filtered, Index strip, Real* half_pair) const;

    /// The adjoint of `convolve`. It spoils `gradient`, and replaces what the strip was made from.
    void convolve_adjoint(const FilteredStrips& filtered, Index strip, Real* gradient) const;

    // The adjoint of `filter_strips`, in two stages.
    void transform_back(const FilteredStrips& filtered) const;
    void unfilter_strips(const FilteredStrips& filtered, const SparseFilter& filter, Real scale,
                         Real* spectrum_gradient) const;

    /// A strip in space that is free during the calls of `take`.
    [[nodiscard]] Real* spare_strip() const { return halves_[0]; }

private:
    void transform_pair(Index strip, Index kept_strips, Real* spectrum) const;
    void restore_pair(Index strip, Index kept_strips, Real* gradient) const;
    void transform_strips(const StripFft& fft, Real* first, Index count) const;
    [[nodiscard]] Index kept_frequencies(Index kept_strips) const;

    const CovarianceTables& tables_;
    const Job& job_;
    Real* filtered_;
    Real* gathered_;  ///< Its rows where the wavelet has no gain stay zero.
    Real* pair_;
    std::array<Real*, 2> halves_;
    Real* scratch_;
};

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
