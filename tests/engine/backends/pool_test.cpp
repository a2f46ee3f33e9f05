#include <limits>

#include "tests/engine/backends/random_cases.h"
#include "tests/support/every_target.h"
#include "tests/support/files.h"

namespace scatterscope::test {
namespace {

using Pool = EveryBackend;
SCATTERSCOPE_ON_EVERY_BACKEND(Pool);

constexpr double inf = std::numeric_limits<double>::infinity();
constexpr double nan = std::numeric_limits<double>::quiet_NaN();

TEST_P(Pool, FollowsPyTorchsRulesAtTheEdges) {
    for (const auto& [settings, input, expected] : pytorch_cases("pool")) {
        EXPECT_TRUE(values_match(run_steps(tensor_of({1, 1, 1, std::ssize(input)}, input),
                                           {"pool:dims=1," + settings}, GetParam()),
                                 tensor_of({1, 1, 1, std::ssize(expected)}, expected), 1e-6))
            << settings;
    }
}

TEST_P(Pool, IndicesPointAtTheFirstTieOrTheLastNaN) {
    const auto indices_of = [&](const Shape& shape, const std::vector<double>& values,
                                const std::string& settings) {
        const Result result =
            RandomCase{shape, "pool:" + settings}.solve(GetParam(), tensor_of(shape, values), true);
        return std::vector(result.indices.values<Index>().begin(), result.indices.values<Index>().end());
    };
    using testing::ElementsAre;
    EXPECT_THAT(indices_of({1, 2, 2, 2}, {0, 5, 5, 5, 1, 1, 1, 2}, "kernel=2"), ElementsAre(1, 3));
    EXPECT_THAT(indices_of({1, 1, 2, 2}, {1, nan, nan, inf}, "kernel=2"), ElementsAre(2));
    EXPECT_THAT(indices_of({1, 1, 1, 4}, {-inf, -inf, -inf, -inf}, "dims=1,kernel=3,stride=2,padding=1"),
                ElementsAre(0, 1));
    EXPECT_THAT(indices_of({1, 1, 2, 1}, {4, 5}, "dims=1,kernel=2,padding=1,dilation=2"),
                ElementsAre(-1, -1));
    EXPECT_THAT(indices_of({1, 1, 2, 1, 2}, {1, 2, 4, 3}, "dims=3,size=1"), ElementsAre(2));
}

TEST_P(Pool, AWindowWithNoSamplesTakesNoGradient) {
    const RandomCase drawn{{1, 1, 1, 1}, "pool:dims=1,kernel=2,padding=1,dilation=2"};
    const Tensor one = tensor_of(drawn.shape, {1});
    EXPECT_THAT(values_of(drawn.solve(GetParam(), one, false, &one).values), testing::ElementsAre(0));
}

TEST_P(Pool, TakesRowsFirst) {
    const Tensor image = tensor_of({1, 1, 2, 4}, {1, 2, 3, 4, 8, 7, 6, 5});
    EXPECT_THAT(values_of(run_steps(image, {"pool:kernel=2x1"}, GetParam())),
                testing::ElementsAre(8, 7, 6, 5));
    EXPECT_THAT(values_of(run_steps(image, {"pool:mode=avg,kernel=1x2"}, GetParam())),
                testing::ElementsAre(1.5, 3.5, 7.5, 5.5));
}

}  // namespace
}  // namespace scatterscope::test
