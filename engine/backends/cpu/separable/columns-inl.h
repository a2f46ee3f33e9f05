// target[x] = reduce over t of source[first(x) + t·stride], along flat rows of pixels. A tap that an output
// lacks is masked and never weighted by zero, which would turn a neighbouring infinity into NaN.

#if defined(SCATTERSCOPE_COLUMNS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SCATTERSCOPE_COLUMNS_INL_H
#undef SCATTERSCOPE_COLUMNS_INL_H
#else
#define SCATTERSCOPE_COLUMNS_INL_H
#endif

#include "engine/backends/cpu/separable/short_windows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace scatterscope::cpu::SCATTERSCOPE_PRECISION::HWY_NAMESPACE {

using Chunk = ColumnTable::Chunk;

template <class Reducer, Index Vectors, Index Rows>
HWY_INLINE void merge_group(const ColumnTable& table, const ColumnTable::Pattern& pattern, const Real* source,
                            Index row_stride, std::array<Vector, Rows>& merged) {
    const Real* const weights = table.weights.data() + pattern.first_weight;
    TapReader<Vectors, Rows> reader(source, row_stride,
                                    hn::LoadU(integer_tag, &table.offsets[pattern.first_lane]),
                                    table.tap_stride(), table.taps_per_load);
    for (Index tap = 0;; reader.advance()) {
        const Vector weight = Reducer::weighted ? hn::LoadU(tag, weights + tap * lanes) : hn::Zero(tag);
        if (HWY_LIKELY(tap < pattern.common_taps)) {
            SCATTERSCOPE_UNROLL
            for (Index row = 0; row < Rows; ++row) {
                merged[row] = Reducer::merge(merged[row], reader.read(row), weight);
            }
        } else {
            const auto present = has_tap(&table.counts[pattern.first_lane], tap);
            SCATTERSCOPE_UNROLL
            for (Index row = 0; row < Rows; ++row) {
                merged[row] = hn::IfThenElse(present, Reducer::merge(merged[row], reader.read(row), weight),
                                             merged[row]);
            }
        }
        if (++tap == pattern.taps) {
            return;
        }
    }
}

template <class Reducer, Index Vectors, Index Rows>
HWY_INLINE void merge_groups(const ColumnTable& table, const Chunk chunk, const RowBatch batch, bool stream) {
    for (Index index = chunk.first, x = 0; index < chunk.end; ++index, x += lanes) {
        const ColumnTable::Group group = table.groups[index];
        const ColumnTable::Pattern pattern = table.patterns[group.pattern];
        std::array<Vector, Rows> merged;
        SCATTERSCOPE_UNROLL
        for (Index row = 0; row < Rows; ++row) {
            merged[row] = splat(Reducer::identity);
        }
        if (pattern.taps > 0) {
            merge_group<Reducer, Vectors, Rows>(table, pattern, batch.source + (group.source - chunk.source),
                                                batch.source_stride, merged);
        }
        SCATTERSCOPE_UNROLL
        for (Index row = 0; row < Rows; ++row) {
            write_first(merged[row], chunk.target_size - x, batch.target + row * batch.target_stride + x,
                        stream);
        }
    }
}

template <class Reducer, Index Vectors>
HWY_NOINLINE void merge_grouped(const ColumnTable& table, const Chunk& chunk, const RowBatch& batch,
                                bool stream) {
    // As many rows as leave their loaded vectors in registers.
    constexpr Index rows = Vectors * row_block <= Index{sizeof(Vector)} / 4 ? row_block : row_block / 2;
    Index row = 0;
    for (; row + rows <= batch.count; row += rows) {
        merge_groups<Reducer, Vectors, rows>(table, chunk, batch.rows(row, rows), stream);
    }
    for (; row < batch.count; ++row) {
        merge_groups<Reducer, Vectors, 1>(table, chunk, batch.rows(row, 1), stream);
    }
}

template <class Reducer, Index Rows>
HWY_INLINE void merge_pixel_rows(const ColumnTable& table, const Chunk chunk, const RowBatch batch,
                                 bool stream) {
    const Index channels = table.channels;
    const Index tap_stride = table.tap_stride();
    Lookahead lookahead = batch.lookahead;
    for (Index pixel = chunk.first; pixel < chunk.end; ++pixel) {
        fetch(lookahead);
        const AxisTaps::Span span = table.axis.spans[pixel];
        const Real* const weights = table.weights.data() + span.first_weight;
        for (Index next = 0; next < channels; next += lanes) {
            // The last vector overlaps the one before it.
            const Index channel = std::min(next, channels - lanes);
            const Index start = span.first * channels + channel - chunk.source;
            std::array<Vector, Rows> merged;
            SCATTERSCOPE_UNROLL
            for (Index row = 0; row < Rows; ++row) {
                merged[row] = splat(Reducer::identity);
            }
            for (Index tap = 0; tap < span.count; ++tap) {
                const Vector weight = splat(Reducer::weighted ? weights[tap] : 0);
                SCATTERSCOPE_UNROLL
                for (Index row = 0; row < Rows; ++row) {
                    merged[row] = Reducer::merge(
                        merged[row],
                        hn::LoadU(tag, batch.source + row * batch.source_stride + start + tap * tap_stride),
                        weight);
                }
            }
            SCATTERSCOPE_UNROLL
            for (Index row = 0; row < Rows; ++row) {
                write(merged[row],
                      batch.target + row * batch.target_stride + (pixel - chunk.first) * channels + channel,
                      stream);
            }
        }
    }
}

template <class Reducer>
HWY_NOINLINE void merge_pixels(const ColumnTable& table, const Chunk& chunk, const RowBatch& batch,
                               bool stream) {
    Index row = 0;
    for (; row + row_block <= batch.count; row += row_block) {
        merge_pixel_rows<Reducer, row_block>(table, chunk, batch.rows(row, row_block), stream);
    }
    for (; row < batch.count; ++row) {
        merge_pixel_rows<Reducer, 1>(table, chunk, batch.rows(row, 1), stream);
    }
}

template <class Reducer>
HWY_INLINE Real merge_window(const Real* source, const Real* weights, Index taps, Index stride) {
    if (stride != 1) {
        Real merged = Reducer::identity;
        for (Index tap = 0; tap < taps; ++tap) {
            merged = Reducer::merge(merged, source[tap * stride], Reducer::weighted ? weights[tap] : 0);
        }
        return merged;
    }
    Vector merged = splat(Reducer::identity);
    for (Index tap = 0; tap < taps; tap += lanes) {
        const Vector weight = Reducer::weighted ? hn::LoadU(tag, weights + tap) : hn::Zero(tag);
        merged = hn::IfThenElse(hn::FirstN(tag, std::min(taps - tap, lanes)),
                                Reducer::merge(merged, hn::LoadU(tag, source + tap), weight), merged);
    }
    return Reducer::across_lanes(merged);
}

template <class Reducer>
HWY_NOINLINE void merge_singly(const ColumnTable& table, const Chunk& chunk, const RowBatch& batch,
                               bool /*stream*/) {
    for (Index row = 0; row < batch.count; ++row) {
        const Real* const source = batch.source + row * batch.source_stride;
        Real* target = batch.target + row * batch.target_stride;
        for (Index pixel = chunk.first; pixel < chunk.end; ++pixel) {
            const AxisTaps::Span& span = table.axis.spans[pixel];
            const Index start = span.count > 0 ? span.first * table.channels - chunk.source : 0;
            for (Index channel = 0; channel < table.channels; ++channel) {
                *target++ =
                    merge_window<Reducer>(source + start + channel, table.weights.data() + span.first_weight,
                                          span.count, table.tap_stride());
            }
        }
    }
}

template <class Reducer>
ColumnKernel column_kernel(const ColumnTable& table) {
    if (const ColumnKernel unrolled = short_window_kernel<Reducer>(table)) {
        return unrolled;
    }
    static constexpr std::array by_method{merge_grouped<Reducer, 1>, merge_grouped<Reducer, 2>,
                                          merge_grouped<Reducer, 4>, merge_grouped<Reducer, 0>,
                                          merge_pixels<Reducer>,     merge_singly<Reducer>};
    return by_method.at(static_cast<std::size_t>(table.method));
}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
