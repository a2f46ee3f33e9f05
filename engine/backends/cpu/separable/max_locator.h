#pragma once

#include <cmath>
#include <limits>

#include "engine/backends/cpu/separable/window_tables.h"
#include "engine/backends/plan.h"
#include "engine/core/parallel.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {

/// Max pooling that also says where each maximum lies. The tables must outlive it.
class MaxLocator {
public:
    explicit MaxLocator(const WindowTables& tables)
        : tables_(tables), most_rows_(tables.most_source_rows()) {}

    [[nodiscard]] Index workspace_bytes(Index batch, int threads) const {
        Workspace memory;
        make_workers(RowTasks(tables_, batch, threads).workers, memory, [&] { return take_rows(memory); });
        return memory.used();
    }

    void apply(const Real* input, Real* maxima, Index* indices, const Context& context) const {
        const RowTasks tasks(tables_, context.batch, context.threads);
        const bool stream = tasks.should_stream(maxima, indices);
        Workspace memory = context.workspace;
        const auto rows = make_workers(tasks.workers, memory, [&] { return take_rows(memory); });
        parallel_for(tasks.count(), tasks.workers, context.job, [&](Index index, int worker) {
            const auto [first_row, end_row, chunk] = tasks.task(index);
            WindowTables::Geometry::Row row = tables_.geometry.output_row(first_row);
            for (Index number = first_row; number < end_row; ++number, tables_.geometry.advance(row)) {
                const Index at = number * tables_.geometry.output_row_size() + chunk.target;
                locate(tasks, input, tables_.source_rows(input, row, rows[worker]), chunk, maxima + at,
                       indices + at, stream);
            }
            if (stream) {
                tables_.kernels.finish_streaming();
            }
        });
    }

    /// One thread's room for the input rows under an output row.
    [[nodiscard]] SourceRow* take_rows(Workspace& memory) const { return memory.take<SourceRow>(most_rows_); }

    /// One chunk of the output row over `rows`.
    void locate(const RowTasks& tasks, const Real* input, std::span<const SourceRow> rows,
                const ColumnTable::Chunk& chunk, Real* maxima, Index* indices, bool stream) const {
        if (tables_.columns.method != ColumnTable::Method::Single && !rows.empty() &&
            !tasks.overreads(input, rows.back().values, chunk) &&
            rows.back().position - rows.front().position + chunk.read_size <=
                std::numeric_limits<std::int32_t>::max()) {
            tables_.kernels.locate_maxima(tables_.columns, chunk, rows, maxima, indices, stream);
        } else {
            locate_singly(chunk, rows, maxima, indices);
        }
    }

private:
    /// For the rows that the kernels cannot take.
    void locate_singly(const ColumnTable::Chunk& chunk, std::span<const SourceRow> rows, Real* maxima,
                       Index* indices) const {
        const AxisTaps& width = tables_.columns.axis;
        const Index channels = tables_.columns.channels;
        for (Index output = 0; output < chunk.target_size; ++output) {
            const AxisTaps::Span& span = width.spans[(chunk.target + output) / channels];
            const Index channel = (chunk.target + output) % channels;
            Real best = -std::numeric_limits<Real>::infinity();
            Index position = rows.empty() || span.count == 0 ? -1 : rows.front().position + span.first;
            for (const SourceRow& row : rows) {
                for (Index tap = 0, x = span.first; tap < span.count; ++tap, x += width.dilation) {
                    if (const Real value = row.values[x * channels + channel];
                        value > best || std::isnan(value)) {
                        best = value;
                        position = row.position + x;
                    }
                }
            }
            maxima[output] = best;
            indices[output] = position;
        }
    }

    const WindowTables& tables_;
    Index most_rows_;
};

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
