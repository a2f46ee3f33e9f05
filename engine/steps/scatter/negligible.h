#pragma once

#include "engine/steps/scatter/gabor.h"

namespace scatterscope {

/// What a tuned back end leaves out of the filters, because its type's rounding would hide it.
struct Negligible {
    double gain;    ///< Beside a peak of 1.
    double reach;   ///< The standard deviations at which a Gaussian is well below `gain`.
    double tail;    ///< The share of the low-pass kernel's norm that its dropped ends may hold.
    double weight;  ///< Smaller ones are stored as zero: their products could be subnormal, which is slow.
};

template <class Real>
inline constexpr Negligible negligible_in{1e-7, 6, 5e-7, 1e-12};

template <>
inline constexpr Negligible negligible_in<double>{1e-14, gaussian_reach, 1e-14, 1e-30};

}  // namespace scatterscope
