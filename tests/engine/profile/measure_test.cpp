#include "engine/profile/measure.h"

#include <numeric>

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

TEST(Statistics, GivesATailOnlyWhereASampleLiesBeyondIt) {
    std::vector<double> samples(101);
    std::iota(samples.begin(), samples.end(), 0);
    EXPECT_EQ(Statistics(samples).p95, 95);
    EXPECT_EQ(Statistics(samples).p99, 99);
    samples.resize(21);
    EXPECT_EQ(Statistics(samples).p95, 19);
    EXPECT_FALSE(Statistics(samples).p99);
    EXPECT_FALSE(Statistics({1, 2, 3}).p95);
}

TEST(Sampling, EndsWhenTimeIsUp) {
    const Sampling sampling{.seconds = 0.1};
    EXPECT_DOUBLE_EQ(sampling.progress(10, 50), 0.5);
    EXPECT_EQ(sampling.progress(3, 110), 1);
    EXPECT_EQ(sampling.progress(100, 1), 1);
    EXPECT_LT(sampling.progress(2, 400), 1);
    EXPECT_EQ(sampling.progress(1, 600), 1);
}

/// Says that each timed action took the next of `times`.
auto scripted_clock(std::vector<double> times) {
    return [times = std::move(times), next = std::size_t{0}](const std::function<void()>& action) mutable {
        action();
        return times.at(next++);
    };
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
    EXPECT_THAT(stage_names(run), ElementsAre("resize", "pool", "idle", "scheduling"));
}

TEST(MemoryWatch, SeesWhatWasFreedAndNothingFromBeforeIt) {
    const auto fill_and_free = [](Index bytes) {
        Buffer<char> block(bytes);
        for (volatile char& byte : block.span()) {
            byte = 1;
        }
    };
    fill_and_free(160'000'000);
    const MemoryWatch memory;
    fill_and_free(40'000'000);
    EXPECT_NEAR(memory.peak_growth_bytes(), 50e6, 15e6);  // The sanitizers add an eighth.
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

TEST(Measure, TimesTheCasesOfASweepInTurns) {
    for (const char* const sweep : {"backend=cpu,reference", "batch=1,2", "pool.kernel=2,3"}) {
        const Sampling sampling{.warmup = 0,
                                .rounds = 3,
                                .clock = scripted_clock({90, 91, 92, 93, 101, 102, 103, 104, 105, 106})};
        const auto runs = measure_all(benchmark_on({1, 1, 4, 4}, {"pool:kernel=2"}, {sweep}), sampling);
        EXPECT_THAT(runs.at(0).samples_ms, ElementsAre(101, 103, 105)) << sweep;
        EXPECT_THAT(runs.at(1).samples_ms, ElementsAre(102, 104, 106)) << sweep;
        EXPECT_FALSE(Ratio(runs[0], runs[1]).timed_apart);
    }
}

TEST(Measure, AQuickCaseSpansTheSameTimeAsASlowOne) {
    std::string calls;
    Benchmark benchmark = benchmark_on({1, 1, 4, 4}, {});
    benchmark.sweeps = {{"backend"}};
    benchmark.external_calls = {{"quick", "", [&] { return calls += 'q', 20.0; }},
                                {"slow", "", [&] { return calls += 's', 100.0; }}};
    measure_all(benchmark, {.warmup = 0, .seconds = 0.4});
    EXPECT_THAT(calls, testing::MatchesRegex("qsq+sq+sq+sq+sq*"));
}

TEST(Measure, TakesTurnsOnlyWithinTheMemoryLimit) {
    Benchmark benchmark = benchmark_on({1, 1, 512, 512}, {"pool:kernel=2"}, {"batch=1,1,1"});
    benchmark.base.memory_limit = 2.5 * Outline(benchmark.cases()[0].request, {1, 1, 512, 512}).bytes;
    const auto runs = measure_all(benchmark, {.rounds = 3, .explains = false});
    EXPECT_FALSE(Ratio(runs.at(1), runs.at(0)).timed_apart);
    EXPECT_TRUE(Ratio(runs.at(2), runs.at(0)).timed_apart);
}

TEST(Measure, TimesMaskedInputWithItsMaskAndARivalWithout) {
    Benchmark benchmark = benchmark_on({1, 1, 16, 16}, {"scatter:L=2,average=global"});
    Tensor image = random_tensor({1, 1, 16, 16}, DType::Float32, 1);
    image.values<float>()[0] = NAN;
    benchmark.input = std::make_shared<Tensor>(std::move(image));
    benchmark.base.masked = true;
    benchmark.add_rival(parse_step("covariance:J=2"));
    const auto runs = measure_all(benchmark, {.rounds = 1});
    EXPECT_TRUE(runs.at(0).workload.masked);
    EXPECT_THAT(stage_names(runs[0]), testing::IsSupersetOf({"mask", "FFT"}));
    EXPECT_FALSE(runs.at(1).workload.masked);
    for (const auto& run : runs) {
        EXPECT_THAT(run.reference_difference, testing::Optional(testing::Lt(1e-4)));
    }
}

TEST(Measure, NamesTheStagesAndOrdersOfScatteringAndChecksItsResult) {
    for (const auto& run :
         measure_all(benchmark_on({2, 3, 16, 16}, {"scatter"}, {"backend=cpu,reference", "layout=nchw,nhwc"}),
                     {.rounds = 1})) {
        EXPECT_THAT(stage_names(run),
                    testing::IsSupersetOf({"pad", "FFT", "filter and periodize", "low-pass", "idle"}));
        EXPECT_EQ(std::ranges::count(stage_names(run), "layout copy"), run.target.layout == "nhwc" ? 1 : 0);
        EXPECT_THAT(run.order_ms, testing::AllOf(testing::SizeIs(3), testing::Each(testing::Gt(0))));
        EXPECT_THAT(run.reference_difference,
                    testing::Optional(testing::AllOf(testing::Gt(0), testing::Lt(1e-6))));
    }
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

TEST(Sweep, ACaseThatLacksTheSweptStepIsTimedOnce) {
    Benchmark benchmark = benchmark_on({2, 1, 8, 8}, {"resize:size=32", "scatter"}, {"scatter.J=1,2"});
    benchmark.add_rival(parse_step("net:model=resnet18,stride=8"));
    const auto cases = benchmark.cases();
    ASSERT_EQ(cases.size(), 3U);
    EXPECT_EQ(cases[2].shape, (Shape{2, 3, 8, 8}));
    EXPECT_THAT(cases[2].step_texts, ElementsAre(HasSubstr("size=32"), HasSubstr("resnet18")));
}

TEST(Sweep, StoppingKeepsWhatWasMeasured) {
    std::atomic<bool> stop = false;
    const auto clock = [&, calls = 0](const std::function<void()>& action) mutable {
        action();
        stop = ++calls == 40;
        return 1.0;
    };
    std::vector<scatterscope::Run> runs;
    EXPECT_THROW(measure(benchmark_on({1, 1, 4, 4}, {"pool:kernel=2"}, {"batch=1,2"}),
                         {.rounds = 1000, .clock = clock}, Job(&stop, {}),
                         [&](scatterscope::Run run) { runs.push_back(std::move(run)); }),
                 Cancelled);
    ASSERT_EQ(runs.size(), 2U);
    EXPECT_THAT(runs[1].samples_ms.size(), testing::AllOf(testing::Ge(10U), testing::Lt(40U)));
    EXPECT_THAT(stage_names(runs[1]), testing::Contains("pool"));
}

TEST(Roofs, AreHalfAsHighForFloat64) {
    Benchmark benchmark = benchmark_on({2, 1, 8, 8}, {"scatter"});
    benchmark.base.dtype = DType::Float64;
    const Profile profile =
        profile_of(measure_all(benchmark, {.rounds = 1}), {.cores = 2, .peak_gflops = 100});
    EXPECT_EQ(RunSet(profile).entries().at(0).run->roof().peak_gflops, 50);
}

TEST(ExternalCalls, DoTheSameWorkAndClaimNothingThatWasNotMeasured) {
    Benchmark benchmark = benchmark_on({2, 1, 8, 8}, {"scatter"});
    benchmark.external_calls = {{"peer", "", [] { return 5000.0; }}, {"cuda", "a card", [] { return 7.0; }}};
    const Profile profile =
        profile_of(measure_all(benchmark, {.rounds = 2}), {.cores = 2, .peak_gflops = 100});
    const RunSet run_set(profile);
    const auto& [ours, peer, on_card] =
        std::tie(run_set.entries().at(0), run_set.entries().at(1), run_set.entries().at(2));
    EXPECT_THAT(peer.run->samples_ms, ElementsAre(5000, 5000));
    EXPECT_EQ(peer.run->flops, ours.run->flops);
    EXPECT_DOUBLE_EQ(Ratio(*peer.run, *on_card.run).value, 5000.0 / 7);
    EXPECT_THAT(findings_on(run_set, peer),
                testing::Contains(testing::Field(&Finding::text, HasSubstr("not measured"))));
    EXPECT_THAT(peer.run->stages, testing::IsEmpty());
    EXPECT_TRUE(peer.run->percent_of_peak(1));
    EXPECT_FALSE(on_card.run->percent_of_peak(1));
    EXPECT_FALSE(gpu_finding(run_set));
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
