#include "engine/backends/cpu/scatter/strips/wavelet_bank.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/core/errors.h"

namespace scatterscope::cpu::PRECISION {
namespace {

/// One block of a cropped spectrum: up to two runs of the whole one, either side of the cropped middle.
struct BlockRuns {
    BlockRuns(const SpectrumGrid& spectrum, const AliasGrid& grid, Index strip, Index alias, Index row) {
        const Index first = grid.first_column(strip, alias);
        const Index width = std::min(grid.lanes, grid.output_columns() - strip * grid.lanes);
        const Index before_middle = std::clamp<Index>(ceil_div(grid.columns, 2) - first, 0, width);
        const double* const line =
            &spectrum.values[uncropped_index(row, grid.rows, spectrum.rows) * spectrum.columns];
        low = {line + first, line + first + before_middle};
        const double* const shifted = line + first + spectrum.columns - grid.columns;
        high = {shifted + before_middle, shifted + width};
    }

    [[nodiscard]] bool matters() const {
        const auto large = [](double gain) { return std::abs(gain) > negligible.gain; };
        return std::ranges::any_of(low, large) || std::ranges::any_of(high, large);
    }

    std::span<const double> low;
    std::span<const double> high;
};

Shape filled_aliases(const SpectrumGrid& spectrum, const AliasGrid& grid, Index strip) {
    Shape aliases;
    for (Index alias = 0; alias < grid.factor; ++alias) {
        const Index first = grid.first_column(strip, alias);
        for (Index column = first; column < std::min(first + grid.lanes, grid.columns); ++column) {
            if (spectrum.may_fill_column(uncropped_index(column, grid.columns, spectrum.columns))) {
                aliases.push_back(alias);
                break;
            }
        }
    }
    return aliases;
}

void add_row(std::vector<SparseWavelet::Run>& runs, Index terms) {
    if (runs.empty() || runs.back().terms != terms) {
        runs.push_back({0, terms});
    }
    ++runs.back().rows;
}

AliasColumn locate_column(const AliasGrid& grid, Index first) {
    const Index kept = half_spectrum_columns(grid.columns, grid.lanes);
    AliasColumn column;
    column.mirrored = std::min(first + grid.lanes, grid.columns) > kept;
    const Index start = column.mirrored ? grid.columns - first - grid.lanes + 1 : first;
    // Clamping only affects lanes past the end of the spectrum, whose gains are zero.
    const auto strip_of = [&](Index at) { return std::clamp<Index>(at, 0, kept - 1) / grid.lanes; };
    column.low_strip = strip_of(start);
    column.high_strip = strip_of(start + grid.lanes - 1);
    column.high_lanes = wrap(start, grid.lanes);
    column.inverse_lane_order.resize(grid.lanes);
    for (Index lane = 0; lane < grid.lanes; ++lane) {
        const Index source = start + (column.mirrored ? grid.lanes - 1 - lane : lane);
        column.lane_order.push_back(static_cast<Integer>(wrap(source, grid.lanes)));
        column.inverse_lane_order[column.lane_order.back()] = static_cast<Integer>(lane);
    }
    return column;
}

}  // namespace

Index half_spectrum_columns(Index columns, Index lanes) {
    return std::min(columns, round_up(columns / 2 + std::max<Index>(lanes / 2, 1), lanes));
}

SparseWavelet::SparseWavelet(const SpectrumGrid& spectrum, const AliasGrid& grid) {
    // Coarse wavelets fill a small part of the spectrum, and the rest is not looked at.
    std::vector<Shape> filled_rows(grid.output_rows());
    for (Index row = 0; row < grid.rows; ++row) {
        if (spectrum.may_fill_row(uncropped_index(row, grid.rows, spectrum.rows))) {
            filled_rows[row % grid.output_rows()].push_back(row);
        }
    }
    std::vector<BlockRuns> terms;
    for (Index strip = 0; strip < grid.output_strips(); ++strip) {
        const Shape aliases = filled_aliases(spectrum, grid, strip);
        StripTerms& strip_terms = strips.emplace_back(StripTerms{std::ssize(terms)});
        for (const Shape& rows : filled_rows) {
            const Index before = std::ssize(terms);
            for (const Index row : rows) {
                for (const Index alias : aliases) {
                    const BlockRuns runs(spectrum, grid, strip, alias, row);
                    if (runs.matters()) {
                        terms.push_back(runs);
                        blocks.push_back(static_cast<std::uint32_t>(grid.block(strip, alias, row)));
                    }
                }
            }
            add_row(strip_terms.runs, std::ssize(terms) - before);
        }
    }
    blocks.shrink_to_fit();

    // The gains carry the inverse FFT's normalisation, and the half that separating a real pair leaves out.
    const double scale = 0.5 / static_cast<double>(grid.rows * grid.columns);
    const auto scaled = [scale](double gain) {
        return std::abs(gain) < negligible.weight ? Real{0} : static_cast<Real>(gain * scale);
    };
    gains = Buffer<Real>(std::ssize(terms) * grid.lanes);
    Real* next = gains.data();
    for (const BlockRuns& runs : terms) {
        Real* const end = next + grid.lanes;
        next = std::ranges::transform(runs.low, next, scaled).out;
        next = std::ranges::transform(runs.high, next, scaled).out;
        next = std::ranges::fill(next, end, Real{0});
    }
}

WaveletBank::WaveletBank(std::vector<SparseWavelet> by_orientation, const AliasGrid& grid,
                         const std::vector<RowOffset>& spectrum_rows)
    : wavelets(std::move(by_orientation)) {
    std::vector<bool> needed(grid.block_count());
    for (const SparseWavelet& wavelet : wavelets) {
        for (const std::uint32_t block : wavelet.blocks) {
            needed[block] = true;
        }
    }
    std::vector<std::uint32_t> gathered_offset(grid.block_count());
    for (Index strip = 0; strip < grid.output_strips(); ++strip) {
        for (Index alias = 0; alias < grid.factor; ++alias) {
            AliasColumn column = locate_column(grid, grid.first_column(strip, alias));
            for (Index row = 0; row < grid.rows; ++row) {
                if (needed[grid.block(strip, alias, row)]) {
                    gathered_offset[grid.block(strip, alias, row)] =
                        static_cast<std::uint32_t>(gathered_blocks++ * 2 * grid.lanes);
                    const Index kept_row = column.mirrored ? wrap(-row, grid.rows) : row;
                    column.rows.push_back(spectrum_rows[kept_row]);
                    column.natural_rows.push_back(row_offset(kept_row, grid.lanes));
                }
            }
            if (!column.rows.empty()) {
                columns.push_back(std::move(column));
            }
        }
    }
    if (gathered_blocks * 2 * grid.lanes > std::numeric_limits<std::uint32_t>::max()) {
        throw Refusal(
            "the cpu back end scatters planes of under 2^31 pixels, with their padding; lower the size");
    }
    for (SparseWavelet& wavelet : wavelets) {
        for (std::uint32_t& block : wavelet.blocks) {
            block = gathered_offset[block];
        }
    }
}

}  // namespace scatterscope::cpu::PRECISION
