#pragma once

// Where a synthesis starts. Each is float64, and the same for the same seed.

#include "engine/core/job.h"
#include "engine/synthesis/channel_basis.h"

namespace scatterscope {

/// Every channel has the same noise, so that it is grey.
Tensor white_noise(const Shape& shape, std::uint32_t seed);

/// Has the mean power spectrum of `images`, whatever their sizes, and random phases. The channels share
/// them, which keeps their correlations. Unless the images are `periodic`, it is the spectrum of their
/// periodic components, since the jumps between a crop's edges would streak the noise.
Tensor spectral_noise(const std::vector<Tensor>& images, bool periodic, const Shape& shape,
                      std::uint32_t seed, const Job& job);

/// Gives each channel its mean in `moments`, and `strength` times its deviation.
Tensor with_moments(Tensor noise, const ChannelMoments& moments, double strength);

/// Gives each channel the values of that channel of `images`, in the order of the noise's own.
Tensor with_histograms(Tensor noise, const std::vector<Tensor>& images, const Job& job);

}  // namespace scatterscope
