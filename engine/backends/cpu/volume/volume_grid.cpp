#include "engine/backends/cpu/volume/volume_grid.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {
namespace {

/// An inverse DFT is a forward one that is read backwards.
std::vector<RowOffset> sample_rows_of(const StripFft& inverse) {
    std::vector<RowOffset> rows = inverse.output_rows;
    std::reverse(rows.begin() + 1, rows.end());
    return rows;
}

/// In natural order, or as 0, 1, −1, 2, …
Shape frequencies_of(Index length, bool by_size) {
    Shape all(length);
    for (Index row = 0; row < length; ++row) {
        all[row] = !by_size ? row : wrap(row % 2 == 1 ? (row + 1) / 2 : -row / 2, length);
    }
    return all;
}

/// An odd count of rows keeps neighbouring strips out of the same sets of the cache.
Index odd_rows(Index count, Index lanes) {
    return 2 * lanes * (count | 1);
}

}  // namespace

VolumeAxis VolumeAxis::by_samples(Index length, Index lanes) {
    StripFft forward(length, lanes);
    const std::vector<RowOffset> rows = row_numbers(forward.output_rows, lanes);
    VolumeAxis axis{std::move(forward), {rows, lanes}, {}, {}, Shape(length)};
    axis.sample_rows = sample_rows_of(axis.inverse);
    for (Index k = 0; k < length; ++k) {
        axis.frequencies[rows[k]] = k;
    }
    return axis;
}

VolumeAxis VolumeAxis::by_frequencies(const Shape& frequencies, Index lanes) {
    std::vector<RowOffset> rows(frequencies.size());
    for (RowOffset row = 0; const Index k : frequencies) {
        rows[k] = row++;
    }
    const StripFft inverse(rows, lanes);
    const std::vector<RowOffset> samples = sample_rows_of(inverse);
    VolumeAxis axis{{row_numbers(samples, lanes), lanes}, inverse, samples, {}, frequencies};
    for (const Index k : frequencies) {
        axis.frequency_rows.push_back(axis.forward.output_rows[k]);
    }
    return axis;
}

VolumeSizes::VolumeSizes(const Shape& input, Index vector_lanes)
    : lanes(vector_lanes),
      depth(input.end()[-3]),
      rows(input.end()[-2]),
      columns(input.back()),
      slabs(depth / 2 + 1),
      x_strips(ceil_div(columns, lanes)),
      y_strips(ceil_div(rows, lanes)),
      pairs(ceil_div(rows, 2)),
      pairs_of_a_task(ceil_div(2048, depth)),
      spectrum_strip(odd_rows(x_strips * lanes, lanes)),
      spectrum_slab(y_strips * spectrum_strip),
      mixed_strip(odd_rows(round_up(y_strips * lanes, 2), lanes)),
      mixed_slab(odd_rows(x_strips * mixed_strip / (2 * lanes), lanes)),
      pair_reals(2 * lanes * depth) {}

VolumeGrid::VolumeGrid(const VolumeSizes& sizes)
    : VolumeSizes(sizes),
      z(VolumeAxis::by_frequencies(frequencies_of(depth, false), lanes)),
      y(VolumeAxis::by_frequencies(frequencies_of(rows, true), lanes)),
      x(VolumeAxis::by_samples(columns, lanes)),
      whole(slabs, y_strips) {}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
