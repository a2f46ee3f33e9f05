// Host arrays on their way through the device, and what happens when that fails.

#include <algorithm>
#include <cmath>

#include "engine/backends/cuda/cuda_backend.h"
#include "engine/features/features.h"
#include "engine/io/npy.h"
#include "engine/synthesis/objective.h"
#include "engine/synthesis/target.h"
#include "tests/cuda/cuda_fixture.h"
#include "tests/support/files.h"

namespace scatterscope::test {
namespace {

TEST_F(Cuda, FollowsTheRulesForTiesAndNonFiniteValues) {
    const Tensor input =
        tensor_of({1, 1, 2, 6}, {5, 5, NAN, 1, -INFINITY, -INFINITY, 5, 0, 2, NAN, -INFINITY, -INFINITY});
    EXPECT_THAT(solve(on_gpu({"pool:kernel=2"}, true), input).indices.values<Index>(),
                testing::ElementsAre(0, 9, 4));
    const Tensor single = tensor_of({1, 1, 1, 1}, {4});
    const std::vector<std::string> misses{"pool:dims=1,kernel=2,padding=1,dilation=2"};
    EXPECT_THAT(values_of(solve(on_gpu(misses), single).values), testing::ElementsAre(-INFINITY));
    EXPECT_THAT(values_of(solve(on_gpu(misses, true), single).values), testing::ElementsAre(0));
}

TEST_F(Cuda, APipelineIsOneUploadAndOneDownloadAndFromItsSecondCallOneGraph) {
    const Tensor input = random_tensor({2, 3, 10, 10}, DType::Float32, 1);
    Executor executor;
    int scatterings = 0;
    controls().is_idle = [&](const std::type_info& type, const void* /*call*/) {
        scatterings += type == typeid(cuda::LargestCall) ? 1 : 0;
        return false;
    };
    const auto before = controls();
    const Tensor first = executor.compute(on_gpu(scattering), input, {}).values;
    EXPECT_EQ(scatterings, 1) << "a single call computes once";
    EXPECT_EQ(controls().graphs, before.graphs);
    for (int call = 2; call <= 3; ++call) {
        EXPECT_TRUE(same_bits(executor.compute(on_gpu(scattering), input, {}).values, first));
    }
    EXPECT_EQ(controls().uploads - before.uploads, 3);
    EXPECT_EQ(controls().downloads - before.downloads, 3);
    EXPECT_EQ(controls().graphs - before.graphs, 1);
    EXPECT_EQ(controls().graph_launches - before.graph_launches, 2);
}

TEST_F(Cuda, MaskedImagesShareTheirRunners) {
    Tensor input = random_tensor({1, 1, 20, 24}, DType::Float32, 1);
    input.values<float>()[0] = NAN;
    for (const bool backward : {false, true}) {
        Request request = on_gpu({"resize:size=16", "scatter:J=1,L=2,average=global"}, backward);
        request.masked = true;
        const Tensor expected = on_reference(request, input).values;
        const Tensor gradient = random_tensor({1, 1, 3, 1, 1}, DType::Float32, 9);
        const TensorView view = gradient;
        Executor executor;
        for (int image = 0; image < 3; ++image) {
            controls().pinnings = 0;
            EXPECT_TRUE(values_match(executor.compute(request, input, {}, backward ? &view : nullptr).values,
                                     expected, 1e-5));
            EXPECT_EQ(controls().pinnings > 0, image == 0);
        }
    }
}

TEST_F(Cuda, ThePartsOfAnImageShareOneRunner) {
    Request request = on_gpu({"scatter:J=1,L=1,tile=32"});
    const Tiling tiling = Tiling::of(request.steps.front(), {1, 1, 4, 400});
    ASSERT_GT(tiling.columns.count(), 4);
    Executor executor;
    for (Index column = 1; column < tiling.columns.count(); ++column) {
        const Tiling& part = request.tiles.emplace(tiling.part({0, 1}, {column, 1}));
        const Tensor pixels =
            random_tensor(part.signatures(request.steps.front(), Shape{1, 1, 0, 0}).front().shape(),
                          DType::Float32, column);
        controls().pinnings = 0;
        // The second call records a graph, which the next part must not replay.
        for (int call = 0; call < 2; ++call) {
            EXPECT_TRUE(values_match(executor.compute(request, pixels, {}).values,
                                     on_reference(request, pixels).values, 1e-6));
        }
        EXPECT_TRUE(column == 1 || controls().pinnings == 0) << column;
    }
}

TEST_F(Cuda, AnEvaluationOfASynthesisBringsBackOnlyTheGradientAndTheLoss) {
    std::vector<Tensor> images;
    images.push_back(random_tensor({1, 2, 12, 12}, DType::Float32, 1));
    const SynthesisTarget target(on_gpu({"scatter:L=2", "pool:kernel=2"}), images, {}, {});
    Objective objective(Outline(target.request, images[0].shape()), target.distance, {});
    objective.evaluate(images[0], {});
    const auto before = controls();
    EXPECT_GT(objective.evaluate(random_tensor(images[0].shape(), DType::Float32, 2), {}), 0);
    EXPECT_EQ(controls().uploads - before.uploads, 1);
    EXPECT_EQ(controls().graph_launches - before.graph_launches, 1);
    EXPECT_EQ(controls().downloaded_bytes - before.downloaded_bytes,
              sizeof(float) * (images[0].size() + target.distance.part_count()));
}

TEST_F(Cuda, ChunkedEqualsUnchunked) {
    const Tensor input = random_tensor({7, 2, 15, 13}, DType::Float32, 2);
    for (Request request : {on_gpu(scattering), on_gpu(two_maxima, true)}) {
        for (const Layout layout : {Layout::ChannelsFirst, Layout::ChannelsLast}) {
            request.layout = layout;
            controls().capacity = std::size_t{1} << 30U;
            const Result whole = solve(request, input);
            // Once with little memory, and once with less than it seems, so that planning must try again.
            for (const std::size_t unseen : {0, 1'000'000}) {
                controls().capacity = (request.backward ? 36'000 : 50'000) + unseen;
                controls().unseen_bytes = unseen;
                const std::int64_t before = controls().uploads;
                const Result chunked = solve(request, input, 2);
                EXPECT_GE(controls().uploads - before, 2 * (request.backward ? 9 : 3));
                // Scattering pairs the rows of neighbouring planes in one FFT, so its rounding can differ.
                EXPECT_TRUE(values_match(chunked.values, whole.values, request.backward ? 0 : 1e-6));
                EXPECT_TRUE(same_bits(chunked.indices, whole.indices));
            }
        }
    }
}

TEST_F(Cuda, AnyNumberOfThreadsStageTheSameBytes) {
    const Tensor input = random_tensor({3, 1, 211, 307}, DType::Float32, 2);
    const Tensor expected = run_steps(input, {"pool:kernel=1x2,stride=1"});
    for (const int threads : {1, 2, 5}) {
        EXPECT_TRUE(same_bits(run_steps(input, {"pool:kernel=1x2,stride=1"}, "cuda", threads), expected));
    }
}

TEST_F(Cuda, PinnedArraysAreCopiedWhereTheyLie) {
    const Tensor input = random_tensor({2, 1, 4, 6}, DType::Float32, 2);
    const Tensor expected = run_steps(input, {"pool:kernel=2"});
    const Computation computation({on_gpu({"pool:kernel=2"}), input.shape()}, {});
    const std::unique_ptr<cuda::Session> session = cuda::open_device(0);
    auto* const source = static_cast<float*>(session->allocate_pinned(std::ssize(input.bytes())));
    auto* const target = static_cast<float*>(session->allocate_pinned(std::ssize(expected.bytes())));
    std::ranges::copy(input.values<float>(), source);
    computation.runner->forward({source, target}, {}, nullptr);
    EXPECT_EQ(controls().latest_upload, source);
    EXPECT_EQ(controls().latest_download, target);
    EXPECT_TRUE(std::ranges::equal(std::span(target, expected.size()), expected.values<float>()));

    computation.runner->forward({input.data(), target}, {}, nullptr);
    EXPECT_NE(controls().latest_upload, input.data());
    EXPECT_EQ(controls().latest_download, target);
}

TEST_F(Cuda, FeaturesAreReducedBeforeTheyAreDownloaded) {
    ScratchFolder folder;
    std::filesystem::create_directory(folder / "in");
    folder.write("in/a.npy", random_tensor({2, 1, 24, 20}, DType::Float32, 1));
    for (const Reduction reduction :
         {Reduction::Mean, Reduction::Log, Reduction::Isotropic, Reduction::None}) {
        const auto table = [&](const std::string& backend) {
            extract_features({.inputs = {folder / "in"},
                              .table = folder / (backend + ".npy"),
                              .request = {parse_steps({"scatter:L=2"}), backend},
                              .reduction = reduction},
                             {});
            return read_npy(folder / (backend + ".npy"), DType::Float32);
        };
        controls().downloaded_bytes = 0;
        EXPECT_TRUE(values_match(table("cuda"), table("cpu"), 1e-5));
        EXPECT_EQ(controls().downloaded_bytes,
                  sizeof(float) * 2 * 9 * (reduction == Reduction::None ? 6 * 5 : 1));
    }
}

TEST_F(Cuda, AThousandExecutionsAllocateAndPlanNothing) {
    const Tensor input = random_tensor({1, 1, 4, 4}, DType::Float32, 3);
    for (const Request& request : {on_gpu({"scatter:J=1,L=1"}), on_gpu({"pool:kernel=2"}, true)}) {
        const Computation computation({request, input.shape()}, {});
        Tensor output(computation.outline.signatures.back().shape());
        Tensor gradient(input.shape());
        std::int64_t created = 0;
        for (int round = 0; round < 1000; ++round) {
            created = round == 2 ? controls().created : created;  // The second records its graphs.
            computation.runner->forward({input.data(), output.data()}, {}, nullptr);
            if (request.backward) {
                computation.runner->backward({input.data(), output.data(), gradient.data()}, {}, nullptr);
            }
        }
        EXPECT_EQ(controls().created, created);
        EXPECT_TRUE(values_match(output, run_steps(input, step_texts(request.steps), "reference"), 1e-6));
    }
}

TEST_F(Cuda, AFailureAtAnyCallIsSurvivedOrReportedAndLeaksNothing) {
    const Tensor input = random_tensor({2, 1, 4, 4}, DType::Float32, 4);
    for (const Request& request :
         {on_gpu({"scatter:J=2,L=1"}), on_gpu({"pool:kernel=2", "resize:size=3"}, true)}) {
        const std::int64_t start = controls().calls;
        const Result expected = solve(request, input, 2);
        const std::int64_t count = controls().calls - start;
        for (std::int64_t call = 0; call < count; ++call) {
            controls().failing_call = controls().calls + call;
            try {
                // A plan survives some failures, with smaller chunks or without a graph.
                EXPECT_TRUE(same_bits(solve(request, input, 2).values, expected.values)) << "call " << call;
            } catch (const std::runtime_error& error) {
                EXPECT_THAT(error.what(),
                            testing::ContainsRegex("error [0-9]+ while .*The CPU back ends still work"));
            }
            ASSERT_GT(controls().calls, controls().failing_call) << "call " << call << " was never made";
            ASSERT_EQ(controls().live, 0) << "call " << call;
        }
    }
}

TEST_F(Cuda, APlanRunsWithoutGraphsIfTheyCannotBeRecorded) {
    controls().graphs_fail = true;
    const Tensor input = random_tensor({2, 1, 8, 8}, DType::Float32, 4);
    Executor executor;
    for (int call = 0; call < 3; ++call) {
        EXPECT_TRUE(values_match(executor.compute(on_gpu(scattering), input, {}).values,
                                 run_steps(input, scattering), 1e-6));
    }
}

TEST_F(Cuda, ACachedPlanFreesEverythingAfterAnErrorAndThenRecovers) {
    const Tensor input = random_tensor({1, 1, 8, 8}, DType::Float32, 5);
    Executor executor;
    const Result expected = executor.compute(on_gpu(scattering), input, {});
    executor.compute(on_gpu(scattering), input, {});
    controls().failure = cudaErrorIllegalAddress;
    controls().failing_call = controls().calls + 8;
    EXPECT_THAT([&] { executor.compute(on_gpu(scattering), input, {}); },
                testing::ThrowsMessage<std::runtime_error>(HasSubstr("until the program restarts")));
    EXPECT_EQ(controls().live, 0);
    EXPECT_TRUE(values_match(run_steps(input, scattering, "cpu"), expected.values, 1e-6));
    EXPECT_TRUE(same_bits(executor.compute(on_gpu(scattering), input, {}).values, expected.values));
}

TEST_F(Cuda, ReportsProgressChunkByChunkUpToOne) {
    controls().capacity = 40'000;
    std::vector<double> reports;
    Executor executor;
    executor.compute(on_gpu(scattering), random_tensor({9, 1, 15, 13}, DType::Float32, 6),
                     Job(nullptr, [&](double fraction) { reports.push_back(fraction); }));
    EXPECT_TRUE(std::ranges::is_sorted(reports));
    ASSERT_THAT(reports, testing::Contains(testing::AllOf(testing::Gt(0.2), testing::Lt(0.8))));
    EXPECT_DOUBLE_EQ(reports.back(), 1);
}

TEST_F(Cuda, ACancelledRunLeavesAUsablePlan) {
    const Tensor input = random_tensor({9, 1, 15, 13}, DType::Float32, 6);
    controls().capacity = 40'000;
    Executor executor;
    std::atomic<bool> stop = false;
    EXPECT_THROW(executor.compute(on_gpu(scattering), input, Job(&stop, [&](double) { stop = true; })),
                 Cancelled);
    EXPECT_TRUE(values_match(executor.compute(on_gpu(scattering), input, {}).values,
                             run_steps(input, scattering), 1e-6));
}

TEST_F(Cuda, RunningOutOfMemoryIsRefusedWithTheAmounts) {
    controls().capacity = 5000;
    EXPECT_THAT(
        refusal_of([&] { solve(on_gpu({"scatter"}), random_tensor({4, 1, 32, 32}, DType::Float32, 7)); }),
        testing::AllOf(HasSubstr("ran out of memory"), HasSubstr("5 kB free")));
    EXPECT_THAT(refusal_of([&] {
                    solve(on_gpu({"pool:kernel=2"}), random_tensor({1, 1, 40, 40}, DType::Float32, 7));
                }),
                testing::AllOf(HasSubstr("kB free"), HasSubstr("the smallest chunk needs about 16 kB")));
}

TEST_F(Cuda, NamesAStepThatItLacks) {
    const Backend& backend = find_backend("cuda");
    EXPECT_EQ(backend.lacks({.name = "blur"}), "the cuda back end has no blur step");
    EXPECT_EQ(backend.lacks(*parse_step("scatter").definition), "");
}

TEST_F(Cuda, SaysWhyThereIsNoGpu) {
    const auto reason = [](cudaError_t status, int driver) {
        controls().device_count_status = status;
        controls().driver_version = driver;
        return cuda::backend().unavailable;
    };
    EXPECT_EQ(reason(cudaErrorInsufficientDriver, 0), "no NVIDIA driver");
    EXPECT_EQ(reason(cudaErrorInsufficientDriver, 12040),
              "the NVIDIA driver supports CUDA 12.4, and this build needs 13.0");
    EXPECT_THAT(reason(cudaErrorStubLibrary, 0), HasSubstr("stub"));
    EXPECT_EQ(reason(cudaErrorNoDevice, 13000), "no NVIDIA GPU is visible");
}

}  // namespace
}  // namespace scatterscope::test
