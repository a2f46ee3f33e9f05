#include "engine/profile/advice.h"

#include "tests/support/arrays.h"
#include "tests/support/profiles.h"

namespace scatterscope::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

/// Its FFTs take `fft_share` of its 10 ms, and nothing else stands out.
scatterscope::Run plain_run(const Shape& shape, const std::vector<std::string>& steps,
                            double fft_share = 0.6) {
    scatterscope::Run run = made_up_run("cpu", 1, {10, 10, 10});
    run.workload = {shape, step_texts(parse_steps(steps))};
    run.stages = {{{"FFT"}, 10 * fft_share, {10 * fft_share}},
                  {{"low-pass"}, 10 - 10 * fft_share, {10 - 10 * fft_share}}};
    return run;
}

TEST(Advice, NamesALargePrimeFactorAndANearbySideWithout) {
    const Advice advice = advice_on(plain_run({1, 3, 456, 456}, {"scatter:J=3"})).at(0);
    EXPECT_EQ(advice.workload.shape, (Shape{1, 3, 464, 464}));
    EXPECT_THAT(advice.text(), testing::AllOf(HasSubstr("472 = 2³·59"), HasSubstr("480 = 2⁵·3·5"),
                                              HasSubstr("changes the numbers")));
    const Advice resized =
        advice_on(plain_run({1, 3, 300, 451}, {"resize:size=256x696", "scatter:J=3"})).at(0);
    EXPECT_EQ(resized.workload.shape, (Shape{1, 3, 300, 451}));
    EXPECT_THAT(resized.workload.steps.at(0), HasSubstr("size=256x"));
}

TEST(Advice, IsSilentWhereNothingIsWrong) {
    for (const Index side : {224, 240, 464, 496}) {
        EXPECT_THAT(advice_on(plain_run({1, 3, side, side}, {"scatter:J=3"})), IsEmpty()) << side;
    }
    EXPECT_THAT(advice_on(plain_run({1, 3, 456, 456}, {"scatter:J=3"}, 0.05)), IsEmpty());
    EXPECT_THAT(advice_on(plain_run({1, 3, 456, 456}, {"net:model=resnet18"})), IsEmpty());
}

TEST(Advice, OffersALargerBatchToIdleThreadsUnlessTheMachineWasBusy) {
    auto run = plain_run({1, 1, 64, 64}, {"pool:kernel=2"});
    run.stages.push_back({{idle_stage}, 8, {8}});
    EXPECT_EQ(advice_on(run).at(0).workload.shape[0], 8);
    EXPECT_THAT(advice_on(run).at(0).text(), HasSubstr("stay the same"));
    run.stages.push_back({{scheduling_stage}, 8, {8}});
    EXPECT_THAT(advice_on(run), IsEmpty());
}

TEST(Advice, AnswersSetUpThatDominates) {
    auto run = plain_run({1, 1, 2032, 2032}, {"scatter:J=3"});
    run.setup_ms = 400;
    EXPECT_THAT(advice_on(run).at(0).workload.steps.at(0), HasSubstr("tile=auto"));
    run.workload.shape = {1, 1, 224, 224};
    EXPECT_EQ(advice_on(run).at(0).change, "a batch of 40");
}

TEST(Advice, AnswersCopiesThatHideAGpusGain) {
    auto run = plain_run({1, 3, 224, 224}, {"scatter:J=3"});
    run.target.backend = "cuda";
    EXPECT_THAT(advice_on(run), IsEmpty());
    run.compute_samples_ms = {2};
    EXPECT_THAT(advice_on(run).at(0).text(), HasSubstr("only 20% of a call"));
    EXPECT_EQ(advice_on(run).at(0).change, "average=global");
}

}  // namespace
}  // namespace scatterscope::test
