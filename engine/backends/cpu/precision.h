#pragma once

// The tuned code is compiled twice: for float32 and, with SCATTERSCOPE_FLOAT64, for float64. Each has a
// namespace of its own. Code outside this folder sees the first.

#include <cstdint>
#include <type_traits>

#include "engine/steps/scatter/negligible.h"

#ifdef SCATTERSCOPE_FLOAT64
#define SCATTERSCOPE_PRECISION float64
#else
#define SCATTERSCOPE_PRECISION float32
#endif

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {

#ifdef SCATTERSCOPE_FLOAT64
using Real = double;
#else
using Real = float;
#endif

/// As wide as `Real`, so that their vectors have the same lanes.
using Integer = std::conditional_t<sizeof(Real) == 8, std::int64_t, std::int32_t>;

inline constexpr Negligible negligible = negligible_in<Real>;

constexpr Index reals_in(Index bytes) {
    return bytes / Index{sizeof(Real)};
}

inline constexpr Index cache_line_reals = reals_in(64);

/// No second-level cache is much larger. Fetching ahead pays only for arrays beyond it.
inline constexpr Index second_level_cache_reals = reals_in(power_of_two(21));

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
