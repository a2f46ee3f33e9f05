#pragma once

#include "engine/backends/cpu/scatter/kernels.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {

/// A filter along one strip of a spectrum, as a short sum of products: of a number for each row, and of a
/// vector for the whole strip.
struct StripGains {
    Index rows;
    Index terms;
    const Real* of_rows;   ///< [row][term]
    const Real* of_lanes;  ///< [term][lane], and then one vector of the gains in `nyquist_row`.
    Index nyquist_row;     ///< Or −1.
    bool imaginary;        ///< Whether the gains are times i.
};

/// The first `count` frequencies of two real columns, whose rows are neighbours in each slab.
struct ColumnPair {
    Real* start;
    Index slab_reals;
    Index count;
};

/// The arrays that have a `count` hold whole vectors.
struct VolumeKernels {
    void (*filter)(const StripGains& gains, const Real* source, Real* target);
    void (*add_filter_adjoint)(const StripGains& gains, const Real* source, Real* target);

    /// Makes the spectrum of first + i · second, in natural order. It leaves the rows of other frequencies.
    void (*join_columns)(const ColumnPair& columns, Index length, Real* strip);
    /// The reverse, times 2 · `scale`, from a strip that has its frequencies in `rows`.
    void (*split_columns)(const Real* strip, Rows rows, Real scale, const ColumnPair& columns);

    void (*add_squares)(const Real* values, Index count, bool first, bool take_root, Real* sums);
    void (*multiply)(const Real* factors, Index count, Real* values);

    /// Σ |value|^power
    double (*sum_of_powers)(const Real* values, Index count, Real power);
    /// Adds factor · |value|^power / value, where the value is not too faint.
    void (*add_slopes)(const Real* values, Index count, Real power, Real factor, Real* slopes);
    /// Replaces each modulus by its slope over itself, or by zero if it is too faint.
    void (*weigh_moduli)(const Real* slopes, Index count, Real* moduli);
};

/// For the instruction set that is active now.
VolumeKernels volume_kernels();

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
