// target[x] = reduce over rows of row[x]. Rows are contiguous in either layout, so nothing crosses lanes.

#if defined(SCATTERSCOPE_ROWS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SCATTERSCOPE_ROWS_INL_H
#undef SCATTERSCOPE_ROWS_INL_H
#else
#define SCATTERSCOPE_ROWS_INL_H
#endif

#include "engine/backends/cpu/separable/kernels.h"
#include "engine/backends/cpu/separable/reducers-inl.h"

HWY_BEFORE_NAMESPACE();
namespace scatterscope::cpu::SCATTERSCOPE_PRECISION::HWY_NAMESPACE {

template <class Reducer, Index Vectors>
HWY_INLINE void merge_row_vectors(std::span<const SourceRow> rows, Index offset, Real* target, bool stream) {
    std::array<Vector, Vectors> merged;
    SCATTERSCOPE_UNROLL
    for (Index index = 0; index < Vectors; ++index) {
        merged[index] =
            Reducer::first(hn::LoadU(tag, rows[0].values + offset + index * lanes), splat(rows[0].weight));
    }
    for (const SourceRow& row : rows.subspan(1)) {
        SCATTERSCOPE_UNROLL
        for (Index index = 0; index < Vectors; ++index) {
            merged[index] = Reducer::merge(merged[index], hn::LoadU(tag, row.values + offset + index * lanes),
                                           splat(row.weight));
        }
    }
    SCATTERSCOPE_UNROLL
    for (Index index = 0; index < Vectors; ++index) {
        write(merged[index], target + index * lanes, stream);
    }
}

/// With so few rows, their pointers and weights stay in registers.
template <class Reducer, Index Rows>
void merge_few_rows(const SourceRow* rows, Index offset, Index size, Real* target, bool stream) {
    std::array<const Real*, Rows> sources;
    std::array<Vector, Rows> weights;
    SCATTERSCOPE_UNROLL
    for (Index row = 0; row < Rows; ++row) {
        sources[row] = rows[row].values + offset;
        weights[row] = splat(rows[row].weight);
    }
    for (Index next = 0; next < size; next += lanes) {
        const Index x = std::min(next, size - lanes);
        Vector merged = Reducer::first(hn::LoadU(tag, sources[0] + x), weights[0]);
        SCATTERSCOPE_UNROLL
        for (Index row = 1; row < Rows; ++row) {
            merged = Reducer::merge(merged, hn::LoadU(tag, sources[row] + x), weights[row]);
        }
        write(merged, target + x, stream);
    }
}

template <class Reducer>
HWY_NOINLINE void merge_any_rows(std::span<const SourceRow> rows, Index offset, Index size, Real* target,
                                 bool stream) {
    if (rows.empty() || size < lanes) {
        Vector merged = splat(Reducer::identity);
        for (const SourceRow& row : rows) {
            merged = Reducer::merge(merged, load_first(row.values + offset, size), splat(row.weight));
        }
        for (Index x = 0; x < size; x += lanes) {
            store_first(merged, size - x, target + x);
        }
        return;
    }
    Index x = 0;
    for (; x + 4 * lanes <= size; x += 4 * lanes) {
        merge_row_vectors<Reducer, 4>(rows, offset + x, target + x, stream);
    }
    for (; x < size; x += lanes) {
        const Index start = std::min(x, size - lanes);  // The last vector overlaps the one before it.
        merge_row_vectors<Reducer, 1>(rows, offset + start, target + start, stream);
    }
}

template <class Reducer>
void merge_rows(std::span<const SourceRow> rows, Index offset, Index size, Real* target, bool stream) {
    switch (size < lanes ? 0 : rows.size()) {
        case 1:
            return merge_few_rows<Reducer, 1>(rows.data(), offset, size, target, stream);
        case 2:
            return merge_few_rows<Reducer, 2>(rows.data(), offset, size, target, stream);
        case 3:
            return merge_few_rows<Reducer, 3>(rows.data(), offset, size, target, stream);
        case 4:
            return merge_few_rows<Reducer, 4>(rows.data(), offset, size, target, stream);
        default:
            return merge_any_rows<Reducer>(rows, offset, size, target, stream);
    }
}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
