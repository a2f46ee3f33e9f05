#include <cmath>

#include "engine/features/reduction.h"
#include "tests/support/arrays.h"
#include "tests/support/every_target.h"

namespace scatterscope::test {
namespace {

using LogOnEveryBackend = EveryBackend;
SCATTERSCOPE_ON_EVERY_BACKEND(LogOnEveryBackend);

std::vector<double> logged(const std::vector<std::string>& steps, const Tensor& input,
                           const std::string& backend, bool masked = false,
                           const Tensor* gradient = nullptr) {
    const Request request{
        .steps = parse_steps(steps), .backend = backend, .backward = gradient != nullptr, .masked = masked};
    const TensorView view = gradient != nullptr ? *gradient : input;
    return values_of(Executor().compute(request, input, {}, request.backward ? &view : nullptr).values);
}

TEST_P(LogOnEveryBackend, IsTheLogarithmAboveItsFloorAndFlatBelow) {
    const Tensor input = tensor_of({1, 1, 1, 7}, {8, 0.5, 0.25, 0, -3, INFINITY, NAN});
    const double floor = std::log(0.5);
    EXPECT_THAT(
        logged({"log:floor=0.5"}, input, GetParam()),
        testing::Pointwise(testing::NanSensitiveDoubleNear(1e-6),
                           std::vector<double>{std::log(8), floor, floor, floor, floor, INFINITY, NAN}));
    const Tensor weights = tensor_of(input.shape(), {2, 2, 2, 2, 2, 2, 2});
    EXPECT_THAT(logged({"log:floor=0.5"}, input, GetParam(), false, &weights),
                testing::ElementsAre(0.25, 4, 0, 0, 0, 0, 0));
    EXPECT_NEAR(logged({"log"}, input, GetParam())[3], std::log(1e-12), 1e-5);
    EXPECT_NEAR(logged({"log:floor=1e-200"}, input, GetParam())[3], std::log(1e-200), 1e-4);
    EXPECT_EQ(logged({"log:floor=1e-200"}, input, GetParam(), false, &weights)[3], 0);
}

TEST_P(LogOnEveryBackend, BeforeScatteringItComesBeforeTheFillingOfHoles) {
    Tensor input = random_tensor({1, 1, 16, 20}, DType::Float32, 1);
    input.values<float>()[45] = NAN;
    const Tensor logarithms = tensor_of(input.shape(), logged({"log"}, input, GetParam()));
    const std::string means = "scatter:L=2,average=global";
    EXPECT_EQ(logged({"log", means}, input, GetParam(), true), logged({means}, logarithms, GetParam(), true));
    const Tensor weights = random_tensor({1, 1, 9, 1, 1}, DType::Float32, 2);
    const std::vector<double> gradient = logged({"log", means, "log"}, input, GetParam(), true, &weights);
    EXPECT_EQ(gradient[45], 0);
    EXPECT_TRUE(std::ranges::all_of(gradient, [](double value) { return std::isfinite(value); }));
}

TEST(Log, ItsValuesAreNotTakenForModuliOrAveragedOverHoles) {
    const std::vector<Step> steps = parse_steps({"scatter", "log"});
    for (const Reduction reduction : {Reduction::Log, Reduction::Isotropic}) {
        EXPECT_THAT(refusal_of([&] { require_reducible(steps, reduction); }),
                    testing::HasSubstr("scattering's own values"));
    }
    EXPECT_THAT(refusal_of([&] { for_means({.steps = steps, .masked = true}); }),
                testing::HasSubstr("give scatter average=global"));
}

}  // namespace
}  // namespace scatterscope::test
