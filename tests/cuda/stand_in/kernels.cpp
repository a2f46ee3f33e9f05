// NOLINTBEGIN(bugprone-suspicious-include): they are what is tested.
#include "engine/backends/cuda/module/kernels/block_copy.cu"
#include "engine/backends/cuda/module/kernels/covariance.cu"
#include "engine/backends/cuda/module/kernels/cufft_backward.cu"
#include "engine/backends/cuda/module/kernels/cufft_forward.cu"
#include "engine/backends/cuda/module/kernels/cufft_low_pass.cu"
#include "engine/backends/cuda/module/kernels/global_means.cu"
#include "engine/backends/cuda/module/kernels/items.cu"
#include "engine/backends/cuda/module/kernels/long_windows.cu"
#include "engine/backends/cuda/module/kernels/maximum_gradient.cu"
#include "engine/backends/cuda/module/kernels/peak.cu"
#include "engine/backends/cuda/module/kernels/planes.cu"
#include "engine/backends/cuda/module/kernels/short_windows.cu"
// NOLINTEND(bugprone-suspicious-include)
