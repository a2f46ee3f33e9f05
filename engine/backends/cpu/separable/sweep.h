#pragma once

#include <span>

#include "engine/backends/cpu/separable/kernels.h"
#include "engine/steps/volume_geometry.h"

namespace scatterscope::cpu {

/// What every pass over an output shares: its tables, its kernels, and its division into tasks. A task is a
/// run of output rows, counted flat across all volumes, within one chunk of columns.
struct Sweep {
    using Geometry = VolumeGeometry<AxisTaps>;

    struct Task {
        Index first_row;
        Index end_row;
        const ColumnTable::Chunk& chunk;
    };

    /// `output_bytes` is for each element of the output, with its index if it has one.
    Sweep(Geometry taps, Reduction reduction, int threads, Index output_bytes);

    [[nodiscard]] Index task_count() const {
        return ceil_div(geometry.output_rows(), task_rows) * std::ssize(columns.chunks);
    }
    [[nodiscard]] Task task(Index index) const;

    /// The most input rows under one output row.
    [[nodiscard]] Index most_source_rows() const {
        return geometry.depth().most_taps() * geometry.height().most_taps();
    }

    /// Lists the input rows under an output row in `rows`, which has room for the most.
    std::span<const SourceRow> source_rows(const float* input, const Geometry::Row& row,
                                           std::span<SourceRow> rows) const;

    /// Whether the pass along a row would load beyond the input's end, which only the last rows risk.
    [[nodiscard]] bool overreads(const float* input, const float* row,
                                 const ColumnTable::Chunk& chunk) const {
        return row - input + chunk.source + chunk.read_size > input_size;
    }

    Geometry geometry;
    SeparableKernels kernels;
    ColumnTable columns;
    ColumnKernel merge_columns;
    Index input_size;
    Index task_rows;
    int workers;

    /// An output that would not stay in the cache is written past it, which saves reading it first.
    bool stream;
};

inline std::span<const SourceRow> Sweep::source_rows(const float* input, const Geometry::Row& row,
                                                     std::span<SourceRow> rows) const {
    const auto& [depth, height, width] = geometry.axes;
    const AxisTaps::Span& slices = depth.spans[row.z];
    const AxisTaps::Span& lines = height.spans[row.y];
    const float* const volume = input + row.volume * geometry.input_pixels() * geometry.channels;
    auto next = rows.begin();
    for (Index i = 0; i < slices.count; ++i) {
        for (Index j = 0; j < lines.count; ++j) {
            const Index position =
                geometry.position(slices.first + i * depth.dilation, lines.first + j * height.dilation);
            *next++ = {volume + position * geometry.channels,
                       static_cast<float>(depth.weight(slices, i) * height.weight(lines, j)), position};
        }
    }
    return {rows.begin(), next};
}

}  // namespace scatterscope::cpu
