#pragma once

#include <span>

#include "engine/backends/cpu/separable/kernels.h"
#include "engine/steps/spatial_axes.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {

/// The tables and kernels of pooling or resizing, for one item of a batch.
struct WindowTables {
    using Geometry = VolumeGeometry<AxisTaps>;

    WindowTables(Geometry taps, WindowOperation operation);

    /// The most input rows under one output row.
    [[nodiscard]] Index most_source_rows() const {
        return geometry.depth().most_taps() * geometry.height().most_taps();
    }

    /// Lists the input rows under an output row in `rows`, which has room for the most.
    std::span<const SourceRow> source_rows(const Real* input, const Geometry::Row& row,
                                           SourceRow* rows) const;

    Geometry geometry;
    SeparableKernels kernels;
    ColumnTable columns;
    ColumnKernel merge_columns;
};

/// One call's division into tasks. A task is a run of output rows, counted flat across all volumes, within
/// one chunk of columns.
struct RowTasks {
    struct Task {
        Index first_row;
        Index end_row;
        const ColumnTable::Chunk& chunk;
    };

    RowTasks(const WindowTables& window_tables, Index batch, int threads);

    [[nodiscard]] Index count() const {
        return ceil_div(rows, task_rows) * std::ssize(tables.columns.chunks);
    }
    [[nodiscard]] Task task(Index index) const;

    /// An output that would not stay in the cache is written past it, which saves reading it first. `indices`
    /// may be null.
    [[nodiscard]] bool should_stream(const Real* output, const Index* indices) const;

    /// Whether the pass along a row would load beyond the input's end, which only the last rows risk.
    [[nodiscard]] bool overreads(const Real* input, const Real* row, const ColumnTable::Chunk& chunk) const {
        return row - input + chunk.source + chunk.read_size > input_size;
    }

    const WindowTables& tables;
    Index rows;
    Index input_size;
    Index task_rows;
    int workers;
};

inline std::span<const SourceRow> WindowTables::source_rows(const Real* input, const Geometry::Row& row,
                                                            SourceRow* rows) const {
    const auto& [depth, height, width] = geometry.axes;
    const AxisTaps::Span& slices = depth.spans[row.z];
    const AxisTaps::Span& lines = height.spans[row.y];
    const Real* const volume = input + row.volume * geometry.input_pixels() * geometry.channels;
    SourceRow* next = rows;
    for (Index i = 0; i < slices.count; ++i) {
        for (Index j = 0; j < lines.count; ++j) {
            const Index position =
                geometry.position(slices.first + i * depth.dilation, lines.first + j * height.dilation);
            *next++ = {volume + position * geometry.channels,
                       static_cast<Real>(depth.weight(slices, i) * height.weight(lines, j)), position};
        }
    }
    return {rows, next};
}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
