#pragma once

#include <cuda_runtime.h>

#include "engine/backends/cuda/kernel_calls.h"

// Each queues one kernel on the current device.
namespace scatterscope::cuda {

cudaError_t launch(const LargestCall& call, cudaStream_t stream);
cudaError_t launch(const AddBackgroundCall& call, cudaStream_t stream);
cudaError_t launch(const FoldPaddingCall& call, cudaStream_t stream);
cudaError_t launch(const FilterColumnsCall& call, cudaStream_t stream);
cudaError_t launch(const ModulusRowsCall& call, cudaStream_t stream);
cudaError_t launch(const ForwardColumnsCall& call, cudaStream_t stream);
cudaError_t launch(const AverageColumnsCall& call, cudaStream_t stream);
cudaError_t launch(const SpreadColumnsCall& call, cudaStream_t stream);
cudaError_t launch(const InverseColumnsCall& call, cudaStream_t stream);
cudaError_t launch(const PhaseRowsCall& call, cudaStream_t stream);
cudaError_t launch(const UnfilterColumnsCall& call, cudaStream_t stream);
cudaError_t launch(const PadCall& call, cudaStream_t stream);
cudaError_t launch(const PeriodizeCall& call, cudaStream_t stream);
cudaError_t launch(const LowPassCall& call, cudaStream_t stream);
cudaError_t launch(const ModulusCall& call, cudaStream_t stream);
cudaError_t launch(const SpreadRowsCall& call, cudaStream_t stream);
cudaError_t launch(const PhaseCall& call, cudaStream_t stream);
cudaError_t launch(const UnperiodizeCall& call, cudaStream_t stream);
cudaError_t launch(const TallyCall& call, cudaStream_t stream);
cudaError_t launch(const MeanCall& call, cudaStream_t stream);
cudaError_t launch(const MeanPhaseCall& call, cudaStream_t stream);
cudaError_t launch(const BlockCopy& call, cudaStream_t stream);
cudaError_t launch(const ItemsCall& call, cudaStream_t stream);
cudaError_t launch(const WindowCall& call, cudaStream_t stream);
cudaError_t launch(const LocateCall& call, cudaStream_t stream);
cudaError_t launch(const LongWindowCall& call, cudaStream_t stream);
cudaError_t launch(const JoinPartsCall& call, cudaStream_t stream);
cudaError_t launch(const RouteGradientCall& call, cudaStream_t stream);
cudaError_t launch(const WidenCall& call, cudaStream_t stream);
cudaError_t launch(const MultiplyAddCall& call, cudaStream_t stream);
cudaError_t launch(const IncrementCall& call, cudaStream_t stream);

}  // namespace scatterscope::cuda
