#include "engine/pipeline/pipeline.h"

#include <algorithm>

#include "engine/pipeline/executor.h"
#include "tests/support/arrays.h"
#include "tests/support/every_target.h"

namespace scatterscope::test {
namespace {

using testing::HasSubstr;

using Pipelines = EveryBackend;
SCATTERSCOPE_ON_EVERY_BACKEND(Pipelines);

std::vector<std::string> chain() {
    return {"resize:size=24x40,mode=cubic", "scatter:L=3", "pool:kernel=2"};
}

TEST_P(Pipelines, EqualTheirStepsOneByOne) {
    const Tensor input = random_tensor({2, 3, 31, 33}, DType::Float32, 1);
    Tensor stepwise = run_steps(input, {}, GetParam());
    for (const std::string& step : chain()) {
        stepwise = run_steps(stepwise, {step}, GetParam());
    }
    EXPECT_TRUE(same_bits(run_steps(input, chain(), GetParam()), stepwise));
}

TEST_P(Pipelines, ReportProgressUpToOne) {
    if (GetParam() == "cuda") {
        GTEST_SKIP() << "a GPU reports and stops between chunks, which its own tests cover";
    }
    std::vector<double> reports;
    Executor executor;
    executor.compute({parse_steps(chain()), GetParam(), 1}, random_tensor({1, 3, 30, 30}, DType::Float32, 2),
                     Job(nullptr, [&](double fraction) { reports.push_back(fraction); }));
    EXPECT_TRUE(std::ranges::is_sorted(reports));
    EXPECT_THAT(reports, testing::Contains(testing::AllOf(testing::Gt(0.2), testing::Lt(0.8))));
    EXPECT_DOUBLE_EQ(reports.back(), 1);
}

TEST_P(Pipelines, CarryNothingOverFromACancelledOrEarlierExecution) {
    if (GetParam() == "cuda") {
        GTEST_SKIP() << "a GPU reports and stops between chunks, which its own tests cover";
    }
    Tensor input = random_tensor({1, 1, 30, 30}, DType::Float32, 3);
    const Request request{parse_steps(chain()), GetParam(), 1};
    Executor executor;
    std::atomic<bool> stop = false;
    EXPECT_THROW(
        executor.compute(request, input, Job(&stop, [&](double fraction) { stop = fraction > 0.5; })),
        Cancelled);
    std::ranges::reverse(input.values<float>());
    EXPECT_TRUE(
        same_bits(executor.compute(request, input, {}).values, run_steps(input, chain(), GetParam())));
}

TEST_P(Pipelines, CanBeCancelledWhilePlanning) {
    const std::atomic<bool> stop = true;
    EXPECT_THROW(Computation({{parse_steps({"scatter"}), GetParam()}, {1, 1, 32, 32}}, Job(&stop, {})),
                 Cancelled);
}

TEST_P(Pipelines, RefuseAJobOverTheMemoryLimitWithItsEstimate) {
    const Request request{
        .steps = parse_steps({"resize:size=40000", "scatter"}), .backend = GetParam(), .memory_limit = 2e9};
    EXPECT_THAT(refusal_of([&] { Outline(request, {1, 1, 8, 8}); }),
                HasSubstr("GB, over the memory limit of 2 GB; give scatter tile=auto, or lower the size"));
}

TEST(Pipeline, NeverSwapsABackEndForAnother) {
    const Tensor wide = random_tensor({1, 1, 8, 8}, DType::Float64, 4);
    EXPECT_THAT(refusal_of([&] { run_steps(wide, {}, "cuda"); }),
                HasSubstr("the cuda back end computes in float32 only; for dtype float64 use the cpu or "
                          "reference back end"));
    EXPECT_THAT(refusal_of([&] { run_steps(wide, {}, "tpu"); }), HasSubstr("there is no backend 'tpu'"));
}

TEST(Pipeline, GoesBackwardThroughLinearStepsThatLackChannelsLast) {
    const Tensor input = random_tensor({2, 3, 8, 8}, DType::Float32, 5);
    const Tensor output_gradient = random_tensor({2, 3, 3, 3}, DType::Float32, 6);
    const auto gradient_with = [&](Layout layout_of_steps) {
        Outline outline({.steps = parse_steps({"resize:size=6", "pool:mode=avg,kernel=2"}),
                         .backend = "reference",
                         .layout = Layout::ChannelsLast,
                         .backward = true},
                        input.shape());
        for (Outline::Link& link : outline.links) {
            link.key.layout = layout_of_steps;
        }
        Tensor gradient(input.shape());
        const Computation computation(outline, Job());
        computation.runner->backward({input.data(), output_gradient.data(), gradient.data()}, {}, nullptr);
        return gradient;
    };
    EXPECT_TRUE(same_bits(gradient_with(Layout::ChannelsFirst), gradient_with(Layout::ChannelsLast)));
}

Outline pooling(const Shape& shape, int threads = 1) {
    return {{.steps = parse_steps({"pool:kernel=2"}), .threads = threads}, shape};
}

TEST(PlanCache, HasOnePlanForEveryBatchAndNumberOfChannelsOrThreads) {
    PlanCache cache;
    const auto first = cache.pipeline(pooling({1, 1, 4, 4}), {});
    EXPECT_EQ(&cache.pipeline(pooling({7, 3, 4, 4}, 5), {})->last_plan(), &first->last_plan());
}

TEST(PlanCache, KeepsThePlansInUseAndTheMostRecentOthersThatFit) {
    PlanCache cache;
    const auto pipeline_for = [&](Index side, double spare_bytes = 1.5e8) {
        Outline outline = pooling({1, 1, side, side});
        outline.links[0].table_bytes = 1e8;
        return cache.pipeline(outline, {}, spare_bytes);
    };
    const auto first = pipeline_for(4);
    const auto second = pipeline_for(6);
    EXPECT_NE(&first->last_plan(), &second->last_plan());
    EXPECT_EQ(&pipeline_for(4)->last_plan(), &first->last_plan());
    pipeline_for(8);
    EXPECT_EQ(&pipeline_for(4, 0)->last_plan(), &first->last_plan());
    EXPECT_NE(&pipeline_for(6)->last_plan(), &second->last_plan());
}

}  // namespace
}  // namespace scatterscope::test
