// Max pooling with indices. Ties and NaN make the order matter, so each window is read whole, row by row.
// Lanes hold positions from the window's first row, and are widened as they are stored.

#if defined(SCATTERSCOPE_LOCATE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SCATTERSCOPE_LOCATE_INL_H
#undef SCATTERSCOPE_LOCATE_INL_H
#else
#define SCATTERSCOPE_LOCATE_INL_H
#endif

#include "engine/backends/cpu/separable/kernels.h"
#include "engine/backends/cpu/separable/reducers-inl.h"
#include "engine/backends/cpu/separable/tap_reader-inl.h"

HWY_BEFORE_NAMESPACE();
namespace scatterscope::cpu::SCATTERSCOPE_PRECISION::HWY_NAMESPACE {

struct Located {
    Vector best;
    Integers position;  ///< −1 where the window has no samples.

    HWY_INLINE void take(hn::Mask<Tag> wins, Vector value, Integers at) {
        best = hn::IfThenElse(wins, value, best);
        position = hn::IfThenElse(hn::RebindMask(integer_tag, wins), at, position);
    }
};

HWY_INLINE void store_partly(const Located found, Index origin, Index count, Real* maxima, Index* positions) {
    std::array<Integer, lanes> relative;
    hn::StoreU(found.position, integer_tag, relative.data());
    store_first(found.best, count, maxima);
    for (Index lane = 0; lane < std::min(count, lanes); ++lane) {
        positions[lane] = relative[lane] < 0 ? -1 : origin + relative[lane];
    }
}

/// A template, so that each type compiles only its own way of widening.
template <class V>
HWY_INLINE void store_positions(V relative, Index origin, Index* positions, bool stream) {
    constexpr hn::ScalableTag<Index> wide;
    if constexpr (sizeof(hn::TFromV<V>) < sizeof(Index)) {
        constexpr hn::Half<hn::DFromV<V>> half;
        store_positions(PromoteTo(wide, LowerHalf(half, relative)), origin, positions, stream);
        store_positions(PromoteTo(wide, UpperHalf(half, relative)), origin, positions + lanes / 2, stream);
    } else if (const V absolute = Or(relative + Set(wide, origin), BroadcastSignBit(relative)); stream) {
        Stream(absolute, wide, positions);
    } else {
        StoreU(absolute, wide, positions);
    }
}

HWY_INLINE void store_located(const Located found, Index origin, Index count, Real* maxima, Index* positions,
                              [[maybe_unused]] bool stream) {
#if HWY_TARGET != HWY_SCALAR
    if (count >= lanes) {
        write(found.best, maxima, stream);
        store_positions(found.position, origin, positions, stream);
        return;
    }
#endif
    store_partly(found, origin, count, maxima, positions);
}

template <Index Vectors>
HWY_INLINE Located locate_in_group(const ColumnTable& table, const ColumnTable::Group group,
                                   std::span<const SourceRow> rows) {
    const ColumnTable::Pattern pattern = table.patterns[group.pattern];
    const Integer* const counts = &table.counts[pattern.first_lane];
    const Integers offsets = hn::LoadU(integer_tag, &table.offsets[pattern.first_lane]);
    const Integers pixels = hn::LoadU(integer_tag, &table.pixels[pattern.first_lane]);
    Located found{splat(Maximum::identity),
                  hn::IfThenElse(hn::RebindMask(integer_tag, has_tap(counts, 0)), pixels, splat_integer(-1))};
    for (const SourceRow& row : rows.first(pattern.taps > 0 ? rows.size() : 0)) {
        TapReader<Vectors, 1> reader(row.values + group.source, 0, offsets, table.tap_stride(),
                                     table.taps_per_load);
        Integers at = pixels + splat_integer(row.position - rows[0].position);
        for (Index tap = 0;; reader.advance(), at = at + splat_integer(table.axis.dilation)) {
            const Vector value = reader.read(0);
            const auto wins = Maximum::beats(value, found.best);
            found.take(HWY_LIKELY(tap < pattern.common_taps) ? wins : hn::And(wins, has_tap(counts, tap)),
                       value, at);
            if (++tap == pattern.taps) {
                break;
            }
        }
    }
    return found;
}

template <Index Vectors>
HWY_NOINLINE void locate_grouped(const ColumnTable& table, const ColumnTable::Chunk& chunk,
                                 std::span<const SourceRow> rows, Real* maxima, Index* positions,
                                 bool stream) {
    for (Index index = chunk.first, x = 0; index < chunk.end; ++index, x += lanes) {
        const ColumnTable::Group group = table.groups[index];
        const Index first_pixel = table.channels == 1 ? group.source : group.source / table.channels;
        store_located(locate_in_group<Vectors>(table, group, rows), rows[0].position + first_pixel,
                      chunk.target_size - x, maxima + x, positions + x, stream);
    }
}

inline void locate_pixels(const ColumnTable& table, const ColumnTable::Chunk& chunk,
                          std::span<const SourceRow> rows, Real* maxima, Index* positions, bool stream) {
    const Index channels = table.channels;
    const Index dilation = table.axis.dilation;
    const Index origin = rows[0].position;
    constexpr Index lead = 1024;  // Several rows are read in step, which the hardware does not see through.
    for (const AxisTaps::Span span :
         std::span(table.axis.spans).subspan(chunk.first, chunk.end - chunk.first)) {
        for (Index next = 0; next < channels; next += lanes) {
            const Index channel = std::min(next, channels - lanes);
            Located found{splat(Maximum::identity), splat_integer(span.count > 0 ? 0 : -1)};
            for (const SourceRow& row : rows) {
                const Real* source = row.values + span.first * channels + channel;
                Index at = row.position - origin;
                for (Index left = span.count; left > 0;
                     --left, at += dilation, source += dilation * channels) {
                    __builtin_prefetch(source + lead, 0, 2);
                    const Vector value = hn::LoadU(tag, source);
                    found.take(Maximum::beats(value, found.best), value, splat_integer(at));
                }
            }
            store_located(found, origin + span.first, lanes, maxima + channel, positions + channel, stream);
        }
        maxima += channels;
        positions += channels;
    }
}

inline void locate_maxima(const ColumnTable& table, const ColumnTable::Chunk& chunk,
                          std::span<const SourceRow> rows, Real* maxima, Index* positions, bool stream) {
    static constexpr std::array by_method{locate_grouped<1>, locate_grouped<2>, locate_grouped<4>,
                                          locate_grouped<0>, locate_pixels};
    by_method.at(static_cast<std::size_t>(table.method))(table, chunk, rows, maxima, positions, stream);
}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
