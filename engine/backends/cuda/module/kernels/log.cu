#include "engine/backends/cuda/module/kernels/items.cuh"
#include "engine/steps/log/logarithm.h"

namespace scatterscope::cuda {

const ItemKernels<Pointwise<Logarithm, float>> of_log;

}  // namespace scatterscope::cuda
