#pragma once

// The arguments of each kernel, here and in the headers below. Pointers are to device memory. nvcc
// reads these headers too, as C++17.

#include <variant>

#include "engine/backends/cuda/scatter/cufft_calls.h"
#include "engine/backends/cuda/scatter/fused_calls.h"
#include "engine/backends/cuda/scatter/mean_calls.h"
#include "engine/backends/cuda/windows/window_calls.h"
#include "engine/backends/item_kernel.h"

namespace scatterscope::cuda {

struct WidenCall {
    const float* real;
    Index count;
    Complex* complex;
};

/// Each thread does `rounds` multiply-adds in each of its chains, and reads no memory.
struct MultiplyAddCall {
    static constexpr int chains = 16;

    float* results;  ///< One for each thread.
    Index threads;
    int rounds;  ///< A multiple of 16.
};

/// Adds one to each value, in place.
struct IncrementCall {
    float* values;
    Index count;  ///< A multiple of 4.
};

using KernelCall =
    std::variant<LargestCall, AddBackgroundCall, FoldPaddingCall,  // Both ways of scattering use these,
                 TallyCall, MeanCall, MeanPhaseCall,               // and these for global averages.
                 FilterColumnsCall, ModulusRowsCall, ForwardColumnsCall, AverageColumnsCall,
                 SpreadColumnsCall, InverseColumnsCall, PhaseRowsCall, UnfilterColumnsCall,  // The fused way.
                 PadCall, PeriodizeCall, LowPassCall, ModulusCall, SpreadRowsCall, PhaseCall,
                 UnperiodizeCall,  // The way on cuFFT.
                 WindowCall, LocateCall, LongWindowCall, JoinPartsCall,
                 RouteGradientCall,  // Pooling and resizing.
                 BlockCopy, ItemsCall, WidenCall, MultiplyAddCall, IncrementCall>;

}  // namespace scatterscope::cuda
