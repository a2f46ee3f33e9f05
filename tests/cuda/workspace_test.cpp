#include <algorithm>

#include "engine/steps/scatter/scatter_step.h"
#include "tests/cuda/stand_in/controls.h"
#include "tests/engine/backends/random_cases.h"
#include "tests/support/every_target.h"

namespace scatterscope::test {
namespace {

using Workspaces = EveryBackend;
SCATTERSCOPE_ON_EVERY_BACKEND(Workspaces);

std::vector<RandomCase> every_kind_of_step() {
    std::vector<RandomCase> cases = scattering_of_few_planes(20);
    std::ranges::copy(scattering_of_bundles(10), std::back_inserter(cases));
    cases.push_back({{1, 1, 150, 200}, "scatter:J=3,L=2"});
    Dice dice(3);
    for (int round = 0; round < 40; ++round) {
        cases.push_back(random_pool(dice));
        cases.push_back(random_resize(dice));
    }
    for (int round = 0; round < 20; ++round) {
        cases.push_back(random_scatter1d(dice, 400));
    }
    for (int round = 0; round < 6; ++round) {
        cases.push_back(random_scatter3d(dice, 11));
    }
    return cases;
}

/// Runs a pass on a workspace of just the size that it asks for, whose every byte starts as `fill`.
Tensor run_on(std::byte fill, const Outline& outline, const Plan& plan, Pass pass) {
    constexpr Index guard = 4096;
    const Batch& batch = outline.batch;
    const Index bytes = plan.workspace_bytes(pass, batch.count, batch.threads);
    Buffer<std::byte> memory(bytes + guard);
    std::ranges::fill(memory.span(), fill);
    const Job job;
    const Context context{batch.count, batch.threads, {memory.data(), bytes}, job};
    const Tensor input = random_tensor(outline.signatures.front().shape(), DType::Float32, 1);
    Tensor output = random_tensor(outline.signatures.back().shape(), DType::Float32, 2);
    Tensor gradient(input.shape());
    std::ranges::fill(gradient.bytes(), fill);
    if (const stand_in::AsDeviceMemory lent({memory.span(), input.bytes(), output.bytes(), gradient.bytes()});
        pass == Pass::Forward) {
        plan.forward({input.data(), output.data()}, context);
    } else {
        plan.backward({input.data(), output.data(), gradient.data()}, context);
    }
    EXPECT_EQ(std::ranges::count(memory.span().last(guard), fill), guard);
    return pass == Pass::Forward ? std::move(output) : std::move(gradient);
}

TEST_P(Workspaces, MayHoldAnythingAndAreNotOverrun) {
    for (const RandomCase& each : every_kind_of_step()) {
        SCOPED_TRACE(each.description());
        const Outline outline({.steps = parse_steps({each.step}),
                               .backend = GetParam(),
                               .threads = 2,
                               .layout = each.layout,
                               .backward = true},
                              each.shape);
        const auto pipeline = PlanCache().pipeline(outline, {});
        for (const Pass pass : {Pass::Forward, Pass::Backward}) {
            constexpr std::byte nan_byte{0xFF};
            EXPECT_TRUE(
                same_bits(run_on(nan_byte, outline, *pipeline, pass), run_on({}, outline, *pipeline, pass)));
        }
    }
}

std::vector<std::pair<Shape, std::vector<std::string>>> scattering_pipelines() {
    std::vector<std::pair<Shape, std::vector<std::string>>> all{
        {{1, 3, 224, 224}, {"scatter:J=3"}},
        {{1, 3, 32, 32}, {"scatter"}},
        {{1, 1, 256, 256}, {"scatter:J=2,L=16,oversampling=1"}},
        {{1, 3, 90, 70}, {"resize:size=64", "scatter", "pool:kernel=2"}}};
    for (const RandomCase& each : scattering_of_few_planes(50)) {
        all.push_back({each.shape, {each.step}});
    }
    return all;
}

TEST_P(Workspaces, OfABackwardPassAreAtMostThreeTimesAForwardOnesAndWithinTheEstimate) {
    for (auto [shape, steps] : scattering_pipelines()) {
        Request request{
            .steps = parse_steps(steps), .backend = GetParam(), .memory_limit = 1e15, .backward = true};
        const auto pipeline = PlanCache().pipeline({request, shape}, {});
        for (const Shape& load : {Shape{1, 1}, Shape{1, 8}, Shape{5, 2}, Shape{128, 2}, Shape{100'000, 64}}) {
            shape[0] = load[0];
            request.threads = static_cast<int>(load[1]);
            const auto bytes = [&](Pass pass) {
                request.backward = pass == Pass::Backward;
                const Batch batch = Outline(request, shape).batch;
                const Index needed = pipeline->workspace_bytes(pass, batch.count, batch.threads);
                const double gaps =
                    8192.0 * batch.threads;  // Between buffers and workers, which estimates ignore.
                EXPECT_LE(needed, batch.workspace_bytes * static_cast<double>(batch.count) + gaps);
                return needed;
            };
            SCOPED_TRACE(format_shape(shape) + " " + steps.front() + " on " + std::to_string(load[1]));
            // At order 0 the fused kernels never store a padded plane going forward, but must going back.
            const bool only_low_pass = GetParam() == "cuda" && transform_of(request.steps).cascade.order == 0;
            const Index padded_planes =
                only_low_pass
                    ? leading_count(shape, 2) * scatter_geometry(request.steps[0].settings, shape).points(0)
                    : 0;
            EXPECT_LE(bytes(Pass::Backward) - padded_planes * Index{sizeof(float)}, 3 * bytes(Pass::Forward));
        }
    }
}

TEST_P(Workspaces, OfSignalsAndVolumesAreWithinTheEstimate) {
    Dice dice(8);
    for (int round = 0; round < 40; ++round) {
        const RandomCase each = round < 30 ? random_scatter1d(dice, 20'000) : random_scatter3d(dice, 70);
        for (const Pass pass : {Pass::Forward, Pass::Backward}) {
            const Outline outline({.steps = parse_steps({each.step}),
                                   .backend = GetParam(),
                                   .threads = 3,
                                   .backward = pass == Pass::Backward},
                                  each.shape);
            const Batch& batch = outline.batch;
            EXPECT_LE(PlanCache().pipeline(outline, {})->workspace_bytes(pass, batch.count, batch.threads),
                      batch.workspace_bytes * static_cast<double>(batch.count) + 8192.0 * batch.threads)
                << each.description();
        }
    }
}

}  // namespace
}  // namespace scatterscope::test
