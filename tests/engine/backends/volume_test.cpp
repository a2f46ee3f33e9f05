#include <cmath>
#include <numbers>
#include <numeric>

#include "engine/analysis/gaussian_surrogate.h"
#include "engine/backends/cpu/volume/volume_modulus.h"
#include "tests/engine/backends/random_cases.h"
#include "tests/support/every_target.h"

namespace scatterscope::test {
namespace {

using testing::HasSubstr;

using VolumesOnEveryBackend = EveryBackend;
SCATTERSCOPE_ON_EVERY_BACKEND(VolumesOnEveryBackend);
using VolumesOnEveryTarget = EveryTarget;
SCATTERSCOPE_ON_EVERY_TARGET(VolumesOnEveryTarget);

Tensor volume_of(const Shape& sides, const std::function<double(Index, Index, Index)>& value,
                 DType dtype = DType::Float32) {
    std::vector<double> values(element_count(sides));
    for (Index at = 0; at < std::ssize(values); ++at) {
        values[at] = value(at / sides[2] / sides[1], at / sides[2] % sides[1], at % sides[2]);
    }
    return tensor_of({1, 1, sides[0], sides[1], sides[2]}, values, dtype);
}

/// Each coefficient is held to its own size, which can be far under the others'.
void expect_each_near(const Tensor& actual, const Tensor& expected, double tolerance) {
    const std::vector<double> got = values_of(actual);
    ASSERT_EQ(actual.shape(), expected.shape());
    for (std::size_t at = 0; const double wanted : values_of(expected)) {
        EXPECT_NEAR(got[at], wanted, tolerance * wanted) << "at " << at;
        ++at;
    }
}

void expect_the_references_volumes(const RandomCase& each, const std::string& backend, DType dtype) {
    SCOPED_TRACE(each.description());
    Dice dice(1);
    const Tensor input = random_values(dice, each.shape).converted(dtype);
    const Tensor wide = input.converted(DType::Float64);
    const Tensor expected = each.solve("reference", wide).values;
    const bool narrow = dtype == DType::Float32;
    expect_each_near(each.solve(backend, input).values, expected, narrow ? 1e-4 : 1e-11);
    const Tensor weights = random_tensor(expected.shape(), DType::Float64, 2);
    const Tensor own_weights = weights.converted(dtype);
    const std::vector<double> got = values_of(each.solve(backend, input, false, &own_weights).values);
    const Tensor gradient = each.solve("reference", wide, false, &weights).values;
    double error = 0;
    for (std::size_t at = 0; const double wanted : values_of(gradient)) {
        error += std::pow(got[at++] - wanted, 2);
    }
    // A root's slope grows without bound where its modulus crosses zero.
    EXPECT_LT(std::sqrt(error / dot(gradient, gradient)), narrow ? 2e-3 : 1e-9);
}

TEST_P(VolumesOnEveryBackend, AreTheReferencesForAnySettings) {
    Dice dice(21);
    for (int round = 0; round < 12; ++round) {
        expect_the_references_volumes(random_scatter3d(dice, 9), GetParam(), DType::Float32);
    }
}

TEST_P(VolumesOnEveryTarget, AreTheReferencesInBothTypes) {
    Dice dice(22);
    for (int round = 0; round < 12; ++round) {
        expect_the_references_volumes(random_scatter3d(dice, round < 4 ? 40 : 12), "cpu",
                                      round % 2 == 0 ? DType::Float64 : DType::Float32);
    }
    expect_the_references_volumes({{1, 1, 6, 4, 8}, "scatter3d:J=0,L=12,powers=2"}, "cpu", DType::Float32);
}

TEST_P(VolumesOnEveryBackend, GiveAWaveTheGainThatTheDefinitionDoes) {
    using std::numbers::pi;
    const double frequency = 2 * pi * std::hypot(1.0 / 9, 2.0 / 10, 1.0 / 12);
    const Tensor wave = volume_of({9, 10, 12}, [](Index z, Index y, Index x) {
        return std::cos(
            2 * pi * (static_cast<double>(z) / 9 + static_cast<double>(y) / 5 + static_cast<double>(x) / 12));
    });
    const std::vector<double> got = values_of(
        run_steps(wave, {"scatter3d:J=1,L=3,sigma=0.9,order=1,powers=2,border=periodic"}, GetParam()));
    const std::array constants{1 / (4 * std::sqrt(3 * pi)), 1 / (2 * pi * std::sqrt(2.5) * 3),
                               1 / (8 * std::sqrt(7 * pi) * 2)};
    EXPECT_NEAR(got[0], 0.5, 1e-6);
    for (int j = 0; j < 2; ++j) {
        const double radius = 0.9 * (j + 1) * frequency;
        for (int l = 0; l < 4; ++l) {
            // The squares of a degree's harmonics add up to (2ℓ + 1) / 4π in any direction.
            const double of_degree =
                l == 0 ? 1 : std::pow(constants.at(l - 1), 2) * std::pow(2 * pi, 3) * (2 * l + 1) / (4 * pi);
            const double wanted = of_degree * std::pow(radius, 2 * l) * std::exp(-radius * radius) / 2;
            EXPECT_NEAR(got[1 + 4 * j + l], wanted, 1e-4 * wanted) << j << " " << l;
        }
    }
}

TEST_P(VolumesOnEveryBackend, ScaleWithTheirUnitsAndFindNothingInAConstant) {
    const Tensor noise = random_tensor({1, 1, 5, 6, 7}, DType::Float64, 1);
    const std::string step = "scatter3d:J=1,L=2,powers=1";
    const std::vector<double> plain =
        values_of(run_steps(noise.converted(DType::Float32), {step}, GetParam()));
    const auto changed = [&](double factor, double offset) {
        std::vector<double> values = values_of(noise);
        std::ranges::for_each(values, [&](double& value) { value = value * factor + offset; });
        return values_of(run_steps(tensor_of(noise.shape(), values), {step}, GetParam()));
    };
    for (const double factor : {1e-30, 1e30}) {
        for (std::size_t at = 0; const double value : changed(factor, 0)) {
            EXPECT_NEAR(value / factor / plain[at++], 1, 1e-5);
        }
    }
    const std::vector<double> raised = changed(1, 100);
    const std::vector<double> constant = changed(0, 0.3);
    for (std::size_t at = 1; at < plain.size(); ++at) {
        const bool is_low_pass = (at - 1) % 3 == 0;
        EXPECT_NEAR(raised[at], plain[at] + (is_low_pass ? 100 : 0), 1e-4 * raised[at]);
        EXPECT_NEAR(constant[at], is_low_pass ? 0.3 : 0, is_low_pass ? 1e-6 : 0);
    }
}

TEST_P(VolumesOnEveryBackend, HaveNoGradientAtZeroAndKeepANaNToItsOwnVolume) {
    const RandomCase each{{2, 1, 4, 4, 6}, "scatter3d:J=1,L=1,powers=0.5x1.5"};
    std::vector<double> values(element_count(each.shape));
    values.back() = NAN;
    const Tensor input = tensor_of(each.shape, values);
    const Tensor weights = random_tensor(each.output_shape(), DType::Float32, 1);
    for (const Tensor* const gradient : {&weights, static_cast<const Tensor*>(nullptr)}) {
        const std::vector<double> got = values_of(each.solve(GetParam(), input, false, gradient).values);
        const auto middle = got.begin() + std::ssize(got) / 2;
        EXPECT_THAT(std::vector(got.begin(), middle), testing::Each(0));
        EXPECT_THAT(std::vector(middle, got.end()), testing::Each(testing::IsNan()));
    }
}

TEST_P(VolumesOnEveryBackend, KeepHighPowersOnABackgroundAndFiniteSlopesInFaintTails) {
    std::vector<double> values = values_of(random_tensor({1, 1, 8, 8, 8}, DType::Float32, 1));
    std::ranges::for_each(values, [](double& value) { value += 3000; });
    const Tensor raised = tensor_of({1, 1, 8, 8, 8}, values);
    const std::string step = "scatter3d:J=1,L=1,powers=8";
    expect_each_near(run_steps(raised, {step}, GetParam()),
                     run_steps(raised.converted(DType::Float64), {step}, "reference"), 1e-3);

    const RandomCase each{{1, 1, 4, 4, 24}, "scatter3d:J=1,L=1,powers=0.01"};
    const Tensor tail = volume_of({4, 4, 24}, [](Index, Index, Index x) { return std::pow(0.01, x); });
    const Tensor weights = random_tensor(each.output_shape(), DType::Float32, 1);
    const Tensor gradient = each.solve(GetParam(), tail, false, &weights).values;
    EXPECT_TRUE(std::isfinite(dot(gradient, gradient)));
}

TEST(VolumeScattering, TheReferencesGradientIsItsDerivative) {
    Dice dice(23);
    for (int round = 0; round < 10; ++round) {
        const RandomCase each = random_scatter3d(dice, 7);
        const Tensor input = random_tensor(each.shape, DType::Float64, 1);
        const Tensor direction = random_tensor(each.shape, DType::Float64, 2);
        const Tensor weights = random_tensor(each.output_shape(), DType::Float64, 3);
        const auto loss_at = [&](double step) {
            std::vector<double> moved = values_of(input);
            std::ranges::transform(moved, values_of(direction), moved.begin(),
                                   [step](double value, double way) { return value + step * way; });
            return dot(each.solve("reference", tensor_of(each.shape, moved, DType::Float64)).values, weights);
        };
        const double slope = (loss_at(1e-7) - loss_at(-1e-7)) / 2e-7;
        EXPECT_NEAR(dot(each.solve("reference", input, false, &weights).values, direction), slope,
                    1e-5 * std::abs(slope))
            << each.description();
    }
}

TEST(VolumeScattering, IsTheSameForAVolumeThatIsTurnedOrMirrored) {
    const Tensor noise = random_tensor({6, 7, 8}, DType::Float64, 4);
    const auto at = [&](Index z, Index y, Index x) { return noise.values<double>()[(z * 7 + y) * 8 + x]; };
    const auto turned = [&](Index x, Index z, Index y) { return at(z, 6 - y, x); };
    expect_each_near(run_steps(volume_of({8, 6, 7}, turned, DType::Float64), {"scatter3d"}),
                     run_steps(volume_of({6, 7, 8}, at, DType::Float64), {"scatter3d"}), 1e-10);
}

TEST(VolumeScattering, ASmoothBorderDoesNotTakeASlopeForAnEdge) {
    const Tensor ramp = volume_of({32, 8, 8}, [](Index z, Index, Index) { return static_cast<double>(z); });
    const auto finest = [&](const std::string& border) {
        return values_of(run_steps(ramp, {"scatter3d:J=0,L=2,powers=2,border=" + border})).back();
    };
    EXPECT_NEAR(finest("smooth") / finest("periodic"), 1.0 / 32 / 32, 1e-6);
}

TEST(VolumeScattering, GivesTheSameBitsOnAnyThreads) {
    for (const Shape& shape : {Shape{1, 1, 64, 47, 50}, Shape{3, 1, 32, 33, 34}}) {
        const RandomCase each{shape, "scatter3d:J=1,L=1"};
        const Tensor input = random_tensor(shape, DType::Float32, 1);
        const Tensor weights = random_tensor(each.output_shape(), DType::Float32, 2);
        for (const Tensor* const gradient : {&weights, static_cast<const Tensor*>(nullptr)}) {
            EXPECT_TRUE(same_bits(each.solve("cpu", input, false, gradient, 1).values,
                                  each.solve("cpu", input, false, gradient, 3).values));
        }
    }
}

TEST(VolumeScattering, AModulusLiesOnItsVolumeAndItsMeanIsItsCoefficient) {
    const Tensor spot = volume_of(
        {12, 15, 18}, [](Index z, Index y, Index x) { return z == 3 && y == 9 && x == 13 ? 5 : 0; });
    const Step step = parse_step("scatter3d:J=1,L=1,powers=1");
    const std::vector<double> coefficients = values_of(run_steps(spot, {step.text()}));
    const std::vector<Path> paths = trace({step}, spot.shape()).back().paths;
    ASSERT_EQ(paths.back().name(), "S2_j0_j1_l1_q1");
    for (std::size_t at = 1; at < paths.size(); ++at) {
        const std::vector<double> modulus =
            values_of(cpu::float32::volume_modulus(spot, 0, step.settings, paths[at], 2, {}));
        EXPECT_NEAR(std::reduce(modulus.begin(), modulus.end()) / (12 * 15 * 18) / coefficients[at], 1, 1e-5);
        if (paths[at].wavelets.front().l == 0) {
            EXPECT_EQ(std::ranges::max_element(modulus) - modulus.begin(), (3 * 15 + 9) * 18 + 13);
        }
    }
}

TEST(VolumeScattering, AGaussianSurrogateKeepsThePowerOfEachScale) {
    const Tensor sheets =
        volume_of({12, 9, 10}, [](Index z, Index, Index x) { return (z * z + x) % 5 == 0 ? 1 : 0; });
    const Tensor surrogate = gaussian_surrogate(sheets, true, 1, {});
    const std::string step = "scatter3d:J=1,L=2,order=1,powers=2,border=periodic";
    expect_each_near(run_steps(surrogate, {step}), run_steps(sheets, {step}), 1e-4);
    EXPECT_FALSE(values_match(surrogate, sheets, 0.1));
}

TEST(VolumeScattering, RefusesWhatDoesNotFitByItsCause) {
    const auto refusal = [](const std::string& step, const Shape& shape) {
        return refusal_of([&] { trace(parse_steps({step}), shape); });
    };
    EXPECT_THAT(refusal("scatter3d", {1, 1, 16, 16}), HasSubstr("must be volumes"));
    EXPECT_THAT(refusal("scatter3d", {9, 1, 16, 16}), HasSubstr("dhw"));
    EXPECT_THAT(refusal("scatter3d", {1, 1, 99}), HasSubstr("takes volumes"));
    EXPECT_THAT(refusal("scatter", {1, 1, 8, 8, 8}), HasSubstr("scatter3d takes volumes"));
    EXPECT_THAT(refusal("scatter3d:J=3", {1, 1, 7, 16, 16}), HasSubstr("use J up to 2"));
    EXPECT_THAT(refusal("scatter3d:powers=1x0", {1, 1, 8, 8, 8}), HasSubstr("powers must be numbers from"));
    EXPECT_THAT(refusal("scatter3d:powers=1x2x1", {1, 1, 8, 8, 8}), HasSubstr("must differ"));
    EXPECT_THAT(refusal("scatter3d", {1, 1, 2048, 1024, 1024}), HasSubstr("too large"));
    EXPECT_THAT(refusal("scatter3d", {1, 1, 4, 20'000, 4}), HasSubstr("too large"));
    EXPECT_THAT(refusal("scatter3d:sigma=5", {1, 1, 16, 16, 16}), HasSubstr("lower sigma"));
    const auto warnings = [](const std::string& first) {
        return trace(parse_steps({first, "scatter3d"}), {1, 1, 16, 16, 16}).back().warnings;
    };
    EXPECT_THAT(warnings("resize:size=8"), testing::ElementsAre(HasSubstr("1 × 2 × 2")));
    EXPECT_THAT(warnings("resize:size=8,dims=3"), testing::IsEmpty());
}

}  // namespace
}  // namespace scatterscope::test
