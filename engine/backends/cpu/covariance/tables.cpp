#include "engine/backends/cpu/covariance/tables.h"

#include <numeric>

#include "engine/core/parallel.h"
#include "engine/steps/covariance/periodic_component.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {

StripAxis::StripAxis(Index count, Index lanes)
    : length(count),
      spare_row(row_offset(round_up(count, lanes), lanes)),
      // The further rows keep the same row of different strips out of one set of the cache.
      strip_reals(spare_row + row_offset(9, lanes)),
      there(count, lanes),
      back(row_numbers(there.output_rows, lanes), lanes),
      natural_rows(consecutive_rows(count, lanes)),
      there_rows(there.output_rows),
      back_rows(back.output_rows) {
    for (std::vector<RowOffset>* const rows : {&natural_rows, &there_rows, &back_rows}) {
        rows->resize(round_up(count, lanes), spare_row);
    }
}

CovarianceTables::CovarianceTables(const PlanKey& key, int threads, const Job& job)
    : strip_kernels(scatter_kernels()),
      kernels(covariance_kernels()),
      lanes(strip_kernels.lanes),
      down(key.input[2], lanes),
      across(key.input[3], lanes),
      space_strips(ceil_div(across.length, lanes)),
      half_strips(ceil_div(down.length / 2 + 1, lanes)),
      spectrum_reals(half_strips * across.strip_reals),
      layout(key.settings, key.input[1]),
      lists(layout),
      moments(lists.on_host()),
      masked(key.masked),
      filters(moments.wavelets),
      kept_strips(layout.bank.scales, 1) {
    place_lanes();
    for (Index strip = 0; strip < half_strips; ++strip) {
        whole_half.push_back(filtered_strip(strip, strip, false));
    }
    parallel_for(moments.wavelets, threads, job, [&](Index number, int /*worker*/) {
        Buffer<double> gains(pixels());
        wavelet_spectrum(layout.bank.gabor(number), {down.length, across.length, gains.span()}, job);
        filters[number] = filter_of(gains.span());
    });
    for (Index wavelet = 0; wavelet < moments.wavelets; ++wavelet) {
        const std::vector<StripSupport>& supports = filters[wavelet].supports;
        for (Index& kept : std::span(kept_strips).first(wavelet / moments.angles + 1)) {
            kept = std::max(kept, supports.empty() ? 0 : supports.back().strip + 1);
        }
    }
    for (Index scale = 0; scale < layout.bank.scales; ++scale) {
        for (Index strip = 0; strip < kept_strips[scale]; ++strip) {
            product_tasks.push_back({scale, strip});
        }
    }
    if (layout.smooth_border) {
        place_edge_gains();
    }
}

void CovarianceTables::place_lanes() {
    for (Index k = 0; k < half_strips * lanes; ++k) {
        for (const Index side : {0, 1}) {
            // A lane that is not in the spectrum has no gain, so its gradient may come from any row.
            const bool real = side == 0 ? 2 * k <= down.length : k > 0 && 2 * k < down.length;
            const Index row = !real ? 0 : wrap(side == 0 ? k : -k, down.length);
            lane_rows.at(side).push_back(real ? down.natural_rows[row] : down.spare_row);
            lane_rows.at(2 + side).push_back(down.back_rows[row]);
        }
    }
}

void CovarianceTables::place_edge_gains() {
    const std::vector<double> gains = scatterscope::edge_gains({down.length, across.length});
    edge_gains.resize(spectrum_reals);
    for (Index k = 0; 2 * k <= down.length; ++k) {
        for (Index x = 0; x < across.length; ++x) {
            Real* const lane = &edge_gains[k / lanes * across.strip_reals + across.there_rows[x] + k % lanes];
            lane[0] = lane[lanes] = static_cast<Real>(gains[k * across.length + x]);
        }
    }
}

double CovarianceTables::estimated_bytes(const PlanKey& key) {
    // Supports shrink fourfold with each scale after the second, so all come to less than three grids an
    // angle. The edges take one.
    const CovarianceLayout layout(key.settings, key.input[1]);
    return MomentLists::estimated_bytes(layout) +
           static_cast<double>((3 * layout.bank.orientations + 1) * (key.input[2] + 32) *
                               (key.input[3] + 16)) *
               (sizeof(Real) + 2);
}

FilteredStrip CovarianceTables::filtered_strip(Index source, Index strip, bool mirrored) const {
    return {source, mirrored, &lane_rows.at(mirrored ? 1 : 0)[strip * lanes],
            &lane_rows.at(mirrored ? 3 : 2)[strip * lanes]};
}

std::array<bool, 2> CovarianceTables::gather_gains(std::span<const double> spectrum, Index strip,
                                                   std::span<Real> gains, std::span<double> largest) const {
    std::array<bool, 2> has_side{};
    std::ranges::fill(gains, Real{0});
    for (Index slot = 0; slot < 2 * lanes; ++slot) {
        const Index side = slot / lanes;
        const Index k = strip * lanes + slot % lanes;
        const Index count = lane_rows.at(side)[k] != down.spare_row ? across.length : 0;
        const double* const row = &spectrum[wrap(side == 0 ? k : -k, down.length) * across.length];
        for (Index x = 0; x < count; ++x) {
            if (const double gain = row[side == 0 || x == 0 ? x : count - x];
                std::abs(gain) > negligible.gain) {
                gains[2 * lanes * x + slot] = static_cast<Real>(gain);
                largest[x] = std::max(largest[x], std::abs(gain));
                has_side.at(side) = true;
            }
        }
    }
    return has_side;
}

SparseFilter CovarianceTables::filter_of(std::span<const double> spectrum) const {
    // C11 is divided by more than the moduli's power, so a smaller squared gain adds less than this to it.
    const double strong_gain = std::sqrt(negligible.gain / 10);
    std::vector<int> as_stored(across.length);
    std::iota(as_stored.begin(), as_stored.end(), 0);
    std::ranges::sort(as_stored, {}, [this](int x) { return across.there_rows[x]; });
    SparseFilter filter;
    std::vector<Real> gains(2 * lanes * across.length);
    for (Index strip = 0; strip < half_strips; ++strip) {
        std::vector<double> largest(across.length);
        const std::array<bool, 2> has_side = gather_gains(spectrum, strip, gains, largest);
        StripSupport support{strip};
        const auto keep = [&](double over, double up_to) {
            std::ranges::copy_if(as_stored, std::back_inserter(support.frequencies),
                                 [&](int x) { return largest[x] > over && largest[x] <= up_to; });
        };
        keep(strong_gain, INFINITY);
        support.strong = std::ssize(support.frequencies);
        keep(0, strong_gain);
        support.gains.reserve(2 * lanes * support.frequencies.size());
        for (const int x : support.frequencies) {
            support.rows.push_back(across.there_rows[x]);
            std::copy_n(&gains[2 * lanes * x], 2 * lanes, std::back_inserter(support.gains));
        }
        for (const Index side : {0, 1}) {
            if (has_side.at(side)) {
                filter.strips.push_back(filtered_strip(std::ssize(filter.supports), strip, side == 1));
            }
        }
        if (!support.rows.empty()) {
            filter.supports.push_back(std::move(support));
        }
    }
    return filter;
}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
