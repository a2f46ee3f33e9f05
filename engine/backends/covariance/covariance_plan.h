#pragma once

#include "engine/backends/plan.h"

namespace scatterscope {

/// The covariance on whole spectra: by FFTW on the host, and cuFFT on a GPU.
Implementations covariance_at_every_site();

}  // namespace scatterscope
