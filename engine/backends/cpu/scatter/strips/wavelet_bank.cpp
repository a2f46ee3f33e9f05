#include "engine/backends/cpu/scatter/strips/wavelet_bank.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/core/errors.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {
namespace {

/// Where the gains of one alias of a strip, and then of its mirror image, lie in a row of the whole spectrum.
/// A lane that is unused has −1.
struct GainColumns {
    GainColumns(const SpectrumGrid& spectrum, const AliasGrid& grid, Index strip, Index alias_number)
        : alias(alias_number), columns(2 * grid.lanes, -1) {
        const MirroredStrips strips = grid.strips();
        for (Index lane = 0; lane < grid.lanes; ++lane) {
            const Index output = strip * grid.lanes + lane;
            const Index column = grid.first_column(strip, alias) + lane;
            if (output < strips.columns) {
                columns[lane] = uncropped_index(column, grid.columns, spectrum.columns);
            }
            if (output > 0 && strips.columns - output >= strips.direct * grid.lanes) {
                columns[grid.lanes + lane] =
                    uncropped_index(grid.columns - column, grid.columns, spectrum.columns);
            }
        }
    }

    Index alias;
    std::vector<Index> columns;
};

/// A row of the cropped spectrum, with its gains and those of its mirror image.
struct GainRow {
    Index row;
    std::array<const double*, 2> lines;
};

// Coarse wavelets fill a small part of the spectrum, and the rest is not looked at.

std::vector<GainColumns> filled_aliases(const SpectrumGrid& spectrum, const AliasGrid& grid, Index strip) {
    std::vector<GainColumns> aliases;
    for (Index alias = 0; alias < grid.factor; ++alias) {
        GainColumns found(spectrum, grid, strip, alias);
        if (std::ranges::any_of(found.columns,
                                [&](Index at) { return at >= 0 && spectrum.may_fill_column(at); })) {
            aliases.push_back(std::move(found));
        }
    }
    return aliases;
}

/// By the output row that they add to.
std::vector<std::vector<GainRow>> filled_rows(const SpectrumGrid& spectrum, const AliasGrid& grid) {
    std::vector<std::vector<GainRow>> rows(grid.output_rows());
    for (Index row = 0; row < grid.rows; ++row) {
        const Index direct = uncropped_index(row, grid.rows, spectrum.rows);
        const Index mirror = uncropped_index(wrap(-row, grid.rows), grid.rows, spectrum.rows);
        if (spectrum.may_fill_row(direct) || spectrum.may_fill_row(mirror)) {
            rows[row % grid.output_rows()].push_back(
                {row,
                 {&spectrum.values[direct * spectrum.columns], &spectrum.values[mirror * spectrum.columns]}});
        }
    }
    return rows;
}

/// Writes a block's gains, and says whether any of them matters.
bool read_block(const GainRow& row, const GainColumns& alias, double scale, Real* gains) {
    const Index lanes = std::ssize(alias.columns) / 2;
    const Index* column = alias.columns.data();
    bool matters = false;
    for (const double* const line : row.lines) {
        for (const Index* const end = column + lanes; column != end; ++column) {
            const double gain = *column < 0 ? 0 : line[*column];
            matters |= std::abs(gain) > negligible.gain;
            *gains++ = static_cast<Real>(std::abs(gain) < negligible.weight ? 0 : gain * scale);
        }
    }
    return matters;
}

/// The terms of one strip, while its rows are still being read.
struct GrowingStrip {
    void add_row(const AliasGrid& grid, const std::vector<GainRow>& sources) {
        // The gains carry the inverse FFT's normalisation, and undo the doubling of a real pair.
        const double scale = 0.5 / static_cast<double>(grid.rows * grid.columns);
        std::array<Real, 2 * cache_line_reals> block;  // No vector is wider than a cache line.
        Index terms = 0;
        for (const GainRow& row : sources) {
            for (const GainColumns& alias : aliases) {
                if (read_block(row, alias, scale, block.data())) {
                    gains.insert(gains.end(), block.begin(), block.begin() + 2 * grid.lanes);
                    blocks.push_back(static_cast<std::uint32_t>(grid.block(number, alias.alias, row.row)));
                    ++terms;
                }
            }
        }
        if (runs.empty() || runs.back().terms != terms) {
            runs.push_back({0, terms});
        }
        ++runs.back().rows;
    }

    Index number;
    std::vector<GainColumns> aliases;
    std::vector<SparseWavelet::Run> runs;
    std::vector<std::uint32_t> blocks;
    std::vector<Real> gains;
};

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

SparseWavelet::SparseWavelet(const SpectrumGrid& spectrum, const AliasGrid& grid) : rows(grid.output_rows()) {
    std::vector<GrowingStrip> grown;
    grown.reserve(grid.strips().direct);
    for (Index strip = 0; strip < grid.strips().direct; ++strip) {
        grown.push_back({strip, filled_aliases(spectrum, grid, strip)});
    }
    // The spectrum is read along its rows. Going down each strip in turn would miss the cache at every block.
    for (const std::vector<GainRow>& sources : filled_rows(spectrum, grid)) {
        std::ranges::for_each(grown, [&](GrowingStrip& strip) { strip.add_row(grid, sources); });
    }
    for (GrowingStrip& strip : grown) {
        strips.push_back({std::ssize(blocks), std::move(strip.runs)});
        blocks.insert(blocks.end(), strip.blocks.begin(), strip.blocks.end());
    }
    blocks.shrink_to_fit();
    gains = Buffer<Real>(std::ssize(blocks) * 2 * grid.lanes);
    for (const GrowingStrip& strip : grown) {
        std::ranges::copy(strip.gains, gains.data() + strips[strip.number].first * 2 * grid.lanes);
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
    for (Index strip = 0; strip < grid.strips().direct; ++strip) {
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

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
