#include "engine/backends/cuda/cuda_backend.h"
#include "tests/cuda/cuda_fixture.h"
#include "tests/support/profiles.h"

namespace scatterscope::test {
namespace {

TEST_F(Cuda, TheMemoryThatARunReportsIsAllThatItHolds) {
    const Tensor input = random_tensor({2, 1, 8, 8}, DType::Float32, 3);
    const Computation computation({on_gpu(scattering), input.shape()}, {});
    Tensor output(computation.outline.signatures.back().shape);
    Probe probe;
    computation.runner->forward({input.data(), output.data()}, {}, &probe);
    std::size_t free = 0;
    std::size_t total = 0;
    cudaMemGetInfo(&free, &total);
    EXPECT_NEAR(probe.device_bytes, total - free, 16);  // An empty table takes a byte.
}

TEST_F(Cuda, ARunKeepsUploadComputeAndDownloadApart) {
    controls().elapsed_ms = 4;
    const Benchmark benchmark{
        .base_cases = {{{1, 1, 4, 4}, parse_steps({"scatter:J=1,L=1", "pool:kernel=2"})}},
        .base = on_gpu({})};
    const auto run = measure_all(benchmark, {.rounds = 3}).at(0);
    EXPECT_EQ(run.device, "Stand-in");
    EXPECT_EQ(run.method, "scatter on the fused kernels");
    EXPECT_EQ(run.gpu_roof, cuda::measure_roof(0));
    EXPECT_THAT(run.compute_samples_ms, testing::ElementsAre(4, 4, 4));
    EXPECT_GT(run.device_memory_bytes, 0);
    std::vector<std::string> names;
    std::ranges::transform(run.breakdown.stages, std::back_inserter(names), &Stage::name);
    EXPECT_THAT(names,
                testing::ElementsAre("copy to and from pinned memory", "upload", "pad", "FFT and modulus",
                                     "FFT", "low-pass", "filter and FFT", "pool", "download"));
}

TEST_F(Cuda, TheRoofIsTheWorkOfTwoKernelsOverTheirTime) {
    controls().elapsed_ms = 4;
    const Roof roof = cuda::measure_roof(0);
    // The stand-in has one multiprocessor, and 1024 bytes of cache.
    EXPECT_DOUBLE_EQ(roof.peak_gflops, 2.0 * 2048 * 16 * 16 / 4e6);
    EXPECT_DOUBLE_EQ(roof.bandwidth_gbps, 2.0 * 32 * 1024 / 4e6);
}

}  // namespace
}  // namespace scatterscope::test
