#include "engine/profile/stages.h"

#ifdef __linux__
#include <sched.h>
#endif

#include <thread>

#include "engine/core/team_timer.h"
#include "engine/pipeline/executor.h"
#include "engine/profile/findings.h"
#include "tests/support/arrays.h"
#include "tests/support/profiles.h"

namespace scatterscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Recording record_call(const std::vector<std::string>& steps, Index most_spans) {
    const Tensor input = random_tensor({3, 1, 100, 100}, DType::Float32, 1);
    const Computation computation({{.steps = parse_steps(steps), .threads = 3}, input.shape()}, {});
    Tensor output(computation.outline.signatures.back().shape());
    Recording recording{.most_spans = most_spans};
    Probe probe{.recording = &recording};
    computation.runner->forward({input.data(), output.data()}, {}, &probe);
    return recording;
}

TEST(Recording, ItsSpansLieInOrderWithinTheCallAndAddUpToItsStages) {
    for (const Index most_spans : {300'000, 600}) {
        const auto [most, stages, timeline] =
            record_call({"scatter:L=4", "pool:kernel=2", "pool:kernel=2"}, most_spans);
        double busy_ms = 0;
        Index count = 0;
        for (const Timeline::Track& track : timeline.tracks) {
            for (double end_ms = 0; const Timeline::Span& span : track.spans) {
                EXPECT_LE(std::exchange(end_ms, span.end_ms), span.start_ms);
                EXPECT_LE(end_ms, timeline.ms + 1e-6);
                busy_ms += span.end_ms - span.start_ms;
                ++count;
            }
        }
        EXPECT_THAT(timeline.tracks, testing::SizeIs(3));
        EXPECT_TRUE(timeline.complete);
        EXPECT_LE(count, most_spans);
        EXPECT_EQ(std::ranges::count(timeline.keys, StageKey{"FFT", "scatter", 2, 1}),
                  most_spans > 600 ? 1 : 0);
        EXPECT_NEAR(total_of(stages).ms, timeline.ms, 0.05 * timeline.ms);
        EXPECT_NEAR(busy_ms / 3, timeline.ms - total_of(stages, {idle_stage}).ms, 0.01 * timeline.ms);
        EXPECT_GT(total_of(stages, {.step = "pool 2"}).ms, 0);
    }
}

#ifdef __linux__
TEST(Recording, TimeWithoutACoreIsChargedToSchedulingAndNotToTheStageThatLostIt) {
    constexpr double work_ms = 30;
    Recording recording;
    double worked_ms = 0;
    // A thread of its own, because the rivals inherit its one core.
    std::jthread([&] {
        cpu_set_t core;
        CPU_ZERO(&core);
        CPU_SET(sched_getcpu(), &core);
        sched_setaffinity(0, sizeof(core), &core);
        std::array<std::jthread, 3> rivals;
        std::ranges::generate(rivals, [] {
            return std::jthread([](const std::stop_token& stop) {
                while (!stop.stop_requested()) {
                }
            });
        });
        TeamTimer timer(1);
        timer.record(recording, [&] {
            timer.begin_step("step", Pass::Forward);
            const double start =
                thread_time_ms();  // Inside the step, since this call may give the core away.
            while (thread_time_ms() - start < work_ms) {
            }
            end_phase(Phase::Fft);
            worked_ms = thread_time_ms() - start;
            timer.end_step();
        });
    }).join();
    EXPECT_NEAR(total_of(recording.stages, {"FFT"}).ms, worked_ms, 0.1 * work_ms);
    EXPECT_NEAR(total_of(recording.stages, {scheduling_stage}).ms, recording.timeline.ms - worked_ms,
                0.1 * recording.timeline.ms);
}
#endif

TEST(Stages, DivideByStepOrderScaleAndKindAndTheirCountsAddUp) {
    Benchmark benchmark =
        benchmark_on({2, 1, 20, 20}, {"resize:size=24x40", "scatter:J=3,L=2"}, {"backend=cpu,reference"});
    benchmark.base.backward = true;
    for (const auto& run : measure_all(benchmark, {.rounds = 4})) {
        const auto titles = [&](const StageKey& part) {
            std::vector<std::string> all;
            for (const Stage& stage : parts_of(run.stages, part)) {
                all.push_back(short_title_of(stage.key));
            }
            return all;
        };
        EXPECT_THAT(titles({}), ElementsAre("resize", "scatter", "idle", "scheduling"));
        EXPECT_THAT(titles({.step = "scatter", .order = 2}), ElementsAre("scale 1", "scale 2"));
        EXPECT_THAT(titles({"", "scatter", 2, 2}),
                    testing::IsSupersetOf({"FFT", "low-pass", "FFT backward"}));
        EXPECT_THAT(run.stages,
                    testing::Each(testing::Field(&Stage::samples_ms, testing::SizeIs(testing::Ge(4)))));
        EXPECT_NEAR(total_of(run.stages).flops / run.flops, 1, 1e-9);
        EXPECT_THAT(findings_on_part(run, {"", "scatter", 2, 2}),
                    testing::Contains(testing::Field(&Finding::text, HasSubstr("16 signals of 10×14"))));
    }
}

TEST(Stages, SayWhenTheyAreTooNoisyToExplain) {
    auto run = made_up_run("cpu", 1, {2, 2, 2});
    run.stages = {
        {{"FFT"}, 1, {1, 1, 1, 1}}, {{"pad"}, 1, {1, 1.02, 1, 0.98}}, {{scheduling_stage}, 4, {0, 9, 8, 0}}};
    EXPECT_EQ(doubt_about_stages(run), "");
    EXPECT_TRUE(lacked_cores(run));
    run.stages[1].samples_ms = {0.5, 3, 1, 2};
    EXPECT_THAT(doubt_about_stages(run), HasSubstr("too noisy to explain"));
    run.stages = {{{"FFT"}, 1, {1}}};
    EXPECT_THAT(doubt_about_stages(run), HasSubstr("only 1 call"));
}

TEST(Stages, OfTwoRunsAreComparedForAnImage) {
    const std::vector<StagePair> pairs = pair_stages(made_up_run("cpu", 1, {4}), made_up_run("cpu", 4, {4}));
    EXPECT_EQ(pairs.at(0).ours.ms, 3);
    EXPECT_EQ(pairs.at(0).theirs.ms, 0.75);
}

}  // namespace
}  // namespace scatterscope::test
