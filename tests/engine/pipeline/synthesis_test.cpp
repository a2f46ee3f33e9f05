#include "engine/synthesis/synthesizer.h"

#include <numeric>

#include "engine/synthesis/power_spectrum.h"
#include "tests/support/arrays.h"
#include "tests/support/every_target.h"
#include "tests/support/fields.h"

namespace scatterscope::test {
namespace {

using testing::HasSubstr;

template <class... Tensors>
std::vector<Tensor> list_of(const Tensors&... tensors) {
    std::vector<Tensor> all;
    (all.push_back(copy_of(tensors)), ...);
    return all;
}

Request request_for(const std::vector<std::string>& steps, const std::string& backend = "cpu") {
    return {.steps = parse_steps(steps), .backend = backend, .threads = 2};
}

Synthesizer synthesizer_for(const Request& request, const Tensor& image, const Shape& size = {},
                            const Omission& omission = {}) {
    return {SynthesisTarget(request, list_of(image), {omission}, {}), size, 1, {}};
}

Synthesis made_by(Synthesizer&& synthesizer, Index iterations, std::uint32_t seed = 0) {
    Synthesis synthesis = synthesizer.start(seed, {});
    synthesizer.improve(synthesis, iterations, {});
    return synthesis;
}

Tensor scaled(const Tensor& image, double gain, double offset = 0) {
    std::vector<double> values = values_of(image);
    for (double& value : values) {
        value = gain * value + offset;
    }
    return tensor_of(image.shape(), values);
}

using Synthesizing = EveryBackend;
SCATTERSCOPE_ON_EVERY_BACKEND(Synthesizing);

TEST_P(Synthesizing, TheLossIsTheSquaredDistanceAndFallsAtEveryIteration) {
    const Tensor image = log_normal_fields(1, 12, 1);
    const std::vector<std::string> steps{"scatter:J=1,L=2", "pool:mode=avg,kernel=2,stride=1"};
    const Synthesis synthesis = made_by(synthesizer_for(request_for(steps, GetParam()), image), 8);
    ASSERT_EQ(synthesis.iterations(), 8);
    EXPECT_EQ(synthesis.ending, Ending::Finished);
    EXPECT_EQ(std::ranges::adjacent_find(synthesis.losses, std::less_equal()), synthesis.losses.end());
    EXPECT_LT(synthesis.losses.back(), synthesis.losses.front() / 20);
    const std::vector<double> wanted = values_of(run_steps(image, steps, "reference"));
    double squares = 0;
    for (Index at = 0; const double value : values_of(run_steps(*synthesis.image, steps, "reference"))) {
        squares += std::pow(value - wanted[at++], 2);
    }
    EXPECT_NEAR(synthesis.losses.back(), squares, 1e-3 * squares);
}

TEST_P(Synthesizing, TheGradientIsThatOfTheLoss) {
    const Tensor image = log_normal_fields(1, 16, 1);
    const Tensor point = log_normal_fields(1, 16, 2);
    for (const char* const step : {"scatter:L=2", "scatter:L=2,average=global", "covariance:L=2"}) {
        const SynthesisTarget target(request_for({step}, GetParam()), list_of(image),
                                     {.omission = {.scales = {0}}}, {});
        Objective objective(Outline(target.request, image.shape()), target.distance, {});
        objective.evaluate(point, {});
        const std::vector<float> gradient(objective.gradient<float>().begin(),
                                          objective.gradient<float>().end());
        const double norm =
            std::sqrt(std::inner_product(gradient.begin(), gradient.end(), gradient.begin(), 0.0));
        constexpr double stride = 0.02;
        const auto loss_along = [&](double distance) {
            std::vector<double> values = values_of(point);
            for (Index at = 0; double& value : values) {
                value += distance * gradient[at++] / norm;
            }
            return objective.evaluate(tensor_of(point.shape(), values), {});
        };
        EXPECT_NEAR((loss_along(stride) - loss_along(-stride)) / (2 * stride), norm, 0.01 * norm) << step;
    }
}

TEST(Synthesis, ASeedGivesTheSameBitsOnAnyNumberOfThreads) {
    const Tensor image = log_normal_fields(1, 32, 1);
    for (const char* const step : {"scatter", "covariance:J=3"}) {
        Request request = request_for({step});
        const Synthesis first = made_by(synthesizer_for(request, image), 5, 7);
        request.threads = 1;
        EXPECT_TRUE(same_bits(*made_by(synthesizer_for(request, image), 5, 7).image, *first.image));
        EXPECT_FALSE(same_bits(*made_by(synthesizer_for(request, image), 5, 8).image, *first.image));
    }
}

TEST(Synthesis, TheDatasUnitsDoNotMatter) {
    const Tensor image = log_normal_fields(1, 32, 1);
    for (const char* const step : {"scatter", "scatter:average=global", "covariance"}) {
        const Synthesis plain = made_by(synthesizer_for(request_for({step}), image), 6);
        for (const double gain : {0x1p-60, 0x1p60}) {
            const Synthesis other = made_by(synthesizer_for(request_for({step}), scaled(image, gain)), 6);
            EXPECT_TRUE(values_match(scaled(*other.image, 1 / gain), *plain.image, 0.02)) << step << gain;
        }
    }
}

TEST(Synthesis, ATextureOfAnotherSizeHasTheStatistics) {
    Synthesizer synthesizer =
        synthesizer_for(request_for({"covariance:J=3"}), log_normal_fields(1, 64, 1), {48, 80});
    const double of_noise = synthesizer.white_noise_loss();
    const Synthesis synthesis = made_by(std::move(synthesizer), 60);
    EXPECT_EQ(synthesis.image->shape(), (Shape{1, 1, 48, 80}));
    EXPECT_LT(synthesis.losses.back(), 5e-3 * of_noise);
    EXPECT_FALSE(synthesis.psnr_db);
}

TEST(Synthesis, AColourTextureStaysAmongItsColours) {
    // Every pixel is a mixture of two pigments, so blue follows from red and green.
    const std::vector<double> pigments = values_of(log_normal_fields(2, 32, 1));
    constexpr Index pixels = Index{32} * 32;
    std::vector<double> colours(3 * pixels);
    for (Index at = 0; at < pixels; ++at) {
        colours[at] = pigments[at] + 0.2 * pigments[pixels + at];
        colours[pixels + at] = 0.8 * pigments[at] + 0.4 * pigments[pixels + at];
        colours[2 * pixels + at] = 1 + colours[at] - 2 * colours[pixels + at];
    }
    const Tensor image = tensor_of({1, 3, 32, 32}, colours);
    const Synthesis synthesis = made_by(synthesizer_for(request_for({"covariance"}), image), 30);
    const std::vector<double> made = values_of(*synthesis.image);
    for (Index at = 0; at < pixels; ++at) {
        ASSERT_NEAR(made[2 * pixels + at], 1 + made[at] - 2 * made[pixels + at], 1e-4);
    }
    const ChannelMoments before(list_of(image));
    const ChannelMoments after(list_of(*synthesis.image));
    for (Index channel = 0; channel < 3; ++channel) {
        EXPECT_NEAR(after.means[channel], before.means[channel], 0.05 * before.deviation(channel));
        EXPECT_NEAR(after.deviation(channel), before.deviation(channel), 0.2 * before.deviation(channel));
    }
}

TEST(Synthesis, ColoursAreCrossedUnlessThatIsSwitchedOffOrTheyAreGrey) {
    const Tensor colours = log_normal_fields(3, 16, 1).reshaped({1, 3, 16, 16});
    const auto is_crossed = [](const std::string& step, const Tensor& image) {
        return transform_of(SynthesisTarget(request_for({step}), list_of(image), {}, {}).request.steps)
            .couples_channels;
    };
    EXPECT_TRUE(is_crossed("covariance", colours));
    EXPECT_FALSE(is_crossed("covariance:cross=false", colours));
    EXPECT_FALSE(is_crossed("covariance:J=2,L=25", colours));  // That would be too many covariances.
    Tensor grey = copy_of(colours);
    for (Index at = 0; float& value : grey.values<float>()) {
        value = colours.values<float>()[at++ % 256];
    }
    EXPECT_FALSE(is_crossed("covariance:cross=true", grey));
}

Tensor with_hole(const Tensor& image) {
    Tensor holed = copy_of(image);
    for (Index at = 0; float& value : holed.values<float>()) {
        const Index pixel = at++ % (image.rows() * image.columns());
        value = std::hypot(pixel / image.columns() - 10, pixel % image.columns() - 12) < 4 ? NAN : value;
    }
    return holed;
}

TEST_P(Synthesizing, FillingChangesOnlyTheGapsAndRemovingNoiseAllButThem) {
    const Tensor image = with_hole(log_normal_fields(2, 24, 1).reshaped({1, 2, 24, 24}));
    Request request = request_for({"covariance:J=1,L=2"}, GetParam());
    request.masked = true;
    const auto repaired = [&](const SynthesisOptions& options) {
        return values_of(
            *made_by({SynthesisTarget(request, list_of(image), options, {}), {}, 1, {}}, 3).image);
    };
    const std::vector<double> filled = repaired({.fill_gaps = true});
    const std::vector<double> denoised = repaired({.noise = NoiseModel{{0.2}}});
    for (Index at = 0; const double given : values_of(image)) {
        EXPECT_TRUE(std::isnan(given) ? std::isfinite(filled[at]) : filled[at] == given) << at;
        EXPECT_TRUE(std::isnan(given) ? std::isnan(denoised[at])
                                      : std::isfinite(denoised[at]) && denoised[at] != given)
            << at;
        ++at;
    }
}

std::vector<double> with_gaps_filled(const std::vector<std::string>& steps, const Tensor& image) {
    Request request = request_for(steps);
    request.masked = true;
    const Synthesis made =
        made_by({SynthesisTarget(request, list_of(image), {.fill_gaps = true}, {}), {}, 1, {}}, 20);
    EXPECT_GT(made.iterations(), 5);
    return values_of(*made.image);
}

TEST(Synthesis, AGapInOneFaintBandFollowsTheOthers) {
    const std::vector<double> pigments = values_of(log_normal_fields(2, 32, 1));
    std::vector<double> bands = pigments;
    for (Index at = 0; at < 1024; ++at) {
        bands[at] = 1e-6 * (pigments[1024 + at] + 0.05 * pigments[at]);
    }
    std::vector<double> holed = values_of(with_hole(tensor_of({1, 2, 32, 32}, bands)));
    std::copy_n(&bands[1024], 1024, &holed[1024]);
    const std::vector<double> filled = with_gaps_filled({"covariance"}, tensor_of({1, 2, 32, 32}, holed));
    for (Index at = 0; at < 1024; ++at) {
        EXPECT_NEAR(filled[at], bands[at], 0.25e-6) << at;
    }
}

TEST(Synthesis, GapsStayAboveTheFloorOfALogarithm) {
    for (const std::uint32_t seed : {1, 2, 3}) {
        EXPECT_GT(std::ranges::min(
                      with_gaps_filled({"log", "covariance"}, with_hole(log_normal_fields(1, 32, seed)))),
                  0);
    }
}

TEST(Synthesis, TheSpectrumOfWhiteNoiseIsFlatAndItIsNeverTakenForASignal) {
    const Tensor data = with_hole(random_tensor({1, 1, 48, 64}, DType::Float32, 1));
    const NoiseModel noise{{2}};
    for (const auto& [wavelength, power, modes] :
         PowerSpectrum(noise.draw(data, 1, {0, 16}), data, 0, 2, {}).rings) {
        EXPECT_NEAR(power, 4, 4 * (0.03 + 4 * std::sqrt(2 / modes))) << wavelength;
    }
    const Tensor whole = random_tensor(data.shape(), DType::Float32, 1);
    for (std::uint32_t seed = 2; seed < 12; ++seed) {
        const NoiseCheck check(noise.draw(whole, seed, {0, 1}), noise.draw(whole, seed, {1, 4}), 2, {});
        EXPECT_EQ(check.of_details, "");
    }
}

TEST(Synthesis, SeveralInputsGiveTheirMeanStatistics) {
    const Tensor two = log_normal_fields(2, 16, 1);
    const Tensor larger = log_normal_fields(1, 24, 2);
    const std::vector<std::string> steps{"scatter:L=2,average=global"};
    const SynthesisTarget target(request_for(steps), list_of(two, larger), {}, {});
    const std::vector<double> first = values_of(run_steps(two, steps));
    std::vector<double> mean = values_of(run_steps(larger, steps));
    for (std::size_t at = 0; at < mean.size(); ++at) {
        mean[at] = (mean[at] + first[at] + first[mean.size() + at]) / 3;
    }
    EXPECT_THAT(values_of(target.distance.target), testing::Pointwise(testing::DoubleNear(1e-6), mean));
    EXPECT_THAT(
        refusal_of([&] { return SynthesisTarget(request_for({"scatter"}), list_of(two, larger), {}, {}); }),
        HasSubstr("have no mean"));
}

TEST(Synthesis, WhatIsSwitchedOffIsNotMatched) {
    const Tensor image = log_normal_fields(1, 32, 1);
    const Synthesis coarse =
        made_by(synthesizer_for(request_for({"scatter"}), image, {}, {.orders = {1, 2}}), 10);
    const Synthesis alone = made_by(synthesizer_for(request_for({"scatter:order=0"}), image), 10);
    EXPECT_TRUE(values_match(*coarse.image, *alone.image, 1e-2));
}

TEST(Synthesis, AStopKeepsTheBestImageAndCanGoOn) {
    Synthesizer synthesizer = synthesizer_for(request_for({"scatter"}), log_normal_fields(1, 16, 1));
    std::atomic<bool> stop = false;
    Synthesis synthesis = synthesizer.start(0, {});
    Synthesis last_seen;
    synthesizer.improve(synthesis, 100, Job(&stop, {}), [&](const Synthesis& latest) {
        last_seen = latest;
        stop = latest.iterations() == 3;
    });
    EXPECT_EQ(synthesis.ending_in_words(), "stopped after 3 iterations; the best image so far is kept");
    EXPECT_EQ(synthesis.image, last_seen.image);
    synthesizer.improve(synthesis, 6, {});
    EXPECT_EQ(synthesis.iterations(), 6);
    EXPECT_THAT(synthesis.resumed_at, testing::ElementsAre(3));
    EXPECT_LT(synthesis.losses.back(), last_seen.losses.back());
}

TEST(Synthesis, ALossThatOverflowsLeavesAFiniteImage) {
    // Its maps are finite, but the first step takes a pixel beyond float32.
    const Tensor image = tensor_of({1, 1, 1, 4}, {3.4e38, 3.4e38, 3.4e38, 0});
    const Synthesis synthesis = made_by(synthesizer_for(request_for({"pool:dims=1,kernel=4"}), image), 20);
    EXPECT_EQ(synthesis.ending, Ending::NotFinite);
    EXPECT_THAT(synthesis.ending_in_words(), HasSubstr("stopped being finite"));
    EXPECT_TRUE(std::ranges::all_of(values_of(*synthesis.image), [](double x) { return std::isfinite(x); }));
}

TEST(Synthesis, WhatCannotBeMatchedIsRefusedWithTheReason) {
    const Tensor image = log_normal_fields(1, 16, 1);
    const auto refusal = [](const std::vector<std::string>& steps, const Tensor& input,
                            const Shape& size = {}, const Omission& omission = {}) {
        return refusal_of([&] { return synthesizer_for(request_for(steps), input, size, omission); });
    };
    EXPECT_THAT(refusal({}, image), HasSubstr("needs a step"));
    EXPECT_THAT(refusal({"fft"}, image), HasSubstr("no gradient"));
    EXPECT_THAT(refusal({"scatter"}, image, {32, 32}), HasSubstr("local maps fix"));
    EXPECT_THAT(refusal({"scatter"}, scaled(image, 0, 0.3)), HasSubstr("constant"));
    EXPECT_THAT(refusal({"resize:size=23,mode=cubic", "covariance"}, scaled(image, 0, 0.3)),
                HasSubstr("constant"));
    EXPECT_THAT(refusal({"scatter"}, scaled(image, NAN)), HasSubstr("NaN"));
    EXPECT_THAT(refusal({"scatter"}, image, {}, {.orders = {0, 1, 2}}), HasSubstr("switched off"));
}

}  // namespace
}  // namespace scatterscope::test
