#include <cmath>
#include <nlohmann/json.hpp>
#include <numbers>

#include "engine/io/npy.h"
#include "engine/steps/signal/scatter1d_step.h"
#include "tests/engine/backends/random_cases.h"
#include "tests/support/every_target.h"
#include "tests/support/files.h"

namespace scatterscope::test {
namespace {

using SignalsOnEveryBackend = EveryBackend;
SCATTERSCOPE_ON_EVERY_BACKEND(SignalsOnEveryBackend);
using SignalsOnEveryTarget = EveryTarget;
SCATTERSCOPE_ON_EVERY_TARGET(SignalsOnEveryTarget);

Tensor tone_of(Index samples, double cycles_a_sample) {
    std::vector<double> values(samples);
    for (Index at = 0; at < samples; ++at) {
        values[at] = std::cos(2 * std::numbers::pi * cycles_a_sample * static_cast<double>(at));
    }
    return tensor_of({1, 1, samples}, values);
}

/// The output or, given its gradient, the input's.
Tensor signal_result(const RandomCase& each, const std::string& backend, const Tensor& input,
                     const Tensor* gradient = nullptr, int threads = 2) {
    return each.solve(backend, input, false, gradient, threads).values;
}

double distance_over_norm(const Tensor& actual, const Tensor& expected) {
    const std::vector<double> got = values_of(actual);
    double error = 0;
    for (std::size_t at = 0; const double wanted : values_of(expected)) {
        error += std::pow(got[at++] - wanted, 2);
    }
    return std::sqrt(error / dot(expected, expected));
}

void expect_the_references_signals(const RandomCase& each, const std::string& backend, DType dtype) {
    SCOPED_TRACE(each.description());
    const Tensor wide = random_tensor(each.shape, DType::Float64, 1);
    const Tensor expected = signal_result(each, "reference", wide);
    const Tensor weights = random_tensor(expected.shape(), DType::Float64, 2);
    const Tensor input = wide.converted(dtype);
    const Tensor own_weights = weights.converted(dtype);
    const Tensor output = signal_result(each, backend, input);
    EXPECT_TRUE(dtype == DType::Float32 ? maps_match(output, expected)
                                        : values_match(output, expected, 1e-12));
    EXPECT_LT(distance_over_norm(signal_result(each, backend, input, &own_weights),
                                 signal_result(each, "reference", wide, &weights)),
              dtype == DType::Float32 ? 2e-4 : 1e-10);
}

TEST_P(SignalsOnEveryBackend, AreKymatiosWithItsGain) {
    const std::filesystem::path fixtures = SCATTERSCOPE_SOURCE "/tests/fixtures/kymatio";
    const nlohmann::json cases = nlohmann::json::parse(read_file(fixtures / "signal_cases.json"));
    ASSERT_FALSE(cases.empty());
    for (const nlohmann::json& each : cases) {
        const auto array = [&](const char* ending) {
            return read_npy(fixtures / (each["name"].get<std::string>() + ending), DType::Float32);
        };
        EXPECT_TRUE(maps_match(run_steps(array(".in.npy"), {each["step"]}, GetParam()), array(".out.npy")))
            << each;
    }
}

TEST_P(SignalsOnEveryBackend, AreTheReferencesForAnySettings) {
    Dice dice(11);
    for (int round = 0; round < 25; ++round) {
        expect_the_references_signals(random_scatter1d(dice, 300), GetParam(), DType::Float32);
    }
}

TEST_P(SignalsOnEveryTarget, AreTheReferencesInBothTypes) {
    Dice dice(12);
    for (int round = 0; round < 16; ++round) {
        const RandomCase each = random_scatter1d(dice, round % 4 == 0 ? 6000 : 600);
        expect_the_references_signals(each, "cpu", round % 3 == 0 ? DType::Float64 : DType::Float32);
    }
}

TEST(SignalScattering, TheReferencesGradientIsItsDerivative) {
    Dice dice(13);
    for (int round = 0; round < 20; ++round) {
        const RandomCase each = random_scatter1d(dice, 200);
        const Tensor input = random_tensor(each.shape, DType::Float64, 1);
        const Tensor direction = random_tensor(each.shape, DType::Float64, 2);
        const Tensor weights =
            random_tensor(signal_result(each, "reference", input).shape(), DType::Float64, 3);
        const auto loss_at = [&](double step) {
            Tensor moved = copy_of(input);
            std::ranges::transform(input.values<double>(), direction.values<double>(),
                                   moved.values<double>().begin(),
                                   [step](double value, double way) { return value + step * way; });
            return dot(signal_result(each, "reference", moved), weights);
        };
        const double slope = (loss_at(1e-7) - loss_at(-1e-7)) / 2e-7;
        EXPECT_NEAR(dot(signal_result(each, "reference", input, &weights), direction), slope,
                    1e-5 * std::abs(slope) + 1e-6)
            << each.description();
    }
}

TEST(SignalScattering, ATonesCoefficientIsHalfItsAmplitudeAtAnyFrequencyUnlessTheGainIsKymatios) {
    const std::vector<SignalFilter> bank = signal_wavelets(8, 8);
    for (const Index number : {2, 20, 35}) {
        const Tensor tone = tone_of(8192, bank[number].xi);
        const auto middle = [&](const std::string& gain) {
            const Tensor output = run_steps(tone, {"scatter1d:J=8,Q=8,order=1,gain=" + gain});
            return output.values<float>()[(1 + number) * output.columns() + output.columns() / 2];
        };
        EXPECT_NEAR(middle("unit"), 0.5, 1e-4);
        EXPECT_NEAR(middle("kymatio"), 0.5 / static_cast<double>(power_of_two(bank[number].scale())), 1e-4);
    }
}

TEST(SignalScattering, BlocksLoseNothingOfClicksAndGiveTheSameBitsOnAnyThreads) {
    // Just under a power of two and with a short T, the padding is so short that the wavelets wrap around it.
    for (const RandomCase& each : {RandomCase{{1, 2, 20'011}, "scatter1d:J=4,Q=2"},
                                   RandomCase{{1, 1, 65'400}, "scatter1d:J=5,Q=1,T=4,border=zero"},
                                   RandomCase{{2, 1, 18'000}, "scatter1d:J=4,Q=2,average=global"}}) {
        Tensor clicks = random_tensor(each.shape, DType::Float32, 4);
        std::ranges::for_each(clicks.values<float>(),
                              [](float& value) { value = value > 0.999 ? 100 : value / 100; });
        const Computation planned({{.steps = {parse_step(each.step)}}, each.shape}, {});
        EXPECT_THAT(planned.pipeline->method(), testing::StartsWith("blocks of"));
        const Tensor output = signal_result(each, "cpu", clicks);
        EXPECT_TRUE(maps_match(output, signal_result(each, "reference", clicks))) << each.description();
        const Tensor gradient = signal_result(each, "cpu", clicks, &output);
        EXPECT_LT(distance_over_norm(gradient, signal_result(each, "reference", clicks, &output)), 2e-4);
        for (const int threads : {1, 5}) {
            EXPECT_TRUE(same_bits(output, signal_result(each, "cpu", clicks, nullptr, threads)));
            EXPECT_TRUE(same_bits(gradient, signal_result(each, "cpu", clicks, &output, threads)));
        }
    }
}

TEST_P(SignalsOnEveryBackend, KeepTheirPrecisionInAnyUnitsAndOnAnyBaseline) {
    const Tensor input = random_tensor({1, 1, 200}, DType::Float64, 5);
    for (const auto& [scale, baseline] : {std::pair(1e-25, 0.0), {1e25, 0.0}, {1.0, 1e4}}) {
        Tensor moved = copy_of(input);
        std::ranges::for_each(moved.values<double>(),
                              [&](double& value) { value = scale * value + baseline; });
        const Tensor narrow = moved.converted(DType::Float32);
        const std::vector<double> got = values_of(run_steps(narrow, {"scatter1d:J=4,Q=2"}, GetParam()));
        const std::vector<double> wanted =
            values_of(run_steps(narrow.converted(DType::Float64), {"scatter1d:J=4,Q=2"}, "reference"));
        for (std::size_t at = 0; at < got.size(); ++at) {
            ASSERT_NEAR(got[at], wanted[at], 1e-6 * (scale + std::abs(wanted[at]))) << scale << " at " << at;
        }
    }
}

TEST_P(SignalsOnEveryBackend, OfOtherLengthsShareTablesAndGiveTheSameBits) {
    Executor executor;
    const Request request{.steps = {parse_step("scatter1d:J=4,Q=2")}, .backend = GetParam()};
    for (const Index samples : {100, 120, 300, 97}) {
        const Tensor input = random_tensor({1, 1, samples}, DType::Float32, 6);
        EXPECT_TRUE(same_bits(executor.compute(request, input, {}).values,
                              Executor().compute(request, input, {}).values));
    }
    const auto key_for = [&](Index samples) { return Outline(request, {1, 1, samples}).links.front().key; };
    const auto plan = find_backend(GetParam()).implementation(scatter1d_step()).plan(key_for(100), 1, {});
    EXPECT_NE(plan->for_shape(key_for(120)), nullptr);
    EXPECT_EQ(plan->for_shape(key_for(300)), nullptr);
}

TEST(SignalScattering, FramesHaveTheirTrueTimesAndPathsTheirHertz) {
    constexpr Index click = 4234;
    Signature input{1, 1, 9001};
    input.set_sample_rate(8000);
    std::vector<double> samples(9001);
    samples[click] = 1;
    const Result result = Executor().compute({.steps = {parse_step("scatter1d:J=8,Q=12")}},
                                             {tensor_of(input.shape(), samples), input}, {});
    const auto& [role, frames, placement, unit] = result.signature.axes.back();
    double weight = 0;
    double moment = 0;
    for (Index frame = 0; frame < frames; ++frame) {
        weight += result.values.values<float>()[frames + frame];
        moment += result.values.values<float>()[frames + frame] * placement.at(static_cast<double>(frame));
    }
    EXPECT_EQ(unit, "s");
    EXPECT_NEAR(moment / weight, click / 8000.0, 1e-4);
    const std::vector<Path>& paths = result.signature.paths;
    ASSERT_EQ(paths.size(), 1 + 76 + 260);
    EXPECT_EQ(paths[13].name(), "S1_n12");
    EXPECT_EQ(paths[77].name(), "S2_n0_n3");
    EXPECT_NEAR(paths[1].wavelets[0].frequency, 8000 / (1 + std::pow(2, 0.25)), 1e-9);
    EXPECT_NEAR(paths[13].wavelets[0].frequency, paths[1].wavelets[0].frequency / 2, 1e-9);
}

TEST(SignalScattering, WhatDoesNotFitIsRefusedByItsCause) {
    using testing::HasSubstr;
    const auto refusal = [](const Shape& shape, const std::vector<std::string>& steps) {
        return refusal_of([&] { trace(parse_steps(steps), shape); });
    };
    EXPECT_THAT(refusal({1, 1, 100}, {"scatter1d:J=8"}), HasSubstr("has only 100; lower J to 6"));
    EXPECT_THAT(refusal({1, 1, 100}, {"scatter1d:J=4,T=101"}), HasSubstr("use T from 1 to 100"));
    EXPECT_THAT(refusal({1, 1, 100}, {"scatter1d:J=12,T=8"}), HasSubstr("far longer than a signal of 100"));
    EXPECT_THAT(refusal({1, 1, 100'000}, {"scatter1d:J=16,Q=256,Q2=256"}), HasSubstr("the most is 1000000"));
    EXPECT_THAT(refusal({1, 1, 3, 100}, {"scatter1d"}), HasSubstr("must be signals, BxCxN, not 1x1x3x100"));
    EXPECT_THAT(refusal({1, 1, 100}, {"scatter"}), HasSubstr("scatter1d takes signals"));
    EXPECT_THAT(refusal({1, 1, 100}, {"pool:kernel=2"}), HasSubstr("use dims=1"));
    EXPECT_THAT(refusal({1, 1, 999}, {"scatter1d", "pool:kernel=2"}),
                HasSubstr("would mix scattering paths"));
    EXPECT_THAT(refusal({1, 1, 999}, {"scatter1d", "scatter1d"}), HasSubstr("cannot follow scattering"));
}

}  // namespace
}  // namespace scatterscope::test
