#include "engine/backends/cpu/separable/window_tables.h"

#include <algorithm>

#include "engine/system/memory.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {
namespace {

Index last_level_cache_bytes() {
    static const auto reported = static_cast<Index>(os::last_level_cache_bytes());
    // A server's cache is shared among many more cores than a job is likely to have.
    return std::clamp(reported, power_of_two(23), power_of_two(25));
}

/// Rows that are merged pass through buffers, of which a few must fit the first-level cache. Others are only
/// streamed, which goes better in long runs.
Index chunk_reals(const WindowTables::Geometry& geometry) {
    return geometry.depth().is_identity() && geometry.height().is_identity() ? reals_in(power_of_two(16))
                                                                             : reals_in(power_of_two(13));
}

Index rows_per_task(const RowTasks& tasks, int threads) {
    constexpr Index least_reals = power_of_two(14);  // Less is not worth handing to another thread.
    constexpr Index most_reals = power_of_two(19);   // More would make a stop wait.
    constexpr Index tasks_per_thread = 4;
    const Index rows = tasks.rows;
    const Index chunks = std::ssize(tasks.tables.columns.chunks);
    const Index row_reals =
        std::max<Index>((tasks.input_size / rows + tasks.tables.geometry.output_row_size()) / chunks, 1);
    const Index even_share = ceil_div(rows * chunks, tasks_per_thread * threads);
    const Index wanted =
        std::clamp(even_share, ceil_div(least_reals, row_reals), ceil_div(most_reals, row_reals));
    return wanted < row_block ? wanted : round_up(wanted, row_block);
}

}  // namespace

WindowTables::WindowTables(Geometry taps, WindowOperation operation)
    : geometry(std::move(taps)),
      kernels(separable_kernels(operation)),
      columns(geometry.width(), geometry.channels, kernels.lanes, chunk_reals(geometry)),
      merge_columns(kernels.column_kernel(columns)) {}

RowTasks::RowTasks(const WindowTables& window_tables, Index batch, int threads)
    : tables(window_tables),
      rows(batch * tables.geometry.output_rows()),
      input_size(tables.geometry.input_offset(batch * tables.geometry.volumes, 0, 0)),
      task_rows(rows_per_task(*this, threads)),
      workers(static_cast<int>(std::min<Index>(threads, count()))) {}

RowTasks::Task RowTasks::task(Index index) const {
    const Index chunks = std::ssize(tables.columns.chunks);
    const Index first_row = index / chunks * task_rows;
    return {first_row, std::min(first_row + task_rows, rows), tables.columns.chunks[index % chunks]};
}

bool RowTasks::should_stream(const Real* output, const Index* indices) const {
    const Index row_size = tables.geometry.output_row_size();
    const Index lanes = tables.kernels.lanes;
    const auto addresses =
        reinterpret_cast<std::uintptr_t>(output) | reinterpret_cast<std::uintptr_t>(indices);
    const bool aligned = addresses % (lanes * sizeof(Real)) == 0 &&
                         (tables.columns.grouped() ? row_size : tables.geometry.channels) % lanes == 0;
    const Index touched = (input_size + rows * row_size) * Index{sizeof(Real)} +
                          (indices != nullptr ? rows * row_size * Index{sizeof(Index)} : 0);
    return aligned && touched > last_level_cache_bytes() * 3 / 4;
}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
