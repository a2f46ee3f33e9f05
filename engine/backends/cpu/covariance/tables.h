#pragma once

#include "engine/backends/cpu/covariance/kernels.h"
#include "engine/backends/plan.h"
#include "engine/steps/covariance/covariance_step.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {

/// A plane in strips, with its lanes along one axis and its rows, in their natural order, along the other.
struct StripGrid {
    StripGrid(Index row_count, Index lane_count, Index lanes)
        : fft(row_count, lanes),
          natural_rows(consecutive_rows(row_count, lanes)),
          strips(ceil_div(lane_count, lanes)),
          strip_reals(2 * lanes * round_up(row_count, lanes)) {}

    StripFft fft;  ///< Down a strip.
    std::vector<RowOffset> natural_rows;
    Index strips;
    Index strip_reals;
};

struct CovarianceTables {
    CovarianceTables(const PlanKey& key, int threads, const Job& job);

    static double estimated_bytes(const PlanKey& key);

    /// With a smooth border, the gains of the edge jumps follow the wavelets' as one more filter.
    [[nodiscard]] bool smooth_border() const { return std::ssize(filters) > moments.wavelets; }
    [[nodiscard]] Index edge_filter() const { return moments.wavelets; }

    /// A wavelet's support comes in pieces that stay in the cache while all its products are taken.
    [[nodiscard]] Index piece_count(Index wavelet) const;
    [[nodiscard]] Support piece(Index wavelet, Index number, bool squared) const;

    struct SparseGains {
        std::vector<Index> rows;
        std::vector<Real> gains;
    };

    ScatterKernels strip_kernels;
    CovarianceKernels kernels;
    Index rows;
    Index columns;
    StripGrid space;      ///< Lanes run along y.
    StripGrid frequency;  ///< Lanes run along x.
    Index plane_reals;    ///< Of either.
    MomentLists lists;
    MomentTables moments;
    std::vector<SparseGains> filters;
    std::vector<std::vector<Index>> products_of;  ///< Each wavelet.
};

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
