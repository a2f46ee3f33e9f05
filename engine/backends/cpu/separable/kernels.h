#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "engine/backends/cpu/separable/column_table.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {

enum class WindowOperation : std::uint8_t { WeightedSum, Maximum };

/// The pass along rows takes this many at once, to share its tables among them.
constexpr Index row_block = 4;

/// An input row under an output row.
struct SourceRow {
    const Real* values;
    Real weight;
    Index position;  ///< Of its first pixel, counted through its volume.
};

/// Input rows that will be needed soon. The pass along rows reads only from the cache, so it fetches these as
/// it goes, and memory is never idle.
struct Lookahead {
    const Real* start = nullptr;
    Index rows = 0;
    Index stride = 0;
    Index reals_per_group = 0;  ///< Or for each pixel.
};

/// Rows that are evenly spaced. Each pointer is to the start of a chunk.
struct RowBatch {
    const Real* source;
    Index source_stride;
    Real* target;
    Index target_stride;
    Index count;
    Lookahead lookahead;

    /// At most `most` of them, from `first` on.
    [[nodiscard]] RowBatch rows(Index first, Index most) const {
        return {source + first * source_stride, source_stride,
                target + first * target_stride, target_stride,
                std::min(most, count - first),  first == 0 ? lookahead : Lookahead{}};
    }
};

/// Reduces the windows along each row. It may read the chunk's `read_size` reals.
using ColumnKernel = void (*)(const ColumnTable& table, const ColumnTable::Chunk& chunk,
                              const RowBatch& batch, bool stream);

/// The pooling and resizing kernels of one instruction set. With `stream`, the target is aligned and whole
/// vectors long, and is written past the cache.
struct SeparableKernels {
    Index lanes;

    /// Reduces `size` reals of each row, from `offset` on, to one row.
    void (*merge_rows)(std::span<const SourceRow> rows, Index offset, Index size, Real* target, bool stream);

    ColumnKernel (*column_kernel)(const ColumnTable& table);

    /// The maximum of each window over whole `rows`, and where it lies. It needs at least one row, windows
    /// that span under 2^31 pixels, and any method but `Single`.
    void (*locate_maxima)(const ColumnTable& table, const ColumnTable::Chunk& chunk,
                          std::span<const SourceRow> rows, Real* maxima, Index* positions, bool stream);

    /// Must follow streamed writes before another thread reads them.
    void (*finish_streaming)();
};

/// For the instruction set that is active now.
SeparableKernels separable_kernels(WindowOperation operation);

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
