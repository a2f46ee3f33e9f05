#pragma once

#include "engine/core/tensor.h"

namespace scatterscope::test {

/// Periodic Gaussian fields with unit variance and a power spectrum that falls as k⁻³, as
/// [count,1,side,side].
Tensor gaussian_fields(Index count, Index side, std::uint32_t seed);

/// Their exponentials, which are sparser.
Tensor log_normal_fields(Index count, Index side, std::uint32_t seed);

/// Noisy stripes, upright in the first `upright` columns and level in the rest, as [1,1,rows,columns].
Tensor stripes(Index rows, Index columns, Index upright, std::uint32_t seed);

/// A noisy sky near 10, with a few pixels of up to 8,810.
Tensor star_field(Index side);

}  // namespace scatterscope::test
