#include "engine/backends/cuda/chunk_runner.h"
#include "engine/backends/cuda/cuda_backend.h"
#include "tests/cuda/cuda_fixture.h"
#include "tests/support/profiles.h"

namespace scatterscope::test {
namespace {

TEST_F(Cuda, TheMemoryThatARunReportsIsAllThatItHolds) {
    const Tensor input = random_tensor({2, 1, 8, 8}, DType::Float32, 3);
    const Computation computation({on_gpu(scattering), input.shape()}, {});
    Tensor output(computation.outline.signatures.back().shape());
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
    EXPECT_EQ(run.method, "scatter on the fused kernels; pool on the short-window kernel");
    EXPECT_EQ(run.gpu_roof, cuda::measure_roof(0));
    EXPECT_THAT(run.compute_samples_ms, testing::ElementsAre(4, 4, 4));
    EXPECT_GT(run.device_memory_bytes, 0);
    EXPECT_THAT(stage_names(run),
                testing::ElementsAre("copy to and from pinned memory", "upload", "pad", "FFT and modulus",
                                     "FFT", "low-pass", "filter and FFT", "pool", "download"));
    EXPECT_THAT(run.stages,
                testing::Contains(testing::Field(&Stage::key, StageKey{"filter and FFT", "scatter", 1, 0})));
    std::vector<std::string> tracks;
    std::ranges::transform(run.timeline.tracks, std::back_inserter(tracks), &Timeline::Track::name);
    EXPECT_THAT(tracks, testing::ElementsAre("host", "GPU upload", "GPU kernels", "GPU download"));
}

TEST_F(Cuda, EveryChunkOfARecordedCallIsOnItsTimeline) {
    const Tensor input = random_tensor({5, 1, 8, 8}, DType::Float32, 3);
    const Computation computation({on_gpu({"pool:kernel=2"}), input.shape()}, {});
    cuda::ChunkRunner runner(cuda::open_device(0), *computation.pipeline, computation.outline.batch, 1);
    Tensor output(computation.outline.signatures.back().shape());
    Recording recording;
    Probe probe{.recording = &recording};
    runner.forward({input.data(), output.data()}, {}, &probe);
    for (const char* const track : {"GPU upload", "GPU kernels", "GPU download"}) {
        EXPECT_THAT(recording.track(track).spans, testing::SizeIs(5)) << track;
    }
    EXPECT_THAT(
        output.values<float>(),
        testing::ElementsAreArray(
            Executor().compute({.steps = parse_steps({"pool:kernel=2"})}, input, {}).values.values<float>()));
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
