#pragma once

// In space, a strip holds some columns, and its rows are y. In frequency, it holds some of the first half of
// the frequencies down, and its rows are the frequencies across, as the FFT left them. Nothing is reordered:
// a gradient lies as its value does, and a second FFT starts from that order.

#include "engine/backends/cpu/covariance/kernels.h"
#include "engine/backends/plan.h"
#include "engine/steps/covariance/covariance_step.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {

/// The FFTs along one axis, down strips.
struct StripAxis {
    StripAxis(Index count, Index lanes);

    Index length;
    RowOffset spare_row;  ///< It stands in for the rows beyond the length.
    Index strip_reals;
    StripFft there;
    StripFft back;  ///< From the order that `there` leaves.

    // The rows in each of the three orders. They go on with the spare one, up to a multiple of the lanes.
    std::vector<RowOffset> natural_rows;
    std::vector<RowOffset> there_rows;
    std::vector<RowOffset> back_rows;
};

/// Where a wavelet has any gain, in one strip of a half spectrum.
struct StripSupport {
    Index strip;
    std::vector<int> frequencies;
    std::vector<RowOffset> rows;
    std::vector<Real> gains;  ///< As in `WeightedRows`.
    Index strong;             ///< So many come first. In the rest, the square of the gain is negligible.

    [[nodiscard]] WeightedRows all(bool squared) const { return {rows, gains.data(), squared}; }
    [[nodiscard]] WeightedRows strongest() const { return {Rows(rows).first(strong), gains.data(), true}; }
};

struct SparseFilter {
    /// Null if it has no gain there.
    [[nodiscard]] const StripSupport* support_in(Index strip) const {
        const auto found = std::ranges::find(supports, strip, &StripSupport::strip);
        return found != supports.end() ? &*found : nullptr;
    }

    std::vector<StripSupport> supports;
    std::vector<FilteredStrip> strips;
};

struct CovarianceTables : Uncopyable {
    CovarianceTables(const PlanKey& key, int threads, const Job& job);

    static double estimated_bytes(const PlanKey& key);

    [[nodiscard]] Index pixels() const { return down.length * across.length; }
    /// A half spectrum comes out of a real pair doubled. With this, its sums are means over pixels.
    [[nodiscard]] double spectrum_scale() const { return 0.5 / static_cast<double>(pixels()); }

    ScatterKernels strip_kernels;
    CovarianceKernels kernels;
    Index lanes;
    StripAxis down;
    StripAxis across;
    Index space_strips;
    Index half_strips;
    Index spectrum_reals;
    CovarianceLayout layout;
    MomentLists lists;
    MomentTables moments;
    bool masked;

    /// The rows in space of each lane of the half spectrum, and of its mirror image; then of their gradients.
    std::array<std::vector<RowOffset>, 4> lane_rows;
    std::vector<FilteredStrip> whole_half;  ///< Every strip, and no mirror image.
    std::vector<SparseFilter> filters;
    Shape kept_strips;  ///< For a modulus of each scale: those that any wavelet which it meets will read.
    std::vector<std::array<Index, 2>> product_tasks;  ///< Each scale, with each strip that it reaches.
    std::vector<Real> edge_gains;                     ///< Laid out as a spectrum. None for a periodic border.

private:
    [[nodiscard]] FilteredStrip filtered_strip(Index source, Index strip, bool mirrored) const;
    [[nodiscard]] SparseFilter filter_of(std::span<const double> spectrum) const;
    /// A strip's gains, and the largest of each row. Returns whether the strip and its mirror image have any.
    [[nodiscard]] std::array<bool, 2> gather_gains(std::span<const double> spectrum, Index strip,
                                                   std::span<Real> gains, std::span<double> largest) const;
    void place_lanes();
    void place_edge_gains();
};

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
