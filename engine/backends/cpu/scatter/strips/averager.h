#pragma once

#include "engine/backends/cpu/scatter/strips/strip_tables.h"
#include "engine/backends/plan.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {

/// Turns a real signal into a coefficient map: φ along x as each pair arrives, then along y. In a backward
/// pass it does the adjoint instead.
class Averager {
public:
    Averager(const StripTables& tables, Pass pass, Workspace& memory);

    /// Pair number `index` of a signal whose lanes run along y. For a spectral low-pass, it may already be
    /// `transformed` along x.
    void add(const StripLevel& level, Index index, const Real* pair, bool transformed = false);

    /// Once every pair has been added.
    void finish(const StripLevel& level, Real scale, Real* map);

    /// Spreads a map's gradient, times `scale`, along y.
    void spread(const StripLevel& level, Real scale, const Real* map_gradient);

    /// Spreads it along x too, for pair number `index` of the signal. The result lasts until the next call.
    [[nodiscard]] StripRows spread_pair(const StripLevel& level, Index index);

private:
    void low_pass(const LowPassMethod& method, const Real* pair, Index halves, bool transformed = false);

    /// Transposes square number `square` of one half of the last result. Rows beyond `rows` count as zeros.
    void transpose_result(Rows rows, Index square, Index half, Real* target) const;

    /// Between the two passes of the adjoint: pairs whose lanes run along y.
    [[nodiscard]] StripPlane half_spread() const;

    const StripTables& tables_;
    const ScatterKernels& kernels_;
    Real* between_;  ///< Between the two passes. Going forward, pairs whose lanes run along x.
    Real* spectrum_;
    Real* filtered_;
    Real* fft_scratch_;
};

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
