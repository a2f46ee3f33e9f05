#include "engine/pipeline/executor.h"
#include "engine/profile/selftest.h"
#include "engine/rivals/rivals.h"
#include "tests/support/arrays.h"
#include "tests/support/profiles.h"

namespace scatterscope::test {
namespace {

using testing::HasSubstr;

Step small() {
    return {&small_net_step(), Settings(small_net_step().parameters)};
}

TEST(Networks, HaveThePublishedCounts) {
    for (const auto& [model, parameters, multiply_adds] : std::vector<std::tuple<std::string, Index, Index>>{
             {"alexnet", 61'100'840, 714'188'480},
             {"overfeat", 145'920'872, 2'801'403'904},
             {"vgg-a", 132'863'336, 7'764'777'664},
             {"inception", 6'998'552, 1'582'671'872},
             // torchvision has 4,800 and 26,560 more: the scales of the batch normalisations.
             {"resnet18", 11'684'712, 1'814'073'344},
             {"resnet50", 25'530'472, 4'089'184'256},
             {"resnet18,stride=8", 682'112, 991'477'760}}) {
        const Network network = network_of(parse_step("net:model=" + model).settings, {1, 3, 224, 224});
        EXPECT_EQ(network.parameter_count(), parameters) << model;
        EXPECT_EQ(network.multiply_adds(), multiply_adds) << model;
    }
}

TEST(Networks, RefuseAnotherSizeOrAStepAfterThem) {
    EXPECT_THAT(refusal_of([] { trace(parse_steps({"net:model=vgg-a"}), {1, 3, 224, 224}); }),
                HasSubstr("resize:size=231"));
    EXPECT_THAT(refusal_of([] { trace(parse_steps({"net", "pool:kernel=2"}), {1, 3, 224, 224}); }),
                HasSubstr("it takes images, not 1x1000"));
    EXPECT_THAT(refusal_of([] {
                    Outline({.steps = parse_steps({"net:model=resnet18,stride=8", "pool:kernel=2"})},
                            {1, 3, 64, 64});
                }),
                HasSubstr("last step"));
    EXPECT_THAT(refusal_of([] { parse_step("net:stride=8"); }), HasSubstr("only with model=resnet18"));
}

TEST(Networks, AResNetTakesAnySizeAndStopsAtAStride) {
    EXPECT_EQ(trace(parse_steps({"net:model=resnet50"}), {2, 3, 300, 451}).back().shape(), (Shape{2, 1000}));
    EXPECT_EQ(trace(parse_steps({"net:model=resnet50,stride=8"}), {2, 3, 300, 451}).back().shape(),
              (Shape{2, 512, 38, 57}));
}

TEST(Networks, ThePlainLoopsGradientIsTheSlopeOfTheLoss) {
    Tensor input = random_tensor({2, 3, 22, 22}, DType::Float64, 1);
    const Request request{
        .steps = {small()}, .backend = "reference", .dtype = DType::Float64, .backward = true};
    Executor executor;
    const Tensor output = executor.compute(request, input, {}).values;
    const auto loss = [](const Tensor& probabilities) {
        return -(std::log(probabilities.values<double>()[0]) + std::log(probabilities.values<double>()[11])) /
               2;
    };
    const TensorView ignored = output;
    const Tensor gradient = executor.compute(request, input, {}, &ignored).values;
    for (const Index at : {100, 700, 2000}) {
        const double before = input.values<double>()[at];
        input.values<double>()[at] += 1e-6;
        EXPECT_NEAR((loss(executor.compute(request, input, {}).values) - loss(output)) / 1e-6,
                    gradient.values<double>()[at], 1e-7);
        input.values<double>()[at] = before;
    }
}

class OneDnn : public testing::Test {
protected:
    void SetUp() override {
        if (const std::string reason = find_backend("cpu").lacks(net_step()); !reason.empty()) {
            GTEST_SKIP() << reason;
        }
    }
};

TEST_F(OneDnn, MatchesPlainLoopsForwardAndInEveryGradient) {
    for (const Layout layout : {Layout::ChannelsFirst, Layout::ChannelsLast}) {
        for (const char* const step : {"net", "net:model=resnet18", "net:model=resnet18,stride=4"}) {
            const std::vector<Discrepancy> found =
                check_case({{3, 3, 22, 22}, {step}, layout}, {.threads = 2}, {});
            EXPECT_EQ(found.size(), 3U);
            for (const Discrepancy& each : found) {
                EXPECT_TRUE(each.acceptable()) << step << ": " << each.pass << " is off by " << each.error;
            }
        }
    }
}

TEST_F(OneDnn, RefusesFloat64) {
    const Request request{.steps = {small()}, .dtype = DType::Float64};
    EXPECT_EQ(refusal_of([&] { Outline(request, {2, 3, 22, 22}); }), "net computes in float32 only");
}

TEST_F(OneDnn, AProfileHasAStageForEachLayerAndSkipsABatchThatDoesNotFit) {
    const auto runs = measure_all({.base_cases = {{{2, 3, 22, 22}, {small()}}},
                                   .sweeps = {Sweep::parse("batch=2,100000000")},
                                   .base = {.backward = true}},
                                  {.rounds = 1});
    const Network network = network_of(small().settings, {2, 3, 22, 22});
    std::vector<Stage> stages = runs.at(0).stages;
    std::erase_if(stages, [](const Stage& stage) { return !stage.key.is_work(); });
    ASSERT_EQ(stages.size(), 2 * (network.layers.size() - 1) - 1);
    EXPECT_EQ(stages[0].shape, (Shape{2, 12, 10, 10}));
    EXPECT_EQ(stages[0].flops, 2 * 2 * 12 * 100 * 3 * 25);
    EXPECT_EQ(runs[0].flops, network.multiply_adds() * 3 * 2 * 2);
    EXPECT_THAT(runs.at(1).skipped, testing::ContainsRegex("needs about .* over the memory limit"));
}

}  // namespace
}  // namespace scatterscope::test
