#pragma once

#include <cuda_runtime.h>
#include <cufft.h>

#include <mutex>
#include <vector>

#include "engine/backends/cuda/driver.h"

namespace scatterscope::cuda {

/// cuFFT plans, each made at its first use. Each run brings its own stream and work area, so runs may
/// overlap.
class FftPlans : Uncopyable {
public:
    ~FftPlans();

    [[nodiscard]] Index work_bytes(const Fft& fft);
    void run(const Fft& fft, void* source, Complex* target, void* work, cudaStream_t stream);

private:
    struct Entry {
        Fft fft;
        cufftHandle handle;
        std::size_t work_bytes;
    };

    const Entry& find_or_plan(Fft fft);

    std::mutex mutex_;  ///< A handle holds its stream and its work area until the transform has been queued.
    std::vector<Entry> entries_;
};

}  // namespace scatterscope::cuda
