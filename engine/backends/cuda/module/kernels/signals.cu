#include "engine/backends/cuda/module/kernels/items.cuh"
#include "engine/backends/signal_kernels.h"

namespace scatterscope::cuda {

const ItemKernels<PadSignals<float, float>, FilterSignals<float>, SignalModulus<float>, SumSignals<float>,
                  StoreFrames<float, float>, LoadFrames<float, float>>
    of_signals;

}  // namespace scatterscope::cuda
