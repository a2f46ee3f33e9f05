// The pass along rows for windows of up to four taps, which is most pooling and all plain interpolation. With
// the taps unrolled, a group's indices and weights stay in registers while it runs down the rows.

#if defined(SCATTERSCOPE_SHORT_WINDOWS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SCATTERSCOPE_SHORT_WINDOWS_INL_H
#undef SCATTERSCOPE_SHORT_WINDOWS_INL_H
#else
#define SCATTERSCOPE_SHORT_WINDOWS_INL_H
#endif

#include "engine/backends/cpu/separable/kernels.h"
#include "engine/backends/cpu/separable/reducers-inl.h"
#include "engine/backends/cpu/separable/tap_reader-inl.h"

HWY_BEFORE_NAMESPACE();
namespace scatterscope::cpu::SCATTERSCOPE_PRECISION::HWY_NAMESPACE {

/// Starts one group's share on its way to the second-level cache.
HWY_INLINE void fetch(Lookahead& lookahead) {
    for (Index x = 0; x < lookahead.reals_per_group; x += cache_line_reals) {
        for (Index row = 0; row < lookahead.rows; ++row) {
            __builtin_prefetch(lookahead.start + row * lookahead.stride + x, 0, 2);
        }
    }
    lookahead.start += lookahead.reals_per_group;
}

/// `Vectors` inputs are loaded for every `TapsPerLoad` of the `Taps` taps.
template <class Reducer, Index Vectors, Index Taps, Index TapsPerLoad>
class ShortWindows {
public:
    static HWY_NOINLINE void merge(const ColumnTable& table, const ColumnTable::Chunk& chunk,
                                   const RowBatch& whole, bool stream) {
        const Index tap_stride = table.tap_stride();
        const ColumnTable::Group* const end = table.groups.data() + chunk.end;
        const ColumnTable::Pattern* const patterns = table.patterns.data();
        const Integer* const offsets = table.offsets.data();
        const Real* const weights = table.weights.data();
        Lookahead lookahead = whole.lookahead;
        const Index origin = chunk.source;
        // One group alone has nothing to keep in the cache for the next, and takes all the rows at once.
        const Index block = chunk.end - chunk.first == 1 ? whole.count : row_block;
        for (Index row = 0; row < whole.count; row += block) {
            RowBatch batch{whole.source + row * whole.source_stride, whole.source_stride,
                           whole.target + row * whole.target_stride, whole.target_stride,
                           std::min(block, whole.count - row)};
            Index left = chunk.target_size;
            for (const ColumnTable::Group* group = table.groups.data() + chunk.first; group != end; ++group) {
                const ColumnTable::Pattern& pattern = patterns[group->pattern];
                const ShortWindows windows(offsets + pattern.first_lane, weights + pattern.first_weight,
                                           tap_stride);
                const Index start = std::max<Index>(group->source - origin, 0);
                if (HWY_LIKELY(pattern.common_taps == Taps && left >= lanes)) {
                    windows.merge_whole(batch, start, lanes, stream);
                } else if (pattern.common_taps == Taps) {
                    windows.merge_whole(batch, start, left, stream);
                } else {
                    windows.merge_ragged(batch, start, &table.counts[pattern.first_lane], left, stream);
                }
                fetch(lookahead);
                batch.target += lanes;
                left -= lanes;
            }
        }
    }

private:
    HWY_INLINE ShortWindows(const Integer* offsets, const Real* weights, Index tap_stride)
        : tap_stride_(tap_stride) {
        SCATTERSCOPE_UNROLL
        for (Index tap = 0; tap < TapsPerLoad; ++tap) {
            indices_[tap] = hn::LoadU(integer_tag, offsets) + splat_integer(tap * tap_stride);
        }
        SCATTERSCOPE_UNROLL
        for (Index tap = 0; tap < Taps; ++tap) {
            weights_[tap] = Reducer::weighted ? hn::LoadU(tag, weights + tap * lanes) : hn::Zero(tag);
        }
    }

    HWY_INLINE void read(const Real* source, std::array<Vector, Taps>& taps) const {
        std::array<Vector, Vectors> loaded;
        SCATTERSCOPE_UNROLL
        for (Index tap = 0; tap < Taps; ++tap) {
            if (tap % TapsPerLoad == 0) {
                loaded.front() = hn::LoadU(tag, source + tap * tap_stride_);
                loaded.back() = hn::LoadU(tag, source + tap * tap_stride_ + (Vectors - 1) * lanes);
            }
            taps[tap] = shuffle<Vectors>(loaded.data(), indices_[tap % TapsPerLoad]);
        }
    }

    [[nodiscard]] HWY_INLINE Vector whole_windows(const Real* source) const {
        // Shuffling two vectors takes three operations, except with AVX-512. Without weights, a pair is
        // merged at every input and shuffled once. Longer windows lose more on their loads than that saves.
        if constexpr (!Reducer::weighted && Vectors == 2 && Taps == 2 && HWY_TARGET != HWY_AVX3) {
            std::array<Vector, Vectors> merged;
            SCATTERSCOPE_UNROLL
            for (Index vector = 0; vector < Vectors; ++vector) {
                const Real* const first = source + vector * lanes;
                merged[vector] =
                    Reducer::merge(hn::LoadU(tag, first), hn::LoadU(tag, first + tap_stride_), weights_[1]);
            }
            return shuffle<Vectors>(merged.data(), indices_[0]);
        }
        std::array<Vector, Taps> taps;
        read(source, taps);
        Vector merged = Reducer::first(taps[0], weights_[0]);
        SCATTERSCOPE_UNROLL
        for (Index tap = 1; tap < Taps; ++tap) {
            merged = Reducer::merge(merged, taps[tap], weights_[tap]);
        }
        return merged;
    }

    HWY_INLINE void merge_whole(const RowBatch batch, Index start, Index width, bool stream) const {
        for (Index row = 0; row < batch.count; ++row) {
            write_first(whole_windows(batch.source + row * batch.source_stride + start), width,
                        batch.target + row * batch.target_stride, stream);
        }
    }

    HWY_INLINE void merge_ragged(const RowBatch batch, Index start, const Integer* counts, Index width,
                                 bool stream) const {
        std::array<hn::Mask<Tag>, Taps> present;
        SCATTERSCOPE_UNROLL
        for (Index tap = 0; tap < Taps; ++tap) {
            present[tap] = has_tap(counts, tap);
        }
        for (Index row = 0; row < batch.count; ++row) {
            std::array<Vector, Taps> taps;
            read(batch.source + row * batch.source_stride + start, taps);
            Vector merged =
                hn::IfThenElse(present[0], Reducer::first(taps[0], weights_[0]), splat(Reducer::identity));
            SCATTERSCOPE_UNROLL
            for (Index tap = 1; tap < Taps; ++tap) {
                merged =
                    hn::IfThenElse(present[tap], Reducer::merge(merged, taps[tap], weights_[tap]), merged);
            }
            write_first(merged, width, batch.target + row * batch.target_stride, stream);
        }
    }

    Index tap_stride_;
    std::array<Integers, TapsPerLoad> indices_;
    std::array<Vector, Taps> weights_;
};

/// Null unless the table's windows are short and close together.
template <class Reducer, Index Taps = 4>
ColumnKernel short_window_kernel(const ColumnTable& table) {
    if constexpr (Taps > 1) {
        if (table.most_taps < Taps) {
            return short_window_kernel<Reducer, Taps - 1>(table);
        }
    }
    constexpr Index paired = std::min<Index>(Taps, 2);
    const bool one_load = table.taps_per_load >= Taps;
    if (table.most_taps == Taps && table.method == ColumnTable::Method::Shuffle1 && one_load) {
        return ShortWindows<Reducer, 1, Taps, Taps>::merge;
    }
    if (table.most_taps == Taps && table.method == ColumnTable::Method::Shuffle2 &&
        table.taps_per_load >= paired) {
        return one_load ? ShortWindows<Reducer, 2, Taps, Taps>::merge
                        : ShortWindows<Reducer, 2, Taps, paired>::merge;
    }
    return nullptr;
}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
