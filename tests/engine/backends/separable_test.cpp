#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "tests/engine/backends/random_cases.h"
#include "tests/support/every_target.h"

namespace scatterscope::test {
namespace {

using PoolAndResize = EveryTarget;
SCATTERSCOPE_ON_EVERY_TARGET(PoolAndResize);

constexpr double separable_tolerance = 1e-5;

void expect_separable_like_reference(const RandomCase& drawn, Dice& dice, bool hostile,
                                     const std::string& backend = "cpu") {
    SCOPED_TRACE(drawn.description());
    const Tensor input = random_values(dice, drawn.shape, hostile);
    const RandomCase plain{drawn.shape, drawn.step};
    const Result expected = plain.solve("reference", input, drawn.has_indices());
    EXPECT_TRUE(values_match(drawn.solve(backend, input).values, expected.values,
                             drawn.has_indices() ? 0 : separable_tolerance));
    if (drawn.has_indices()) {
        const Result located = drawn.solve(backend, input, true);
        EXPECT_TRUE(values_match(located.values, expected.values, 0));
        EXPECT_TRUE(same_bits(located.indices, expected.indices));
    }
    const Tensor gradient = random_values(dice, drawn.output_shape());
    EXPECT_TRUE(values_match(drawn.solve(backend, input, false, &gradient).values,
                             plain.solve("reference", input, false, &gradient).values, separable_tolerance));
}

TEST_P(PoolAndResize, PoolingEqualsTheReference) {
    Dice dice(1);
    for (int round = 0; round < 300; ++round) {
        expect_separable_like_reference(random_pool(dice), dice, round % 2 == 1);
    }
}

TEST_P(PoolAndResize, ResizingEqualsTheReference) {
    Dice dice(2);
    for (int round = 0; round < 200; ++round) {
        expect_separable_like_reference(random_resize(dice), dice, round % 4 == 3);
    }
}

TEST_P(PoolAndResize, EqualTheReferenceAcrossBandsAndWithLookahead) {
    Dice dice(3);
    expect_separable_like_reference(
        {{1, 2, 700, 401}, "pool:mode=max,kernel=3,stride=2,padding=1,dilation=2"}, dice, true);
    expect_separable_like_reference(
        {{1, 3, 1, 70001}, "pool:mode=max,dims=1,kernel=3,stride=1", Layout::ChannelsLast}, dice, true);
}

// A resize of infinities is left out, since there a GPU skips the zero weights that give NaN elsewhere.
TEST(CudaWindows, EqualTheReferenceOnRandomCases) {
    Dice dice(7);
    for (int round = 0; round < 200; ++round) {
        expect_separable_like_reference(random_pool(dice), dice, round % 2 == 1, "cuda");
        expect_separable_like_reference(random_resize(dice), dice, false, "cuda");
    }
}

TEST(CudaWindows, EqualTheReferenceInTallBandsAndStackedRows) {
    Dice dice(8);
    for (const RandomCase& each :
         std::vector<RandomCase>{{{1, 2, 700, 601}, "pool:mode=max,kernel=3,stride=2,padding=1,dilation=2"},
                                 {{1, 2, 53, 40}, "resize:mode=cubic,size=700x650", Layout::ChannelsLast},
                                 {{1, 2, 5, 90, 90}, "resize:dims=3,size=21x110x100"},
                                 {{6000, 2, 2, 36}, "pool:mode=max,dims=1,kernel=2"},
                                 {{12'007, 1, 1, 72}, "pool:mode=avg,dims=1,kernel=3,stride=2"}}) {
        expect_separable_like_reference(each, dice, each.has_indices(), "cuda");
    }
}

TEST(CudaWindows, EqualTheReferenceWhereWindowsAreLong) {
    Dice dice(9);
    for (const Layout layout : {Layout::ChannelsFirst, Layout::ChannelsLast}) {
        for (const char* const step : {"pool:mode=max,size=1", "pool:mode=max,kernel=25x2,stride=4x3",
                                       "pool:mode=max,kernel=24,stride=13", "pool:mode=max,dims=3,size=1x2x1",
                                       "pool:mode=avg,kernel=48x47,stride=5", "pool:mode=avg,size=1x2"}) {
            expect_separable_like_reference({{2, 2, 3, 58, 101}, step, layout}, dice, true, "cuda");
            expect_separable_like_reference({{2, 2, 3, 58, 101}, step, layout}, dice, false, "cuda");
        }
        for (const char* const step :
             {"pool:mode=max,dims=3,size=1x2x1", "pool:mode=avg,dims=3,size=2x1x1"}) {
            expect_separable_like_reference({{2, 9, 130, 3, 4}, step, layout}, dice, true, "cuda");
        }
    }
}

TEST(CudaWindows, AZeroWeightLeavesAnInfinityOut) {
    const Tensor row = tensor_of({1, 1, 1, 3}, {1, INFINITY, 3});
    EXPECT_THAT(values_of(run_steps(row, {"resize:dims=1,size=5,align_corners=true"}, "cuda")),
                testing::ElementsAre(1, INFINITY, INFINITY, INFINITY, 3));
    // The last window is filled up with a weight of zero.
    EXPECT_THAT(values_of(run_steps(tensor_of({1, 1, 3, 1}, {1, 2, INFINITY}),
                                    {"pool:mode=avg,kernel=2x1,ceil_mode=true"}, "cuda")),
                testing::ElementsAre(1.5, INFINITY));
}

/// An output of many cache sizes is streamed, so it must equal the same images done a few at a time.
TEST(LargeOutputs, AreTheSameWhenStreamed) {
    Dice dice(4);
    const Tensor image = random_values(dice, {1, 16, 32, 64});
    for (const auto& [step, layout] :
         {std::pair{"pool:mode=max,kernel=3,stride=1,padding=1", Layout::ChannelsFirst},
          std::pair{"pool:mode=max,kernel=3,stride=1,padding=1", Layout::ChannelsLast},
          std::pair{"resize:size=48x48", Layout::ChannelsFirst}}) {
        const RandomCase batch{{256, 16, 32, 64}, step, layout};
        Shape repeating = image.strides();
        repeating[0] = 0;
        for (const bool indices : {false, batch.has_indices()}) {
            const Result one = batch.solve("cpu", image, indices);
            const Result all =
                batch.solve("cpu", {image.bytes().data(), DType::Float32, batch.shape, repeating}, indices);
            EXPECT_TRUE(
                std::ranges::equal(all.values.bytes().last(one.values.bytes().size()), one.values.bytes()))
                << batch.description();
            EXPECT_TRUE(std::ranges::equal(all.indices.bytes().last(one.indices.bytes().size()),
                                           one.indices.bytes()));
        }
    }
}

using Gradients = EveryBackend;
SCATTERSCOPE_ON_EVERY_BACKEND(Gradients);

/// The inner product, and the sum of its terms' magnitudes. A window with no samples adds nothing.
std::pair<double, double> dot_and_scale(const Tensor& a, const Tensor& b) {
    std::pair<double, double> sums;
    for (Index at = 0; at < a.size(); ++at) {
        const double term =
            std::isinf(a.values<float>()[at]) ? 0 : double{a.values<float>()[at]} * b.values<float>()[at];
        sums = {sums.first + term, sums.second + std::abs(term)};
    }
    return sums;
}

TEST_P(Gradients, AreTheAdjointOfTheForwardPass) {
    Dice dice(5);
    for (int round = 0; round < 200; ++round) {
        const RandomCase drawn = round % 2 == 0 ? random_pool(dice) : random_resize(dice);
        const Tensor input = random_values(dice, drawn.shape);
        const Tensor gradient = random_values(dice, drawn.output_shape());
        const auto [forward, forward_scale] = dot_and_scale(drawn.solve(GetParam(), input).values, gradient);
        const auto [backward, backward_scale] =
            dot_and_scale(drawn.solve(GetParam(), input, false, &gradient).values, input);
        EXPECT_NEAR(forward, backward, 3e-7 * (forward_scale + backward_scale)) << drawn.description();
    }
}

TEST_P(Gradients, HaveTheSameBitsOnAnyNumberOfThreads) {
    Dice dice(6);
    for (const char* const step : {"pool:mode=max,kernel=3,stride=1", "pool:mode=avg,kernel=3,stride=2",
                                   "resize:size=100x333,mode=cubic"}) {
        for (const Layout layout : {Layout::ChannelsFirst, Layout::ChannelsLast}) {
            const RandomCase drawn{{1, 2, 290, 250}, step, layout};
            const Tensor input = random_values(dice, drawn.shape);
            const Tensor gradient = random_values(dice, drawn.output_shape());
            for (const Tensor* const pass : {static_cast<const Tensor*>(nullptr), &gradient}) {
                EXPECT_TRUE(same_bits(drawn.solve(GetParam(), input, false, pass, 1).values,
                                      drawn.solve(GetParam(), input, false, pass, 5).values))
                    << drawn.description();
            }
        }
    }
}

}  // namespace
}  // namespace scatterscope::test
