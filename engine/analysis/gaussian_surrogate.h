#pragma once

#include "engine/core/job.h"
#include "engine/core/tensor.h"

namespace scatterscope {

/// Each plane with the same mean and power spectrum, and random phases. Missing pixels stay missing. Unless
/// the images are `periodic`, the jumps between their opposite edges are no part of that spectrum.
Tensor gaussian_surrogate(const Tensor& images, bool periodic, std::uint32_t seed, const Job& job);

}  // namespace scatterscope
