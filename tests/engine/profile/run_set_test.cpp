#include <random>

#include "engine/profile/compare.h"
#include "engine/profile/curves.h"
#include "engine/profile/findings.h"
#include "engine/profile/summary.h"
#include "tests/support/arrays.h"
#include "tests/support/profiles.h"

namespace scatterscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

scatterscope::Run run_of(const Shape& shape, const std::vector<std::string>& steps, double ms) {
    scatterscope::Run run = made_up_run("cpu", 1, {ms, ms, ms});
    run.workload = {shape, step_texts(parse_steps(steps))};
    return run;
}

std::vector<std::string> labels_of(const Profile& profile) {
    const RunSet run_set(profile);
    std::vector<std::string> labels;
    std::ranges::transform(run_set.entries(), std::back_inserter(labels), &RunSet::Entry::label);
    return labels;
}

TEST(RunSet, FindsWhereOneBackEndOvertakesAnother) {
    const Profile profile = profile_of({made_up_run("cpu", 1, {2}), made_up_run("cuda", 1, {8}),
                                        made_up_run("cpu", 16, {32}), made_up_run("cuda", 16, {8})});
    const RunSet run_set(profile);
    const SweepCurves sweep(run_set, "batch");
    ASSERT_EQ(sweep.crossings.size(), 1U);
    EXPECT_DOUBLE_EQ(sweep.crossings[0].x, 4);
    EXPECT_DOUBLE_EQ(sweep.crossings[0].ms, 8);
    EXPECT_THAT(gpu_finding(run_set).value_or(Finding()).text,
                HasSubstr("cuda overtakes cpu at about batch 4."));
}

TEST(RunSet, EveryRatioIsForAnImageAndAgainstTheBaseline) {
    Profile profile =
        profile_of({run_of({1, 3, 224, 224}, {"scatter"}, 9), run_of({1, 3, 224, 224}, {"scatter"}, 9),
                    run_of({8, 3, 224, 224}, {"net:model=inception"}, 720)});
    const auto ratio_cell = [&](std::size_t row) {
        const RunSet run_set(profile);
        const ListCell cell = list_row(run_set, run_set.entries()[row]).end()[-3];
        return cell.heading + ": " + cell.text;
    };
    EXPECT_EQ(ratio_cell(0), "ratio to #1: baseline");
    EXPECT_THAT(ratio_cell(2), testing::StartsWith("ratio to #1: 10.0× (9."));
    profile.set_baseline(3);
    EXPECT_THAT(ratio_cell(1), testing::StartsWith("ratio to #3: 0.100× (0.09"));
    EXPECT_THAT(refusal_of([&] { profile.set_baseline(4); }), HasSubstr("no run #4"));
}

TEST(RunSet, SentencesNameTheKindOfInput) {
    const scatterscope::Run image = run_of({2, 1, 8, 8}, {"log"}, 1);
    const scatterscope::Run volume = run_of({2, 1, 8, 8, 8}, {"log"}, 1);
    EXPECT_THAT(Ratio(image, image).in_words("#1"), testing::StartsWith("An image takes"));
    EXPECT_THAT(Ratio(volume, volume).in_words("#1"), testing::StartsWith("A volume takes"));
    EXPECT_THAT(Ratio(volume, image).in_words("#1"), testing::StartsWith("An input takes"));
    const Profile profile = profile_of({run_of({2, 1, 64}, {"log"}, 1)});
    const RunSet run_set(profile);
    EXPECT_EQ(list_row(run_set, run_set.entries()[0]).end()[-4].heading, "a recording");
}

TEST(RunSet, OnlyANetworkIsSaidToTakeFewerThreads) {
    const auto notes = [](const std::string& method) {
        Profile profile = profile_of({made_up_run("cpu", 1, {1, 1, 1})});
        profile.runs[0].method = method;
        const RunSet run_set(profile);
        return list_row(run_set, run_set.entries()[0]).back().text;
    };
    EXPECT_EQ(notes("net on 1 thread, which was faster here than 2"), "fewer threads");
    EXPECT_EQ(notes("scatter in 4 tiles of 64x64"), "");
    EXPECT_EQ(notes("blocks of 4096 samples"), "");
}

TEST(RunSet, ASignalStandsOnlyBesideRivalsOfItsLength) {
    Profile profile = profile_of({run_of({1, 1, 512}, {"scatter1d:J=3"}, 1), run_of({1, 1, 512}, {"log"}, 1),
                                  run_of({1, 1, 1024}, {"log"}, 1)});
    for (scatterscope::Run& run : profile.runs) {
        run.started_us = 1;
    }
    const RunSet run_set(profile);
    const std::vector<Finding> findings = findings_on(run_set, run_set.entries()[0]);
    const auto beside = std::ranges::find(findings, "Beside", &Finding::topic);
    ASSERT_NE(beside, findings.end());
    EXPECT_THAT(beside->text, testing::AllOf(HasSubstr("#2"), testing::Not(HasSubstr("#3"))));
}

TEST(RunSet, LabelsNameTheTrueSizeTheBatchAndAllThatDiffers) {
    Profile profile =
        profile_of({run_of({1, 3, 300, 451}, {"resize:size=64", "scatter:J=2,L=4"}, 1),
                    run_of({8, 3, 300, 451}, {"resize:size=32x48", "scatter:J=3,tile=auto"}, 1),
                    run_of({1, 3, 300, 451}, {"resize:size=64", "net:model=resnet18,stride=8"}, 1),
                    run_of({1, 3, 300, 451}, {"resize:size=64", "scatter"}, 1)});
    profile.runs[3].name = "mine";
    EXPECT_THAT(labels_of(profile),
                ElementsAre("#1 scatter, J=2, L=4, tile=off, 64×64, batch 1, cpu",
                            "#2 scatter, J=3, L=8, tile=auto, 32×48, batch 8, cpu",
                            "#3 resnet18, front to stride 8, 64×64, batch 1, cpu", "#4 mine"));
    EXPECT_EQ(RunSet(profile).entries()[0].output_bytes(), 4 * 3 * 25 * 16 * 16);
}

TEST(RunSet, NeitherARepeatedStepNorAKeyThatFollowsAnotherIsASweep) {
    const auto swept = [](const std::vector<std::string>& first, const std::vector<std::string>& second) {
        return RunSet(profile_of({run_of({1, 1, 32, 32}, first, 1), run_of({1, 1, 32, 32}, second, 1)}))
            .swept_keys();
    };
    EXPECT_THAT(swept({"pool:kernel=3", "pool:kernel=2"}, {"pool:kernel=3", "pool:kernel=2"}),
                testing::IsEmpty());
    EXPECT_THAT(swept({"pool:kernel=3"}, {"pool:kernel=2"}), ElementsAre("pool.kernel"));
    EXPECT_THAT(swept({"pool:kernel=3"}, {"pool:kernel=2,stride=1"}),
                ElementsAre("pool.kernel", "pool.stride"));
}

TEST(RunSet, SaysWhenTheGpuIsSlower) {
    const Profile profile = profile_of({made_up_run("cpu", 1, {2}), made_up_run("cuda", 1, {8})});
    EXPECT_THAT(gpu_finding(RunSet(profile)).value_or(Finding()).text, HasSubstr("slower than the CPU"));
}

TEST(Budget, IsMetOnlyIfTheSlowCallsMeetIt) {
    EXPECT_EQ(fit_of(made_up_run("cpu", 1, {8, 9, 9.5}), 10), Fit::Fits);
    EXPECT_EQ(fit_of(made_up_run("cpu", 1, {8, 9, 12}), 10), Fit::Borderline);
    EXPECT_EQ(fit_of(made_up_run("cpu", 1, {8, 11, 12}), 10), Fit::Over);
}

TEST(Ratio, ItsIntervalHoldsForEqualWorkUnderNoiseThatLingers) {
    std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
    std::normal_distribution<double> normal;
    const auto noisy_run = [&](Index samples, double factor) {
        std::vector<double> times;
        for (double level = 0.1 * normal(random); std::ssize(times) < samples;
             level = 0.9 * level + 0.044 * normal(random)) {
            times.push_back(factor * std::exp(level + 0.05 * normal(random)));
        }
        scatterscope::Run run = made_up_run("cpu", 1, times);
        run.started_us = 1;
        return run;
    };
    int false_alarms = 0;
    int found = 0;
    for (int trial = 0; trial < 400; ++trial) {
        const auto [low, high] =
            Ratio(noisy_run(200, 1), noisy_run(200, 1)).interval.value_or(std::pair(0, 0));
        false_alarms += low > 1 || high < 1 ? 1 : 0;
        found += Ratio(noisy_run(200, 1.4), noisy_run(200, 1)).interval.value_or(std::pair(0, 0)).first > 1
                     ? 1
                     : 0;
    }
    EXPECT_LE(false_alarms, 20);
    EXPECT_GE(found, 380);
    EXPECT_FALSE(Ratio(noisy_run(2, 1), noisy_run(200, 1)).interval);
}

TEST(Compare, GivesAVerdictOnlyWhereTheSamplesSupportIt) {
    const auto verdict = [](std::vector<double> before, std::vector<double> after) {
        return Change(Statistics(std::move(before)), Statistics(std::move(after))).verdict;
    };
    EXPECT_EQ(verdict({10, 10.1, 10.2}, {12, 12.1, 12.2}), Verdict::Slower);
    EXPECT_EQ(verdict({10, 10.1, 10.2}, {8, 8.1, 8.2}), Verdict::Faster);
    EXPECT_EQ(verdict({10, 10.1, 10.2}, {10.1, 10.2, 10.3}), Verdict::Same);
    EXPECT_EQ(verdict({5, 10, 20}, {6, 12, 20}), Verdict::Ambiguous);
    EXPECT_EQ(verdict({5, 10, 20}, {5, 10, 20}), Verdict::Ambiguous);
    EXPECT_EQ(verdict({10}, {20}), Verdict::Ambiguous);
}

TEST(Compare, PairsRunsHoweverTheyAreOrderedAndSpelled) {
    const Profile before = profile_of({made_up_run("cpu", 1, {1}), made_up_run("cpu", 2, {1})});
    Profile after = profile_of({made_up_run("cpu", 2, {1}), made_up_run("cuda", 1, {1})});
    after.runs[0].workload.steps = {"scatter:J=2"};
    const std::vector<RunPair> pairs = pair_runs(before, after);
    ASSERT_EQ(pairs.size(), 3U);
    EXPECT_EQ(pairs[0].before, &before.runs[1]);
    EXPECT_EQ(pairs[1].before, nullptr);
    EXPECT_EQ(pairs[2].after, nullptr);
}

}  // namespace
}  // namespace scatterscope::test
