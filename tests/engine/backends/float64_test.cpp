#include <algorithm>
#include <cmath>

#include "tests/engine/backends/random_cases.h"
#include "tests/support/every_target.h"

namespace scatterscope::test {
namespace {

using Float64 = EveryTarget;
SCATTERSCOPE_ON_EVERY_TARGET(Float64);

constexpr double tolerance = 1e-12;

/// Values that float32 cannot hold, so that a detour through it shows.
Tensor wide_values(const Tensor& narrow, double factor = 1) {
    Tensor wide = narrow.converted(DType::Float64);
    std::ranges::for_each(wide.values<double>(), [&](double& value) { value *= factor / 0.7; });
    return wide;
}

Result solve(const RandomCase& each, const std::string& backend, const Tensor& input,
             const TensorView* gradient = nullptr, int threads = 2) {
    return Executor().compute({.steps = parse_steps({each.step}),
                               .backend = backend,
                               .threads = threads,
                               .dtype = DType::Float64,
                               .layout = each.layout,
                               .indices = each.has_indices(),
                               .backward = gradient != nullptr},
                              input, {}, gradient);
}

void expect_like_reference(const RandomCase& each, Dice& dice, bool hostile = false) {
    SCOPED_TRACE(each.description());
    const Tensor input = wide_values(random_values(dice, each.shape, hostile));
    const Tensor weights = wide_values(random_values(dice, each.output_shape()));
    const TensorView gradient = weights;
    const Result actual = solve(each, "cpu", input);
    const Result expected = solve(each, "reference", input);
    EXPECT_TRUE(values_match(actual.values, expected.values, tolerance));
    EXPECT_TRUE(same_bits(actual.indices, expected.indices));
    EXPECT_TRUE(values_match(solve(each, "cpu", input, &gradient).values,
                             solve(each, "reference", input, &gradient).values, tolerance));
}

TEST_P(Float64, ScatteringEqualsTheReference) {
    Dice dice(1);
    for (const std::vector<RandomCase>& cases : {scattering_of_few_planes(25), scattering_of_bundles(10)}) {
        std::ranges::for_each(cases, [&](const RandomCase& each) { expect_like_reference(each, dice); });
    }
    expect_like_reference({{1, 1, 8, Index{4} * 97}, "scatter:J=2,L=3,border=periodic"}, dice);
    expect_like_reference({{1, 1, 128, 92}, "scatter:J=2,L=2"}, dice);
    expect_like_reference({{1, 1, 90, 150}, "scatter:J=1,L=2,tile=40"}, dice);
}

TEST_P(Float64, EachMapOfASmoothImageEqualsTheReference) {
    std::vector<double> ramps(Index{100} * 120);
    for (Index at = 0; at < std::ssize(ramps); ++at) {
        ramps[at] = static_cast<double>(at % 120 + at / 120 % 37);
    }
    const Tensor image = tensor_of({1, 1, 100, 120}, ramps, DType::Float64);
    const RandomCase each{image.shape(), "scatter:J=4,L=3"};
    const Tensor maps = solve(each, "cpu", image).values;
    EXPECT_LT(worst_error(maps, solve(each, "reference", image).values), tolerance);
    EXPECT_TRUE(same_bits(solve(each, "cpu", image, nullptr, 1).values, maps));
}

TEST_P(Float64, ScatteringScalesBeyondTheRangeOfFloat32) {
    for (const Shape& shape : {Shape{1, 1, 16, 20}, Shape{16, 1, 8, 8}}) {
        const Tensor image = random_tensor(shape, DType::Float32, 1);
        const Tensor maps = run_steps(wide_values(image), {"scatter:L=2"});
        for (const double factor : {0x1p-900, 0x1p900}) {
            Tensor scaled = run_steps(wide_values(image, factor), {"scatter:L=2"});
            std::ranges::for_each(scaled.values<double>(), [&](double& value) { value /= factor; });
            EXPECT_LT(worst_error(scaled, maps), tolerance) << factor;
        }
    }
}

TEST_P(Float64, TheCovarianceEqualsTheReference) {
    Dice dice(2);
    expect_like_reference({{2, 1, 32, 45}, "covariance:J=3,L=2"}, dice);
    expect_like_reference({{1, 2, 17, 24}, "covariance:J=2,L=3,border=periodic"}, dice);
}

TEST_P(Float64, PoolingAndResizingEqualTheReference) {
    Dice dice(3);
    for (int round = 0; round < 150; ++round) {
        expect_like_reference(random_pool(dice), dice, round % 2 == 1);
        expect_like_reference(random_resize(dice), dice, round % 4 == 3);
    }
}

}  // namespace
}  // namespace scatterscope::test
