#include <cufft.h>
#include <fftw3.h>

#include <array>
#include <cstring>
#include <map>
#include <optional>

#include "tests/cuda/stand_in/device.h"

using namespace stand_in;

namespace {

struct Plan {
    bool allocates = true;
    std::array<int, 3> lengths{};
    int count = 0;
    cufftType type = CUFFT_C2C;
    std::optional<cudaStream_t> stream;
    void* work_area = nullptr;

    [[nodiscard]] int points() const { return lengths[0] * lengths[1] * lengths[2]; }
    [[nodiscard]] int output_points() const {
        return type == CUFFT_R2C ? lengths[0] * (lengths[1] / 2 + 1) : points();
    }
    [[nodiscard]] std::size_t bytes_of(int each, std::size_t size) const { return size * each * count; }
    [[nodiscard]] std::size_t output_bytes() const { return bytes_of(output_points(), sizeof(cufftComplex)); }
    [[nodiscard]] std::size_t work_bytes() const { return output_bytes() * controls().fft_work_factor; }
};

std::map<cufftHandle, Plan> plans;

template <class Action>
cufftResult attempt_fft(Action action) {
    if (fails()) {
        return controls().failure == cudaErrorMemoryAllocation ? CUFFT_ALLOC_FAILED : CUFFT_INTERNAL_ERROR;
    }
    action();
    return CUFFT_SUCCESS;
}

void require_usable(const void* memory, std::size_t bytes) {
    require(memory_at(memory, bytes) == Memory::Device, "cuFFT is given only device memory");
    require(reinterpret_cast<std::uintptr_t>(memory) % sizeof(cufftComplex) == 0,
            "even real arrays have complex alignment");
}

template <class Planner>
cufftResult execute(const Plan& plan, cufftType type, const void* source, cufftComplex* target,
                    Planner planner) {
    require(plan.type == type && plan.stream && !plan.allocates,
            "a plan is run as it was made, on a stream that was chosen");
    require_usable(source,
                   plan.bytes_of(plan.points(), type == CUFFT_R2C ? sizeof(float) : sizeof(cufftComplex)));
    require_usable(target, plan.output_bytes());
    require_usable(plan.work_area, plan.work_bytes());
    return attempt_fft([&] {
        queue_of(plan.stream.value_or(nullptr)).add([=] {
            fftwf_plan made = planner(plan, reinterpret_cast<fftwf_complex*>(target));
            fftwf_execute(made);
            fftwf_destroy_plan(made);
            std::memset(plan.work_area, 0xFF, plan.work_bytes());
            target->x += controls().wrong_ffts ? 1 : 0;
        });
    });
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): these are cuFFT's names.
cufftResult cufftCreate(cufftHandle* made) {
    return attempt_fft([&] {
        plans[*made = static_cast<cufftHandle>(controls().created)] = {};
        note_created();
    });
}

cufftResult cufftDestroy(cufftHandle handle) {
    controls().live -= static_cast<std::int64_t>(plans.erase(handle));
    return CUFFT_SUCCESS;
}

cufftResult cufftSetAutoAllocation(cufftHandle handle, int automatic) {
    require(plans.at(handle).count == 0, "allocation is switched off before planning");
    return attempt_fft([&] { plans.at(handle).allocates = automatic != 0; });
}

cufftResult cufftMakePlanMany64(cufftHandle handle, int rank, const long long* lengths,
                                const long long* input_embedding, long long /*input_stride*/,
                                long long /*input_distance*/, const long long* output_embedding,
                                long long /*output_stride*/, long long /*output_distance*/, cufftType type,
                                long long count, std::size_t* work_bytes) {
    Plan& plan = plans.at(handle);
    require(rank <= (type == CUFFT_C2C ? 3 : 2) && input_embedding == nullptr && output_embedding == nullptr,
            "the stand-in has packed plans only, and no real ones in 3-D");
    require(plan.count == 0 && count > 0, "a handle is planned once, for at least one transform");
    return attempt_fft([&] {
        plan = {plan.allocates,
                {static_cast<int>(lengths[0]), rank > 1 ? static_cast<int>(lengths[1]) : 1,
                 rank > 2 ? static_cast<int>(lengths[2]) : 1},
                static_cast<int>(count),
                type};
        *work_bytes = plan.work_bytes();
        ++controls().created;
    });
}

cufftResult cufftSetStream(cufftHandle handle, cudaStream_t stream) {
    return attempt_fft([&] { plans.at(handle).stream = stream; });
}

cufftResult cufftSetWorkArea(cufftHandle handle, void* area) {
    return attempt_fft([&] { plans.at(handle).work_area = area; });
}

cufftResult cufftExecR2C(cufftHandle handle, cufftReal* source, cufftComplex* target) {
    return execute(plans.at(handle), CUFFT_R2C, source, target,
                   [source](const Plan& plan, fftwf_complex* output) {
                       return fftwf_plan_many_dft_r2c(2, plan.lengths.data(), plan.count, source, nullptr, 1,
                                                      plan.points(), output, nullptr, 1, plan.output_points(),
                                                      FFTW_ESTIMATE);
                   });
}

cufftResult cufftExecC2C(cufftHandle handle, cufftComplex* source, cufftComplex* target, int direction) {
    return execute(plans.at(handle), CUFFT_C2C, source, target,
                   [source, direction](const Plan& plan, fftwf_complex* output) {
                       return fftwf_plan_many_dft(3, plan.lengths.data(), plan.count,
                                                  reinterpret_cast<fftwf_complex*>(source), nullptr, 1,
                                                  plan.points(), output, nullptr, 1, plan.points(), direction,
                                                  FFTW_ESTIMATE);
                   });
}
// NOLINTEND(readability-identifier-naming)
