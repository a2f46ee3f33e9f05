#pragma once

#include "engine/backends/cpu/separable/window_tables.h"
#include "engine/backends/plan.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {

/// Applies each axis's taps in turn, through a few rows that stay in the cache. This is resizing, pooling
/// without indices and, with transposed taps, the backward pass of the linear ones. The pass along rows costs
/// most, so it runs on whichever side has fewer of them.
class SeparableFilter {
public:
    SeparableFilter(WindowTables::Geometry taps, WindowOperation operation);

    [[nodiscard]] const WindowTables& tables() const { return tables_; }
    [[nodiscard]] Index workspace_bytes(Index batch, int threads) const;

    void apply(const Real* input, Real* output, const Context& context) const;

private:
    using Task = RowTasks::Task;

    /// One thread's part in a call.
    struct Worker {
        RowTasks tasks;
        bool stream;
        SourceRow* rows;
        Real* lines;  ///< `row_block` merged input rows.
        Real* ring;   ///< The latest rows whose columns are done, when those come first.
    };

    [[nodiscard]] std::vector<Worker> lay_out(const RowTasks& tasks, bool stream, Workspace& memory) const;

    void columns_only(const Real* input, Real* output, const Task& task, const Worker& worker) const;
    void rows_then_columns(const Real* input, Real* output, const Task& task, const Worker& worker) const;
    void columns_then_rows(const Real* input, Real* output, const Task& task, const Worker& worker) const;

    /// Does the columns of `count` input rows from `y` on, under one output plane.
    void fill_ring(const Real* input, const WindowTables::Geometry::Row& plane, Index y, Index count,
                   const ColumnTable::Chunk& chunk, Real* target, const Worker& worker) const;

    WindowTables tables_;
    decltype(&SeparableFilter::columns_only) run_task_ = &SeparableFilter::rows_then_columns;
    Index most_rows_;
    Index lookahead_rows_;
    Index line_stride_ = 0;
    Index ring_stride_ = 0;
    Index ring_rows_ = 0;  ///< A power of two.
};

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
