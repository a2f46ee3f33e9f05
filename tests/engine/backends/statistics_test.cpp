// Global averages and masks, and what the covariance shares with them.

#include <cmath>
#include <numeric>

#include "engine/analysis/summaries.h"
#include "tests/engine/backends/statistics_fixture.h"
#include "tests/support/every_target.h"
#include "tests/support/fields.h"

namespace scatterscope::test {
namespace {

using testing::HasSubstr;

TEST(Masks, MeansAfterScatteringLeaveTheHolesOut) {
    const Tensor input = holed({2, 1, 32, 32}, DType::Float32);
    const Texts pooled{"scatter:L=2", "pool:mode=avg,size=1"};
    const Texts global{"scatter:L=2,average=global"};
    const Tensor means = compute(global, input, "cpu", true);
    EXPECT_TRUE(same_bits(compute(pooled, input, "cpu", true), means));
    EXPECT_TRUE(
        same_bits(compute(pooled, input, "cpu", true, &means), compute(global, input, "cpu", true, &means)));
    EXPECT_EQ(compute({"scatter:L=2", "pool:kernel=2"}, input, "cpu", true).rows(), 4);
    for (const Texts& steps : {Texts{"scatter:L=2", "pool:size=1"},
                               {"scatter:L=2", "pool:mode=avg,kernel=8"},
                               {"scatter:J=1,L=2", "resize:mode=area,size=2"},
                               {"scatter:J=5,L=1"}}) {
        EXPECT_THAT(refusal_of([&] { compute(steps, input, "cpu", true); }), HasSubstr("filled holes"));
    }
}

TEST(GlobalAverage, IsTheMeanOfEachModulusOverTheImage) {
    const Tensor input = random_tensor({1, 1, 8, 12}, DType::Float64, 1);
    const Field image(input.values<double>().begin(), input.values<double>().end());
    const std::vector<double> found =
        values_of(compute({"scatter:L=2,border=periodic,average=global"}, input, "reference", false));
    const FilterBank bank{2, 2};
    const Field fine = convolved(image, 8, bank, bank.wavelet(1));
    EXPECT_NEAR(
        found[2],
        std::accumulate(fine.begin(), fine.end(), 0.0, [](double sum, auto z) { return sum + std::abs(z); }) /
            96,
        1e-12);
    EXPECT_NEAR(values_of(compute({"scatter:border=zero,average=global"}, input, "reference", false))[0],
                spatial_means(input, 0, 1)[0], 1e-12);
}

TEST(Statistics, GradientsAreThoseOfFiniteDifferences) {
    const Shape shape{1, 2, 20, 16};
    for (const auto& [steps, masked] : std::vector<std::pair<Texts, bool>>{
             {{"covariance:L=2"}, false},
             {{"covariance:L=3,isotropic=true"}, false},
             {{"covariance:L=2,cross=true"}, false},
             {{"covariance:L=2"}, true},
             {{"covariance:L=3,isotropic=true,cross=true"}, true},
             {{"scatter:L=2,average=global"}, false},
             {{"scatter:L=2"}, true},
             {{"resize:size=24,mode=cubic", "scatter:L=2,average=global"}, true}}) {
        const Tensor input = masked ? holed(shape, DType::Float64) : random_tensor(shape, DType::Float64, 1);
        const Tensor direction = random_tensor(shape, DType::Float64, 2);
        const Tensor weights =
            random_tensor(trace(parse_steps(steps), shape).back().shape(), DType::Float64, 3);
        const auto loss_at = [&, &texts = steps, masks = masked](double step) {
            std::vector<double> moved = values_of(input);
            std::ranges::transform(moved, direction.values<double>(), moved.begin(),
                                   [step](double x, double d) { return x + step * d; });
            return dot(compute(texts, tensor_of(shape, moved, DType::Float64), "reference", masks), weights);
        };
        const double slope = (loss_at(1e-7) - loss_at(-1e-7)) / 2e-7;
        EXPECT_NEAR(dot(compute(steps, input, "reference", masked, &weights), direction), slope,
                    1e-6 * (1 + std::abs(slope)))
            << steps.back();
    }
}

using StatisticsOnEveryBackend = EveryBackend;
SCATTERSCOPE_ON_EVERY_BACKEND(StatisticsOnEveryBackend);

TEST_P(StatisticsOnEveryBackend, MaskedMeansAndTheirGradientsAreTheReferences) {
    for (const char* const step :
         {"scatter:L=2,average=global", "scatter:L=2,border=periodic,oversampling=1,average=global",
          "scatter:J=1,L=3,pre_pad=true,average=global"}) {
        expect_as_the_reference({step}, holed({2, 2, 20, 36}, DType::Float32), GetParam(), true);
    }
}

TEST_P(StatisticsOnEveryBackend, AMaskFollowsTheStepsBeforeItsMeansInEitherLayout) {
    const Texts steps{"pool:kernel=2,stride=1", "resize:size=24x28", "scatter:L=2,average=global"};
    const Tensor input = holed({2, 3, 20, 24}, DType::Float32);
    expect_as_the_reference(steps, input, GetParam(), true);
    expect_as_the_reference({"scatter:L=2"}, input, GetParam(), true);
    const Request interleaved{
        .steps = parse_steps(steps), .backend = GetParam(), .layout = Layout::ChannelsLast, .masked = true};
    EXPECT_TRUE(values_match(Executor().compute(interleaved, input, {}).values,
                             compute(steps, input, GetParam(), true), 1e-5));
}

TEST_P(StatisticsOnEveryBackend, HolesAreFilledAlikeInAnyUnits) {
    const Tensor input = holed({1, 1, 20, 24}, DType::Float32);
    const Tensor expected = compute({}, input, GetParam(), true);
    for (const float unit : {0x1p-80F, 0x1p60F}) {
        Tensor scaled = copy_of(input);
        std::ranges::for_each(scaled.values<float>(), [unit](float& value) { value *= unit; });
        Tensor filled = compute({"resize:scale=1"}, scaled, GetParam(), true);
        std::ranges::for_each(filled.values<float>(), [unit](float& value) { value /= unit; });
        EXPECT_TRUE(values_match(filled, expected, 1e-6)) << unit;
    }
}

TEST_P(StatisticsOnEveryBackend, ASkyLevelChangesOnlyOrderZero) {
    constexpr double sky = 1e5;
    for (const auto& [shape, step] :
         std::vector<std::pair<Shape, std::string>>{{{2, 1, 21, 26}, "scatter:L=2"},
                                                    {{16, 1, 8, 8}, "scatter:L=2,border=periodic"},
                                                    {{1, 2, 12, 14}, "scatter:L=2,average=global"},
                                                    {{1, 1, 6, 131}, "scatter:J=1,L=2,tile=16"}}) {
        Tensor input = random_tensor(shape, DType::Float32, 1);
        // The first plane has none, and may share an FFT with one that has.
        const Index first = input.plane_count() > 1 ? shape[2] * shape[3] : 0;
        std::ranges::for_each(input.values<float>().subspan(first), [](float& value) { value += sky; });
        const Tensor wide = input.converted(DType::Float64);
        const Tensor expected = compute({step}, wide, "reference", false);
        EXPECT_LT(worst_error(compute({step}, input, GetParam(), false), expected), 1e-4) << step;
        const Tensor weights = random_tensor(expected.shape(), DType::Float32, 2);
        const Tensor wide_weights = weights.converted(DType::Float64);
        EXPECT_LT(worst_error(compute({step}, input, GetParam(), false, &weights),
                              compute({step}, wide, "reference", false, &wide_weights)),
                  1e-3)
            << step;
    }
}

TEST_P(StatisticsOnEveryBackend, WhereNothingIsLeftTheValueIsNanAndOnlyThere) {
    Tensor input = random_tensor({2, 1, 8, 8}, DType::Float32, 1);
    std::ranges::fill(input.values<float>().first(56), std::nanf(""));
    const std::vector<double> means =
        values_of(compute({"scatter:L=1,average=global"}, input, GetParam(), true));
    EXPECT_NEAR(means[0], std::accumulate(&input.values<float>()[56], &input.values<float>()[64], 0.0) / 8,
                1e-6);
    EXPECT_EQ(std::ranges::count_if(means, [](double mean) { return std::isnan(mean); }), 3);
    std::ranges::fill(input.values<float>().first(64), 0.1F);
    const std::vector<double> entries = values_of(compute({"covariance:J=1,L=2"}, input, GetParam(), false));
    EXPECT_EQ(
        std::ranges::find_if_not(entries, [](double entry) { return std::isnan(entry); }) - entries.begin(),
        std::ssize(entries) / 2);
}

using StatisticsOnEveryTarget = EveryTarget;
SCATTERSCOPE_ON_EVERY_TARGET(StatisticsOnEveryTarget);

TEST_P(StatisticsOnEveryTarget, AnySizeBatchAndNumberOfThreads) {
    for (const Shape& shape : {Shape{1, 1, 37, 19}, Shape{16, 1, 8, 9}}) {
        const Tensor input = random_tensor(shape, DType::Float32, 1);
        for (const char* const step : {"covariance:L=2", "scatter:L=3,average=global"}) {
            expect_as_the_reference({step}, input, "cpu", false);
            EXPECT_TRUE(same_bits(compute({step}, input, "cpu", false, nullptr, 1),
                                  compute({step}, input, "cpu", false, nullptr, 3)));
        }
    }
    const Tensor fields = holed({1, 2, 37, 19}, DType::Float32);
    for (const char* const step :
         {"scatter:L=2,average=global", "covariance:L=3", "covariance:L=2,cross=true"}) {
        expect_as_the_reference({step}, fields, "cpu", true);
        const Tensor entries = compute({step}, fields, "cpu", true, nullptr, 1);
        EXPECT_TRUE(same_bits(entries, compute({step}, fields, "cpu", true, nullptr, 3)));
        EXPECT_TRUE(same_bits(compute({step}, fields, "cpu", true, &entries, 1),
                              compute({step}, fields, "cpu", true, &entries, 3)));
    }
}

}  // namespace
}  // namespace scatterscope::test
