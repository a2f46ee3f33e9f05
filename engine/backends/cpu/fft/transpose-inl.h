// Transposes a square of lanes × lanes reals, within blocks of 128 bits and then by exchanging such blocks.

#if defined(SCATTERSCOPE_TRANSPOSE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SCATTERSCOPE_TRANSPOSE_INL_H
#undef SCATTERSCOPE_TRANSPOSE_INL_H
#else
#define SCATTERSCOPE_TRANSPOSE_INL_H
#endif

#include <span>

#include "engine/backends/cpu/fft/complex-inl.h"
#include "engine/backends/cpu/fft/strip_fft.h"

HWY_BEFORE_NAMESPACE();
namespace scatterscope::cpu::SCATTERSCOPE_PRECISION::HWY_NAMESPACE {

/// The lanes of 128 bits, within which shuffles are cheap.
constexpr Index block_lanes = std::min(reals_in(16), lanes);

template <class V>
HWY_INLINE void transpose_blocks(V* rows) {
    const hn::DFromV<V> reals;
    if constexpr (block_lanes == 2) {
        const V low = InterleaveLower(reals, rows[0], rows[1]);
        rows[1] = InterleaveUpper(reals, rows[0], rows[1]);
        rows[0] = low;
    } else if constexpr (block_lanes == 4) {
        const hn::Repartition<double, hn::DFromV<V>> pairs;
        const auto ab_low = BitCast(pairs, InterleaveLower(reals, rows[0], rows[1]));
        const auto ab_high = BitCast(pairs, InterleaveUpper(reals, rows[0], rows[1]));
        const auto cd_low = BitCast(pairs, InterleaveLower(reals, rows[2], rows[3]));
        const auto cd_high = BitCast(pairs, InterleaveUpper(reals, rows[2], rows[3]));
        rows[0] = BitCast(reals, InterleaveLower(pairs, ab_low, cd_low));
        rows[1] = BitCast(reals, InterleaveUpper(pairs, ab_low, cd_low));
        rows[2] = BitCast(reals, InterleaveLower(pairs, ab_high, cd_high));
        rows[3] = BitCast(reals, InterleaveUpper(pairs, ab_high, cd_high));
    }
}

/// Calls `store(k, column k)`, given the address of each row. The halves of a vector are exchanged as they
/// are loaded, which costs no shuffle. `D` keeps a target from compiling the branches that it lacks.
template <class D = Tag, class RowAddress, class StoreColumn>
HWY_INLINE void transpose(const RowAddress& address, const StoreColumn& store) {
    constexpr Index halves = lanes > block_lanes ? 2 : 1;
    constexpr Index side = lanes / halves;
    const D reals;
    SCATTERSCOPE_UNROLL
    for (Index first = 0; first < lanes; first += side) {
        std::array<hn::Vec<D>, side> rows;
        SCATTERSCOPE_UNROLL
        for (Index row = 0; row < side; ++row) {
            if constexpr (halves == 2) {
                const hn::Half<D> half;
                rows[row] =
                    Combine(reals, Load(half, address(row + side) + first), Load(half, address(row) + first));
            } else {
                rows[row] = Load(reals, address(row));
            }
        }
        SCATTERSCOPE_UNROLL
        for (Index row = 0; row < side; row += block_lanes) {
            transpose_blocks(&rows[row]);
        }
        SCATTERSCOPE_UNROLL
        for (Index row = 0; row < side; ++row) {
            if constexpr (side > block_lanes) {
                const auto other = SwapAdjacentBlocks(rows[row ^ block_lanes]);
                store(first + row,
                      row < block_lanes ? OddEvenBlocks(other, rows[row]) : OddEvenBlocks(rows[row], other));
            } else {
                store(first + row, rows[row]);
            }
        }
    }
}

/// The addresses of `count` rows, and of zeros beyond them.
HWY_INLINE std::array<const Real*, lanes> square_rows(const Real* source, const RowOffset* rows,
                                                      Index count) {
    alignas(64) static constexpr std::array<Real, row_reals> zeros{};
    std::array<const Real*, lanes> addresses;
    SCATTERSCOPE_UNROLL
    for (Index row = 0; row < lanes; ++row) {
        addresses[row] = row < count ? source + rows[row] : zeros.data();
    }
    return addresses;
}

HWY_INLINE void transpose_part(const std::array<const Real*, lanes>& rows, Index part, Real* target) {
    transpose([&](Index row) SCATTERSCOPE_INLINED { return rows[row] + part * lanes; },
              [&](Index k, Vector column)
                  SCATTERSCOPE_INLINED { hn::Store(column, tag, target + k * row_reals); });
}

inline void transpose_square(const Real* source, const RowOffset* rows, Index count, Real* target) {
    transpose_part(square_rows(source, rows, count), 0, target);
}

inline void transpose_strip(const Real* strip, std::span<const RowOffset> rows, Real* target,
                            Index strip_reals) {
    const bool outgrows_cache = std::ssize(rows) / lanes * strip_reals > second_level_cache_reals;
    const auto both_parts = [&](Index first, Index count) SCATTERSCOPE_INLINED {
        const auto addresses = square_rows(strip, &rows[first], count);
        if (outgrows_cache && first + count < std::ssize(rows)) {
            prefetch_rows(target + strip_reals, lanes);
        }
        transpose_part(addresses, 0, target);
        transpose_part(addresses, 1, target + lanes);
        target += strip_reals;
    };
    Index first = 0;
    for (; first + lanes <= std::ssize(rows); first += lanes) {
        both_parts(first, lanes);
    }
    if (first < std::ssize(rows)) {
        both_parts(first, std::ssize(rows) - first);
    }
}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
