#include "engine/backends/cpu/separable/separable_filter.h"

#include <algorithm>
#include <bit>

#include "engine/core/parallel.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {
namespace {

/// Whole cache lines, and an odd number of them, so that neighbouring rows do not compete for cache sets.
Index padded_stride(Index reals) {
    return (ceil_div(reals, cache_line_reals) | 1) * cache_line_reals;
}

// How far ahead short rows are fetched: about a memory latency's worth, several times over.
constexpr Index lead_reals = 2048;

/// The new input rows under a block of output rows, to be fetched early. That pays only if no row is skipped.
Index lookahead_rows(const AxisTaps& height) {
    const bool pays = height.inputs <= height.outputs() * std::min<Index>(height.most_taps() + 1, 4);
    return pays ? (row_block * height.inputs + height.outputs() / 2) / height.outputs() : 0;
}

}  // namespace

SeparableFilter::SeparableFilter(WindowTables::Geometry taps, WindowOperation operation)
    : tables_(std::move(taps), operation),
      most_rows_(std::max({tables_.most_source_rows(), tables_.geometry.depth().most_taps(),
                           tables_.geometry.height().most_taps()})),
      lookahead_rows_(lookahead_rows(tables_.geometry.height())) {
    const AxisTaps& height = tables_.geometry.height();
    if (tables_.geometry.depth().is_identity() && height.is_identity()) {
        run_task_ = &SeparableFilter::columns_only;
    } else if (height.outputs() > height.inputs && height.dilation == 1) {
        run_task_ = &SeparableFilter::columns_then_rows;
        ring_rows_ = static_cast<Index>(std::bit_ceil<std::uint64_t>(height.most_taps() + row_block));
    }
    for (const ColumnTable::Chunk& chunk : tables_.columns.chunks) {
        line_stride_ = std::max(line_stride_, padded_stride(chunk.read_size));
        ring_stride_ = std::max(ring_stride_, padded_stride(chunk.target_size));
    }
}

std::vector<SeparableFilter::Worker> SeparableFilter::lay_out(const RowTasks& tasks, bool stream,
                                                              Workspace& memory) const {
    return make_workers(tasks.workers, memory, [&] {
        return Worker{tasks, stream, memory.take<SourceRow>(most_rows_),
                      memory.take<Real>(row_block * line_stride_),
                      memory.take<Real>(ring_rows_ * ring_stride_)};
    });
}

Index SeparableFilter::workspace_bytes(Index batch, int threads) const {
    Workspace memory;
    std::ignore = lay_out({tables_, batch, threads}, false, memory);
    return memory.used();
}

void SeparableFilter::apply(const Real* input, Real* output, const Context& context) const {
    const RowTasks tasks(tables_, context.batch, context.threads);
    const bool stream = tasks.should_stream(output, nullptr);
    Workspace memory = context.workspace;
    const std::vector<Worker> workers = lay_out(tasks, stream, memory);
    parallel_for(tasks.count(), tasks.workers, context.job, [&](Index index, int worker) {
        const Task task = tasks.task(index);
        (this->*run_task_)(input, output + task.chunk.target, task, workers[worker]);
        if (stream) {
            tables_.kernels.finish_streaming();
        }
    });
}

void SeparableFilter::columns_only(const Real* input, Real* output, const Task& task,
                                   const Worker& worker) const {
    const Index source_stride = tables_.geometry.input_row_size();
    const Index target_stride = tables_.geometry.output_row_size();
    Index end = task.end_row;
    while (end > task.first_row &&
           worker.tasks.overreads(input, input + (end - 1) * source_stride, task.chunk)) {
        --end;
    }
    tables_.merge_columns(tables_.columns, task.chunk,
                          {input + task.first_row * source_stride + task.chunk.source, source_stride,
                           output + task.first_row * target_stride, target_stride, end - task.first_row},
                          worker.stream);
    rows_then_columns(input, output, {end, task.end_row, task.chunk}, worker);
}

void SeparableFilter::rows_then_columns(const Real* input, Real* output, const Task& task,
                                        const Worker& worker) const {
    const Index target_stride = tables_.geometry.output_row_size();
    const Index stride = tables_.geometry.input_row_size();
    const Index lead =
        task.chunk.source + (1 + (lead_reals - 1) / std::max<Index>(task.chunk.source_size, 1)) * stride;
    const Index reals_per_group = ceil_div(task.chunk.source_size, task.chunk.end - task.chunk.first);
    WindowTables::Geometry::Row row = tables_.geometry.output_row(task.first_row);
    for (Index first = task.first_row; first < task.end_row; first += row_block) {
        const Index count = std::min(row_block, task.end_row - first);
        std::span<const SourceRow> rows;
        for (Index line = 0; line < count; ++line, tables_.geometry.advance(row)) {
            rows = tables_.source_rows(input, row, worker.rows);
            tables_.kernels.merge_rows(rows, task.chunk.source, task.chunk.source_size,
                                       &worker.lines[line * line_stride_], false);
        }
        const bool within_input =
            !rows.empty() &&
            rows.back().values - input + lead + lookahead_rows_ * stride < worker.tasks.input_size;
        const Lookahead lookahead =
            within_input && lookahead_rows_ > 0 && worker.tasks.input_size > second_level_cache_reals
                ? Lookahead{rows.back().values + lead, lookahead_rows_, stride, reals_per_group}
                : Lookahead{};
        tables_.merge_columns(
            tables_.columns, task.chunk,
            {worker.lines, line_stride_, output + first * target_stride, target_stride, count, lookahead},
            worker.stream);
    }
}

void SeparableFilter::columns_then_rows(const Real* input, Real* output, const Task& task,
                                        const Worker& worker) const {
    const AxisTaps& height = tables_.geometry.height();
    for (Index row = task.first_row; row < task.end_row;) {
        const WindowTables::Geometry::Row plane = tables_.geometry.output_row(row);
        const Index end_y = std::min(height.outputs(), plane.y + task.end_row - row);
        const Index origin = height.spans[plane.y].first;
        const Index limit = height.spans[end_y - 1].first + height.spans[end_y - 1].count;
        const auto slot = [&](Index y) {
            return &worker.ring[((y - origin) & (ring_rows_ - 1)) * ring_stride_];
        };
        for (Index y = plane.y, done = origin; y < end_y; ++y, ++row) {
            const AxisTaps::Span& span = height.spans[y];
            for (; done < span.first + span.count; done += row_block) {
                fill_ring(input, plane, done, std::min(row_block, limit - done), task.chunk, slot(done),
                          worker);
            }
            for (Index tap = 0; tap < span.count; ++tap) {
                worker.rows[tap] = {slot(span.first + tap), static_cast<Real>(height.weight(span, tap))};
            }
            tables_.kernels.merge_rows({worker.rows, worker.rows + span.count}, 0, task.chunk.target_size,
                                       output + row * tables_.geometry.output_row_size(), worker.stream);
        }
    }
}

void SeparableFilter::fill_ring(const Real* input, const WindowTables::Geometry::Row& plane, Index y,
                                Index count, const ColumnTable::Chunk& chunk, Real* target,
                                const Worker& worker) const {
    const WindowTables::Geometry& geometry = tables_.geometry;
    const AxisTaps::Span& slices = geometry.depth().spans[plane.z];
    const Index stride = geometry.input_row_size();
    const auto first_row_of = [&](Index slice) {
        return input +
               geometry.input_offset(plane.volume, slices.first + slice * geometry.depth().dilation, y);
    };
    RowBatch batch{worker.lines, line_stride_, target, ring_stride_, count};
    if (slices.count == 1 && geometry.depth().weight(slices, 0) == 1 &&
        !worker.tasks.overreads(input, first_row_of(0) + (count - 1) * stride, chunk)) {
        batch.source = first_row_of(0) + chunk.source;
        batch.source_stride = stride;
    } else {
        for (Index slice = 0; slice < slices.count; ++slice) {
            worker.rows[slice] = {first_row_of(slice),
                                  static_cast<Real>(geometry.depth().weight(slices, slice))};
        }
        for (Index line = 0; line < count; ++line) {
            tables_.kernels.merge_rows({worker.rows, worker.rows + slices.count},
                                       line * stride + chunk.source, chunk.source_size,
                                       &worker.lines[line * line_stride_], false);
        }
    }
    tables_.merge_columns(tables_.columns, chunk, batch, false);
}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
