#include "engine/backends/cuda/module/fft_plans.h"

#include <algorithm>
#include <vector>

#include "engine/backends/cuda/module/module.h"

namespace scatterscope::cuda {

FftPlans::~FftPlans() {
    for (const Entry& each : entries_) {
        cufftDestroy(each.handle);
    }
}

const FftPlans::Entry& FftPlans::find_or_plan(Fft fft) {
    constexpr auto action = "planning an FFT";
    fft.kind = fft.kind == Fft::Kind::Inverse ? Fft::Kind::Forward : fft.kind;  // One plan serves both.
    if (const auto same = std::ranges::find(entries_, fft, &Entry::fft); same != entries_.end()) {
        return *same;
    }
    // Without embeddings the arrays are packed, and the strides and distances are ignored.
    const auto [kind, rows, columns, count, depth] = fft;
    const bool real = kind == Fft::Kind::RealForward;
    std::vector<long long> lengths{depth, rows, columns};
    if (real) {
        lengths.erase(lengths.begin());
    } else {
        std::erase(lengths, 1);
        lengths.resize(std::max<std::size_t>(lengths.size(), 1), 1);
    }
    Entry entry{fft, {}, 0};
    check(cufftCreate(&entry.handle), action);
    try {
        check(cufftSetAutoAllocation(entry.handle, 0), action);
        check(cufftMakePlanMany64(entry.handle, static_cast<int>(lengths.size()), lengths.data(), nullptr, 1,
                                  depth * rows * columns, nullptr, 1,
                                  depth * rows * (real ? columns / 2 + 1 : columns),
                                  real ? CUFFT_R2C : CUFFT_C2C, count, &entry.work_bytes),
              action);
        return entries_.emplace_back(entry);
    } catch (...) {
        cufftDestroy(entry.handle);
        throw;
    }
}

Index FftPlans::work_bytes(const Fft& fft) {
    const std::scoped_lock lock(mutex_);
    return static_cast<Index>(find_or_plan(fft).work_bytes);
}

void FftPlans::run(const Fft& fft, void* source, Complex* target, void* work, cudaStream_t stream) {
    constexpr auto action = "running an FFT";
    const std::scoped_lock lock(mutex_);
    const cufftHandle handle = find_or_plan(fft).handle;
    check(cufftSetStream(handle, stream), action);
    check(cufftSetWorkArea(handle, work), action);
    auto* const output = reinterpret_cast<cufftComplex*>(target);
    const int direction = fft.kind == Fft::Kind::Inverse ? CUFFT_INVERSE : CUFFT_FORWARD;
    check(fft.kind == Fft::Kind::RealForward
              ? cufftExecR2C(handle, static_cast<cufftReal*>(source), output)
              : cufftExecC2C(handle, static_cast<cufftComplex*>(source), output, direction),
          action);
}

}  // namespace scatterscope::cuda
