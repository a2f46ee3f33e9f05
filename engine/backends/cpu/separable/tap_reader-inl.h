// Brings tap t of a vector of outputs into its lanes: lane i gets source[offsets[i] + t·stride].

#if defined(SCATTERSCOPE_TAP_READER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SCATTERSCOPE_TAP_READER_INL_H
#undef SCATTERSCOPE_TAP_READER_INL_H
#else
#define SCATTERSCOPE_TAP_READER_INL_H
#endif

#include "engine/backends/cpu/separable/column_table.h"
#include "engine/backends/cpu/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace scatterscope::cpu::SCATTERSCOPE_PRECISION::HWY_NAMESPACE {

using IntegerTag = hn::RebindToSigned<Tag>;
using Integers = hn::Vec<IntegerTag>;

constexpr IntegerTag integer_tag;

HWY_INLINE Integers splat_integer(Index value) {
    return hn::Set(integer_tag, static_cast<Integer>(value));
}

/// Picks lanes out of `Count` consecutive vectors. Higher bits of an index are ignored.
template <Index Count>
HWY_INLINE Vector shuffle(const Vector* vectors, Integers indices) {
    if constexpr (Count == 1) {
        const Integers within = HWY_TARGET <= HWY_AVX2 && !HWY_IS_DEBUG_BUILD
                                    ? indices
                                    : hn::And(indices, splat_integer(lanes - 1));
        return hn::TableLookupLanes(vectors[0], hn::IndicesFromVec(tag, within));
#if HWY_TARGET == HWY_AVX3
    } else if constexpr (Count == 2) {
        return {SCATTERSCOPE_AVX512(permutex2var)(vectors[0].raw, indices.raw, vectors[1].raw)};
#endif
    } else {
        const auto upper = hn::RebindMask(tag, hn::TestBit(indices, splat_integer(Count / 2 * lanes)));
        return hn::IfThenElse(upper, shuffle<Count / 2>(vectors + Count / 2, indices),
                              shuffle<Count / 2>(vectors, indices));
    }
}

/// Reads `Rows` rows alike. `Vectors` is how many a shuffle draws on, or 0 to gather.
template <Index Vectors, Index Rows>
class TapReader {
public:
    HWY_INLINE TapReader(const Real* source, Index row_stride, Integers offsets, Index tap_stride,
                         Index taps_per_load)
        : source_(source),
          row_stride_(row_stride),
          tap_stride_(tap_stride),
          taps_per_load_(taps_per_load),
          offsets_(offsets) {
        load();
    }

    [[nodiscard]] HWY_INLINE Vector read(Index row) const {
        if constexpr (Vectors == 0) {
            return hn::GatherIndex(tag, source_ + row * row_stride_, offsets_);
        } else {
            return shuffle<Vectors>(loaded_[row].data(), indices_);
        }
    }

    /// Only if there is another tap.
    HWY_INLINE void advance() {
        source_ += tap_stride_;
        if (--taps_left_ == 0) {
            load();
        } else {
            indices_ = indices_ + splat_integer(tap_stride_);
        }
    }

private:
    HWY_INLINE void load() {
        indices_ = offsets_;
        taps_left_ = taps_per_load_;
        SCATTERSCOPE_UNROLL
        for (Index row = 0; row < Rows; ++row) {
            SCATTERSCOPE_UNROLL
            for (Index vector = 0; vector < Vectors; ++vector) {
                loaded_[row][vector] = hn::LoadU(tag, source_ + row * row_stride_ + vector * lanes);
            }
        }
    }

    const Real* source_;
    Index row_stride_;
    Index tap_stride_;
    Index taps_per_load_;
    Index taps_left_ = 0;
    Integers offsets_;
    Integers indices_;
    std::array<std::array<Vector, std::max<Index>(Vectors, 1)>, Rows> loaded_;
};

/// The lanes that have tap number `tap`.
HWY_INLINE hn::Mask<Tag> has_tap(const Integer* counts, Index tap) {
    return hn::RebindMask(tag, hn::Gt(hn::LoadU(integer_tag, counts), splat_integer(tap)));
}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
