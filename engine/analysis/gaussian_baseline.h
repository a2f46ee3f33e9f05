#pragma once

#include "engine/core/job.h"
#include "engine/core/tensor.h"

namespace scatterscope {

/// Each plane with the same mean and power spectrum, and random phases. Missing pixels stay missing.
Tensor gaussian_baseline(const Tensor& images, std::uint32_t seed, const Job& job);

}  // namespace scatterscope
