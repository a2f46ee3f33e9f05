#pragma once

#include "engine/backends/cpu/scatter/strips/strip_tables.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {

/// Takes an `Averager`'s place where each plane has its own region to be averaged over.
class MaskedAverager {
public:
    MaskedAverager(const StripTables& tables, Workspace& memory);

    static Index reals(const ScatterGeometry& geometry, Index lanes);

    void take(const Real* flags);

    /// Pair number `index` of a signal whose lanes run along y. They come in order.
    void add(const Layer& layer, Index index, const Real* pair);

    /// Once every pair has been added. It is NaN where the region is empty.
    [[nodiscard]] Real mean(const Layer& layer) const;

    /// The gradient of one pair of a signal, from that of its mean. It lasts until the next call.
    [[nodiscard]] StripRows spread_pair(const Layer& layer, Index index, Real gradient);

private:
    struct Region {
        const Layer* layer;  ///< The first whose last scale is this one.
        Real* inside;        ///< 1 or 0, in pairs as a signal is.
        double count = 0;
    };

    [[nodiscard]] Index pair_reals(const Layer& layer) const;

    const StripTables& tables_;
    std::vector<Region> regions_;  ///< By last scale, from −1.
    Real* spread_;
    double sum_ = 0;
};

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
