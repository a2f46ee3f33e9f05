#include "engine/profile/measure.h"

#include "engine/pipeline/executor.h"
#include "engine/profile/benchmark.h"
#include "engine/profile/findings.h"
#include "tests/support/arrays.h"
#include "tests/support/profiles.h"

namespace scatterscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Statistics, InterpolatesQuartiles) {
    const Statistics statistics({8, 1, 4, 2});
    EXPECT_EQ(statistics.minimum, 1);
    EXPECT_EQ(statistics.lower_quartile, 1.75);
    EXPECT_EQ(statistics.median, 3);
    EXPECT_EQ(statistics.upper_quartile, 5);
    EXPECT_EQ(statistics.maximum, 8);
}

TEST(Sampling, EndsWhenTheNoiseIsLowOrTimeIsUp) {
    const Sampling sampling{.budget_ms = 100};
    EXPECT_TRUE(sampling.enough(std::vector<double>(10, 1)));
    EXPECT_FALSE(sampling.enough(std::vector<double>(5, 1)));
    EXPECT_FALSE(sampling.enough({1, 2, 1, 2, 1, 2, 1, 2, 1, 2}));
    EXPECT_TRUE(sampling.enough({30, 60, 20}));
    EXPECT_FALSE(sampling.enough({200, 200}));
    EXPECT_TRUE(sampling.enough({600}));
}

Benchmark benchmark_on(const Shape& shape, const std::vector<std::string>& steps,
                       const std::vector<std::string>& sweeps = {}) {
    Benchmark benchmark{.base_cases = {{shape, parse_steps(steps)}}, .base = {.threads = 2}};
    std::ranges::transform(sweeps, std::back_inserter(benchmark.sweeps), Sweep::parse);
    return benchmark;
}

/// Says that each timed action took the next of `times`.
auto scripted_clock(std::vector<double> times) {
    return [times = std::move(times), next = std::size_t{0}](const std::function<void()>& action) mutable {
        action();
        return times.at(next++);
    };
}

std::vector<std::string> stage_names(const scatterscope::Run& run) {
    std::vector<std::string> names;
    std::ranges::transform(run.breakdown.stages, std::back_inserter(names), &Stage::name);
    return names;
}

TEST(Measure, KeepsSetUpFirstCallWarmUpAndSamplesApart) {
    const Sampling sampling{
        .warmup = 2, .rounds = 8, .clock = scripted_clock({100, 50, 77, 77, 2, 4, 4, 4, 5, 5, 7, 33})};
    const auto run =
        measure_all(benchmark_on({4, 1, 16, 16}, {"resize:size=8x16", "pool:kernel=2"}), sampling).at(0);
    EXPECT_EQ(run.setup_ms, 100);
    EXPECT_EQ(run.first_ms, 50);
    EXPECT_THAT(run.samples_ms, ElementsAre(2, 4, 4, 4, 5, 5, 7, 33));
    const Statistics times = run.statistics();
    EXPECT_EQ(times.median, 4.5);
    EXPECT_EQ(times.mean, 8);
    EXPECT_DOUBLE_EQ(times.standard_deviation, std::sqrt(728.0 / 7));
    EXPECT_EQ(times.interquartile_range(), 1.5);
    EXPECT_EQ(times.outliers, 1);
    EXPECT_TRUE(times.noisy());
    EXPECT_EQ(run.ms_per_image(), 1.125);
    EXPECT_EQ(run.flops, 4 * (8 * 16 * 2 * 2 + 4 * 8 * 4));
    EXPECT_EQ(run.bytes, 4 * 4 * (256 + 128 + 128 + 32));
    EXPECT_GE(run.peak_memory_bytes, 4 * 4 * 256);
    EXPECT_THAT(stage_names(run), ElementsAre("resize", "pool", "idle"));
}

TEST(Measure, CountsOnlyTheIndicesThatAreComputed) {
    Benchmark benchmark = benchmark_on({1, 1, 8, 8}, {"pool:kernel=2", "pool:kernel=2"});
    constexpr Index value_bytes = Index{4} * (64 + 16 + 16 + 4);
    constexpr Index index_bytes = 8;
    benchmark.base.indices = true;
    EXPECT_EQ(measure_all(benchmark, {.rounds = 1}).at(0).bytes, value_bytes + index_bytes * 4);
    benchmark.base.backward = true;
    EXPECT_EQ(measure_all(benchmark, {.rounds = 1}).at(0).bytes, 2 * (value_bytes + index_bytes * (16 + 4)));
}

TEST(Measure, StopsOnceASteadyClockShowsLowNoise) {
    EXPECT_EQ(measure_all(benchmark_on({1, 1, 4, 4}, {"pool:kernel=2"}),
                          {.clock = scripted_clock(std::vector<double>(13, 1))})
                  .at(0)
                  .samples_ms.size(),
              10U);
}

TEST(Measure, InterleavesTheRunsOfOneWorkload) {
    const Sampling sampling{
        .warmup = 0, .rounds = 3, .clock = scripted_clock({90, 91, 92, 93, 101, 102, 103, 104, 105, 106})};
    const auto runs =
        measure_all(benchmark_on({1, 1, 4, 4}, {"pool:kernel=2"}, {"backend=cpu,reference"}), sampling);
    EXPECT_THAT(runs.at(0).samples_ms, ElementsAre(101, 103, 105));
    EXPECT_THAT(runs.at(1).samples_ms, ElementsAre(102, 104, 106));
}

TEST(Measure, NamesTheStagesAndOrdersOfScatteringAndChecksItsResult) {
    for (const auto& run :
         measure_all(benchmark_on({2, 3, 16, 16}, {"scatter"}, {"backend=cpu,reference", "layout=nchw,nhwc"}),
                     {.rounds = 1})) {
        EXPECT_THAT(stage_names(run),
                    testing::IsSupersetOf({"pad", "FFT", "filter and periodize", "low-pass", "idle"}));
        EXPECT_EQ(std::ranges::count(stage_names(run), "layout copy"), run.target.layout == "nhwc" ? 1 : 0);
        EXPECT_THAT(run.breakdown.order_ms,
                    testing::AllOf(testing::SizeIs(3), testing::Each(testing::Gt(0))));
        EXPECT_THAT(run.reference_difference,
                    testing::Optional(testing::AllOf(testing::Gt(0), testing::Lt(1e-6))));
    }
}

TEST(Measure, StagesNeverAddUpToMoreThanTheirExecution) {
    const Tensor input = random_tensor({3, 1, 32, 32}, DType::Float32, 1);
    const Computation computation(
        {{.steps = parse_steps({"scatter", "pool:kernel=2"}), .threads = 3}, input.shape()}, {});
    Tensor output(computation.outline.signatures.back().shape);
    Breakdown breakdown;
    Probe probe{.breakdown = &breakdown};
    const double whole_ms =
        wall_ms([&] { computation.runner->forward({input.data(), output.data()}, {}, &probe); });
    EXPECT_THAT(breakdown.total_ms(), testing::AllOf(testing::Gt(0), testing::Le(whole_ms)));
}

TEST(Sweep, SkipsWhatCannotRunAndGoesOn) {
    const auto runs = measure_all(benchmark_on({1, 1, 8, 8}, {"scatter:L=2"}, {"scatter.J=0,9,1", "batch=2"}),
                                  {.rounds = 1});
    EXPECT_THAT(runs.at(0).skipped, HasSubstr("J must be"));
    EXPECT_THAT(runs.at(1).skipped, HasSubstr("J=9 is too large"));
    EXPECT_TRUE(runs.at(1).samples_ms.empty());
    EXPECT_THAT(runs.at(2).workload.steps, ElementsAre(HasSubstr("J=1,L=2")));
    EXPECT_EQ(runs.at(2).workload.shape, (Shape{2, 1, 8, 8}));
    EXPECT_TRUE(runs.at(2).timed());
}

TEST(Sweep, ASkippedRunKeepsItsRefusedValueThroughALaterSweep) {
    const auto grid = benchmark_on({1, 1, 8, 8}, {"scatter"}, {"scatter.J=0,2", "scatter.L=4"}).cases();
    EXPECT_THAT(grid.at(0).refused, HasSubstr("J must be"));
    EXPECT_THAT(grid.at(0).step_texts, ElementsAre("scatter:J=0,L=4"));
    EXPECT_THAT(grid.at(1).step_texts, ElementsAre(HasSubstr("J=2,L=4")));
}

TEST(Sweep, TheStrideFollowsASweptKernelAndAKeyThatDoesNotApplyIsSkipped) {
    EXPECT_THAT(benchmark_on({1, 1, 8, 8}, {"pool:kernel=2"}, {"pool.kernel=3"}).cases().at(0).step_texts,
                ElementsAre(HasSubstr("kernel=3,stride=3")));
    const auto grid =
        benchmark_on({1, 1, 8, 8}, {"pool:kernel=2"}, {"pool.divisor=3", "pool.mode=max,avg"}).cases();
    EXPECT_THAT(grid.at(0).refused, HasSubstr("pool.divisor applies only"));
    EXPECT_EQ(grid.at(1).refused, "");
}

TEST(Sweep, RefusesOneThatMakesNoSense) {
    for (const auto& [sweep, message] : {std::pair{"scatter.K=1", "cannot sweep 'scatter.K'"},
                                         {"pool.kernel=2", "scatter.J"},
                                         {"batch", "has no values"},
                                         {"batch=0", "batch must be"},
                                         {"size=4x4x4", "size must be"},
                                         {"layout=hwc", "nchw or nhwc"}}) {
        EXPECT_THAT(
            refusal_of([text = sweep] { return benchmark_on({1, 1, 8, 8}, {"scatter"}, {text}).cases(); }),
            HasSubstr(message));
    }
}

TEST(Sweep, RepeatsAGivenInputToFillEachShape) {
    Benchmark benchmark = benchmark_on({1, 2, 3, 5}, {"pool:kernel=2"}, {"size=7x11", "batch=3"});
    benchmark.input = std::make_shared<Tensor>(random_tensor({1, 2, 3, 5}, DType::Float32, 1));
    const auto run = measure_all(benchmark, {.rounds = 1}).at(0);
    EXPECT_EQ(run.workload.shape, (Shape{3, 2, 7, 11}));
    EXPECT_EQ(run.reference_difference, 0);
}

TEST(Sweep, CancellingKeepsTheFinishedRuns) {
    std::atomic<bool> stop = false;
    std::vector<Index> batches;
    const auto keep = [&](const scatterscope::Run& run) {
        batches.push_back(run.workload.shape[0]);
        stop = batches.size() == 2;
    };
    EXPECT_THROW(measure(benchmark_on({1, 1, 4, 4}, {"pool:kernel=2"}, {"batch=1,2,3,4"}), {.rounds = 2},
                         Job(&stop, {}), keep),
                 Cancelled);
    EXPECT_THAT(batches, ElementsAre(1, 2));
}

TEST(ExternalCalls, DoTheSameWorkAndClaimNothingThatWasNotMeasured) {
    Benchmark benchmark = benchmark_on({2, 1, 8, 8}, {"scatter"});
    benchmark.external_calls = {{"peer", "", [] { return 5000.0; }}, {"cuda", "a card", [] { return 7.0; }}};
    const std::vector<NamedProfile> profiles{
        {"", {{.cores = 2, .peak_gflops = 100}, measure_all(benchmark, {.rounds = 2})}}};
    const RunSet run_set(profiles);
    const auto& [ours, peer, on_card] =
        std::tie(run_set.entries().at(0), run_set.entries().at(1), run_set.entries().at(2));
    EXPECT_THAT(peer.run->samples_ms, ElementsAre(5000, 5000));
    EXPECT_EQ(peer.run->flops, ours.run->flops);
    EXPECT_DOUBLE_EQ(peer.ratio / on_card.ratio, 5000.0 / 7);
    EXPECT_THAT(findings_on(peer), ElementsAre(testing::Field(&Finding::text, HasSubstr("not measured")),
                                               testing::Field(&Finding::topic, "Work")));
    EXPECT_TRUE(percent_of_peak(peer));
    EXPECT_FALSE(percent_of_peak(on_card));
    EXPECT_THAT(gpu_finding(run_set).text, HasSubstr("No GPU run"));
}

TEST(Presets, FitTheirShapes) {
    for (const BenchmarkPreset& preset : benchmark_presets()) {
        for (const auto& pipeline : preset.base_cases) {
            EXPECT_NO_THROW(trace(pipeline.steps, pipeline.shape)) << preset.name;
        }
    }
}

}  // namespace
}  // namespace scatterscope::test
