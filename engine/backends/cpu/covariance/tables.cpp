#include "engine/backends/cpu/covariance/tables.h"

#include "engine/core/parallel.h"
#include "engine/steps/covariance/periodic_component.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {
namespace {

constexpr Index rows_in_a_piece = 128;

/// The rows of strips in which any gain matters.
CovarianceTables::SparseGains sparse(const SpectrumGrid& spectrum, const StripGrid& grid, Index lanes) {
    CovarianceTables::SparseGains found;
    const auto matters = [](double gain) { return std::abs(gain) > negligible.gain; };
    for (Index strip = 0; strip < grid.strips; ++strip) {
        for (Index y = 0; y < spectrum.rows; ++y) {
            const std::span gains = spectrum.values.subspan(
                y * spectrum.columns + strip * lanes, std::min(lanes, spectrum.columns - strip * lanes));
            if (std::ranges::any_of(gains, matters)) {
                found.rows.push_back(strip * grid.strip_reals + row_offset(y, lanes));
                std::ranges::transform(gains, std::back_inserter(found.gains), [&](double gain) {
                    return matters(gain) ? static_cast<Real>(gain) : Real{0};
                });
                found.gains.resize(found.rows.size() * lanes);
            }
        }
    }
    return found;
}

}  // namespace

CovarianceTables::CovarianceTables(const PlanKey& key, int threads, const Job& job)
    : strip_kernels(scatter_kernels()),
      kernels(covariance_kernels()),
      rows(key.input[2]),
      columns(key.input[3]),
      space(columns, rows, strip_kernels.lanes),
      frequency(rows, columns, strip_kernels.lanes),
      plane_reals(space.strips * space.strip_reals),
      lists(CovarianceLayout(key.settings)),
      moments(lists.on_host()),
      filters(lists.wavelets),
      products_of(lists.wavelets) {
    const CovarianceLayout layout(key.settings);
    parallel_for(lists.wavelets, threads, job, [&](Index number, int /*worker*/) {
        Buffer<double> gains(rows * columns);
        const SpectrumGrid spectrum{rows, columns, gains.span()};
        wavelet_spectrum(layout.bank.gabor(number), spectrum, job);
        filters[number] = sparse(spectrum, frequency, strip_kernels.lanes);
    });
    if (layout.smooth_border) {
        std::vector<double> gains = edge_gains(rows, columns);
        filters.push_back(sparse({rows, columns, gains}, frequency, strip_kernels.lanes));
    }
    for (Index number = 0; number < moments.product_count; ++number) {
        products_of[lists.products[number].wavelet].push_back(number);
    }
}

double CovarianceTables::estimated_bytes(const PlanKey& key) {
    // Supports shrink fourfold with each scale after the second, so all come to less than three grids an
    // angle. The edges take one.
    const CovarianceLayout layout(key.settings);
    return MomentLists::estimated_bytes(layout) +
           static_cast<double>((3 * layout.bank.orientations + 1) * key.input[2] * (key.input[3] + 16)) *
               (sizeof(Real) + 2);
}

Index CovarianceTables::piece_count(Index wavelet) const {
    return ceil_div(std::ssize(filters[wavelet].rows), rows_in_a_piece);
}

Support CovarianceTables::piece(Index wavelet, Index number, bool squared) const {
    const SparseGains& whole = filters[wavelet];
    const Index first = number * rows_in_a_piece;
    return {std::span(whole.rows).subspan(first, std::min(rows_in_a_piece, std::ssize(whole.rows) - first)),
            &whole.gains[first * strip_kernels.lanes], squared};
}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
