#pragma once

#include "engine/core/tensor.h"

namespace scatterscope::test {

/// Periodic Gaussian fields with unit variance and a power spectrum that falls as k⁻³, as
/// [count,1,side,side].
Tensor gaussian_fields(Index count, Index side, std::uint32_t seed);

/// Their exponentials, which are sparser.
Tensor log_normal_fields(Index count, Index side, std::uint32_t seed);

}  // namespace scatterscope::test
