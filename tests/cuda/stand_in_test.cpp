#include <gmock/gmock.h>

#include <array>

#include "tests/cuda/stand_in/controls.h"

extern __shared__ float4 dynamic_shared[];  // NOLINT(modernize-avoid-c-arrays)

namespace scatterscope::test {
namespace {

/// The cases that every back end runs know nothing of the stand-in, but must keep its rules too.
class NoViolations final : public testing::Environment {
    void TearDown() override { EXPECT_THAT(stand_in::controls().violations, testing::IsEmpty()); }
};

// NOLINTNEXTLINE(bugprone-throwing-static-initialization)
[[maybe_unused]] const testing::Environment* const no_violations =
    testing::AddGlobalTestEnvironment(new NoViolations);

/// The back end's tests mean something only if the stand-in catches these mistakes.
class StandIn : public testing::Test {
protected:
    void SetUp() override {
        cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
        cudaMalloc(&memory, sizeof(values));
    }

    void TearDown() override {
        cudaStreamSynchronize(stream);
        cudaFree(memory);
        cudaStreamDestroy(stream);
        stand_in::controls().violations.clear();
    }

    void run(void (*kernel)(float*), std::size_t shared_bytes = 0) {
        const cudaLaunchConfig_t configuration{1, 64, shared_bytes, stream};
        ASSERT_EQ(cudaLaunchKernelEx(&configuration, kernel, static_cast<float*>(memory)), cudaSuccess);
        cudaMemcpyAsync(values.data(), memory, sizeof(values), cudaMemcpyDeviceToHost, stream);
        cudaStreamSynchronize(stream);
    }

    cudaStream_t stream = nullptr;
    void* memory = nullptr;
    std::array<float, 64> values{};
};

template <bool Barrier>
void read_neighbour(float* result) {
    static __shared__ std::array<float, 64> shared;
    shared[threadIdx.x] = 1;
    if (Barrier) {
        __syncthreads();
    }
    result[threadIdx.x] = shared[threadIdx.x == 0 ? 0 : threadIdx.x - 1];
}

TEST_F(StandIn, ShowsAMissingBarrier) {
    run(read_neighbour<true>);
    EXPECT_THAT(values, testing::Each(1));
    run(read_neighbour<false>);
    EXPECT_THAT(values, testing::Contains(0));
}

TEST_F(StandIn, ShowsABarrierThatSomeThreadsSkip) {
    run([](float*) {
        if (threadIdx.x % 2 == 0) {
            __syncthreads();
        }
    });
    EXPECT_THAT(stand_in::controls().violations, testing::Contains(testing::HasSubstr("barriers")));
}

TEST_F(StandIn, PoisonsNewMemoryAndFinishesNothingUntilWaitedFor) {
    cudaMemcpyAsync(values.data(), memory, sizeof(values), cudaMemcpyDeviceToHost, stream);
    EXPECT_THAT(values, testing::Each(0));
    cudaStreamSynchronize(stream);
    EXPECT_THAT(values, testing::Each(testing::IsNan()));
}

TEST_F(StandIn, PoisonsDynamicSharedMemoryAndGuardsItsEnd) {
    run([](float* result) { result[threadIdx.x] = dynamic_shared[threadIdx.x].x; }, 64 * sizeof(float4));
    EXPECT_THAT(values, testing::Each(testing::IsNan()));
    EXPECT_THAT(stand_in::controls().violations, testing::IsEmpty());
    run([](float*) { dynamic_shared[blockDim.x].x = 1; }, 64 * sizeof(float4));
    EXPECT_THAT(stand_in::controls().violations, testing::ElementsAre(testing::HasSubstr("shared memory")));
}

TEST_F(StandIn, GivesOver48KilobytesOfSharedMemoryOnlyToAKernelThatAsks) {
    const auto kernel = +[](float* result) { *result = 1; };
    const auto launch = [&](std::size_t bytes) {
        const cudaLaunchConfig_t configuration{1, 1, bytes, stream};
        return cudaLaunchKernelEx(&configuration, kernel, static_cast<float*>(memory));
    };
    const auto ask = [&](int bytes) {
        return cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
    };
    EXPECT_EQ(launch(49'152), cudaSuccess);
    EXPECT_EQ(launch(49'153), cudaErrorInvalidValue);
    EXPECT_EQ(ask(232'449), cudaErrorInvalidValue);
    EXPECT_EQ(ask(232'448), cudaSuccess);
    EXPECT_EQ(launch(232'448), cudaSuccess);
}

TEST_F(StandIn, ChecksLaunchesAndTheDirectionOfCopies) {
    cudaLaunchConfig_t configuration{1, 1025, 0, stream};
    const auto nothing = +[](float*) {};
    EXPECT_EQ(cudaLaunchKernelEx(&configuration, nothing, values.data()), cudaErrorInvalidConfiguration);
    configuration.blockDim = 1;
    // An address whose low half is small is taken for a count, so one is chosen that has bit 20 set.
    std::vector<float> on_host(1U << 19U);
    const bool set = (reinterpret_cast<std::uintptr_t>(on_host.data()) >> 20U & 1U) != 0;
    cudaLaunchKernelEx(&configuration, nothing, &on_host[set ? 0 : 1U << 18U]);
    cudaMemcpyAsync(memory, values.data(), sizeof(values), cudaMemcpyDeviceToHost, stream);
    EXPECT_THAT(stand_in::controls().violations, testing::ElementsAre(testing::HasSubstr("device memory"),
                                                                      testing::HasSubstr("goes the way")));
}

}  // namespace
}  // namespace scatterscope::test
