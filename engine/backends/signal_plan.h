#pragma once

#include "engine/backends/plan.h"

namespace scatterscope {

/// Scattering in 1-D as it is defined, on the whole padded signal: by FFTW on the host, and cuFFT on a GPU.
Implementations scatter1d_at_every_site();

}  // namespace scatterscope
