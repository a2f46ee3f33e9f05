// NOLINTBEGIN(bugprone-suspicious-include): they are what is tested.
#include "engine/backends/cuda/module/kernels/fused_backward.cu"
#include "engine/backends/cuda/module/kernels/fused_forward.cu"
// NOLINTEND(bugprone-suspicious-include)
