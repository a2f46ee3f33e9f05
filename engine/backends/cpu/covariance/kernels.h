#pragma once

#include "engine/backends/cpu/scatter/kernels.h"
#include "engine/core/complex_pair.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {

/// Some rows of a strip of a half spectrum. For each there are two vectors of gains: those at its
/// frequencies, and those at their opposites, where a real signal's spectrum has the conjugate.
struct WeightedRows {
    Rows rows;
    const Real* gains;
    bool squared = false;  ///< Whether the weights are the gains' squares.
};

/// The same strip of several signals.
struct Strips {
    Real* start;
    Index stride;
    Index count;
};

/// A matrix whose rows lie `stride` apart.
template <class T>
struct ComplexMatrix {
    ComplexPair<T>* start;
    Index stride;
};

/// A strip of a whole spectrum, once it has been transformed down its rows. It is made from a strip of the
/// half spectrum, or from that strip's mirror image.
struct FilteredStrip {
    Index source;  ///< That strip, in a `SparseFilter`'s list.
    bool mirrored;
    const RowOffset* rows;  ///< For each lane: its row in a strip in space.
    const RowOffset* gradient_rows;
};

struct FilteredStrips {
    std::span<const FilteredStrip> list;
    Real* start;
    Index stride;
};

struct CovarianceKernels {
    /// Adds Σ first · conj(second) · weight to each element of the matrix. If the two are the same signals,
    /// it leaves out most of what lies under the diagonal.
    void (*add_products)(const WeightedRows& weights, Strips firsts, Strips seconds,
                         ComplexMatrix<double> sums);

    /// Its adjoint: adds the conjugate of each first's gradient to `targets`, given the sums' gradients.
    void (*add_gradients)(const WeightedRows& weights, Strips targets, Strips seconds,
                          ComplexMatrix<Real> factors);

    /// Adds scale · gain · conj(source) to the target, at each of `frequencies`. Their gains are two vectors
    /// apart.
    void (*add_conjugates)(std::span<const int> frequencies, const Real* gains, Real scale, StripRows source,
                           StripRows target);
    decltype(add_conjugates) store_conjugates;  ///< The same, in place of what the target held.

    /// Transposes `lanes` rows of each filtered strip into a strip in space, and the reverse for gradients.
    void (*gather_strips)(const FilteredStrips& filtered, const RowOffset* rows, Real* strip);
    void (*scatter_strips)(const FilteredStrips& filtered, const RowOffset* rows, const Real* strip);
};

/// For the instruction set that is active now.
CovarianceKernels covariance_kernels();

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
