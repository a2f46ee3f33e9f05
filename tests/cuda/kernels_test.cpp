// The kernels' own source, on cards of each size.

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "engine/backends/cuda/scatter/fused_tables.h"
#include "engine/profile/selftest.h"
#include "tests/cuda/cuda_fixture.h"
#include "tests/engine/backends/random_cases.h"

namespace scatterscope::test {
namespace {

void expect_acceptable(const SelfTestCase& each, const std::string& backend = "cuda") {
    const std::vector<Discrepancy> passes = check_case(each, {.backend = backend, .threads = 1}, {});
    for (const Discrepancy& found : passes) {
        EXPECT_TRUE(found.acceptable())
            << backend << " " << found.pass << " is off by " << found.error << " in " << each.description();
    }
    const auto is_backward = [](const Discrepancy& found) { return found.pass.ends_with("backward"); };
    EXPECT_TRUE(each.steps.back() == "fft" || std::ranges::any_of(passes, is_backward)) << each.description();
}

std::string method_for(const std::string& step, const Shape& shape) {
    return Computation({{parse_steps({step}), "cuda"}, shape}, {}).pipeline->method();
}

/// The parameter is a block's shared memory, in KB.
class Card : public Cuda, public testing::WithParamInterface<std::size_t> {
protected:
    void SetUp() override {
        Cuda::SetUp();
        controls().shared_limit = GetParam() << 10U;
        controls().most_shared_bytes = 0;
    }
};

INSTANTIATE_TEST_SUITE_P(, Card, testing::Values(64, 227), testing::PrintToStringParamName());

TEST_P(Card, PassesTheSelfTestWithGradients) {
    controls().most_blocks = 5;
    for (const SelfTestCase& each : selftest_cases()) {
        if (!each.steps.back().starts_with("net")) {  // The stand-in has no cuDNN.
            expect_acceptable(each);
        }
    }
    EXPECT_GT(controls().most_shared_bytes, std::min<std::size_t>(GetParam() - 16, 64) << 10U);
}

TEST_P(Card, LeavesToCufftOnlyWhatItCannotFuse) {
    for (const char* const step : {"scatter:J=1,L=1,order=0", "scatter:J=2,order=0", "scatter:J=3,order=0",
                                   "scatter:J=4,order=0", "scatter:order=0,average=global"}) {
        for (const Shape& shape : {Shape{1, 1, 1080, 1920}, Shape{1, 1, 1920, 1080}}) {
            EXPECT_EQ(method_for(step, shape), "scatter on the fused kernels") << step;
        }
    }
    EXPECT_THAT(method_for("scatter:J=1,L=1", {1, 1, 4, 1038}),
                HasSubstr("cuFFT, because a padded side of 1042 has a prime factor over 509"));
    EXPECT_EQ(
        method_for("scatter:J=1,L=1", {1, 1, 4, 4092}),
        GetParam() > 64
            ? "scatter on the fused kernels"
            : "scatter on cuFFT, because a padded side of 4096 is too long for this GPU's shared memory");
    EXPECT_EQ(method_for("pool:kernel=2", {1, 1, 4, 4}), "pool on the short-window kernel");
}

TEST_F(Cuda, TheCpuPassesTheSameSelfTest) {
    for (const SelfTestCase& each : selftest_cases()) {
        if (!each.steps.back().starts_with("net")) {
            expect_acceptable(each, "cpu");
        }
    }
}

TEST_F(Cuda, ScattersRandomCasesAsTheReferenceDoes) {
    Dice dice(5);
    for (const RandomCase& each : scattering_of_few_planes(25)) {
        expect_acceptable(
            {each.shape, {each.step}, dice.flip() ? Layout::ChannelsFirst : Layout::ChannelsLast});
    }
}

TEST_F(Cuda, ScatteringHasNoOrderBuiltIn) {
    for (const Shape& shape : {Shape{2, 1, 9, 12}, Shape{1, 1, 8, 1080}, Shape{1, 1, 8, 4152}}) {
        const Tensor input = random_tensor(shape, DType::Float32, 3);
        Request request = on_gpu({"scatter:J=3,L=2,order=3"});
        EXPECT_TRUE(maps_match(solve(request, input).values, on_reference(request, input).values));
        request.backward = true;
        EXPECT_TRUE(values_match(solve(request, input).values, on_reference(request, input).values, 1e-5));
    }
}

TEST_F(Cuda, PlanesThatDoNotFitAtOnceGoInGroups) {
    const Tensor input = random_tensor({1, 7, 9, 12}, DType::Float32, 3);
    for (const Layout layout : {Layout::ChannelsFirst, Layout::ChannelsLast}) {
        for (const bool backward : {false, true}) {
            Request request = on_gpu({"scatter:L=2"}, backward);
            request.layout = layout;
            const auto launches_with = [&](std::size_t capacity) {
                controls().capacity = capacity;
                controls().launches = 0;
                EXPECT_TRUE(
                    values_match(solve(request, input).values, on_reference(request, input).values, 1e-5));
                return controls().launches;
            };
            EXPECT_GE(launches_with(500'000), 2 * launches_with(100'000'000));
        }
    }
}

// Two rows share a complex FFT, and they can be of different planes.
TEST_F(Cuda, APlaneIsNotDisturbedByItsNeighbours) {
    for (const Shape& shape : {Shape{5, 1, 7, 10}, Shape{5, 1, 5, 540}, Shape{5, 1, 4, 2076}}) {
        Tensor input = random_tensor(shape, DType::Float32, 3);
        const std::array factors{1e30F, 1e-30F, 0.0F, 1.0F, NAN};
        for (Index at = 0; at < input.size(); ++at) {
            input.values<float>()[at] *= factors[at * 5 / input.size()];
        }
        for (const bool backward : {false, true}) {
            const Request request = on_gpu({"scatter:L=2"}, backward);
            const std::vector<double> actual = values_of(solve(request, input).values);
            const std::vector<double> expected = values_of(on_reference(request, input).values);
            for (std::size_t at = 0; at < actual.size() * 4 / 5; ++at) {
                ASSERT_NEAR(actual[at], expected[at], 1e-5 * (backward ? 1 : factors[at * 5 / actual.size()]))
                    << at;
            }
            EXPECT_TRUE(std::isnan(actual.back()));
        }
    }
}

TEST_F(Cuda, LaunchesDoNotGrowWithTheNumberOfPaths) {
    const auto launches = [&](const std::string& step) {
        const std::int64_t before = controls().launches;
        solve(on_gpu({step}), random_tensor({1, 1, 4, 4}, DType::Float32, 1));
        return controls().launches - before;
    };
    EXPECT_EQ(launches("scatter:L=9"), launches("scatter:L=1"));
}

TEST_F(Cuda, ALongSumTakesMoreBlocksAsItGrows) {
    // The kernels are left idle, since only the launches count here.
    const auto blocks_of = [](const std::string& call, const std::string& step, Index side) {
        std::size_t blocks = 0;
        controls().is_idle = [&](const std::type_info& type, const void* /*arguments*/) {
            blocks = std::max(blocks, std::string(type.name()).find(call) != std::string::npos
                                          ? controls().latest_blocks
                                          : 0);
            return true;
        };
        solve(on_gpu({step}), Tensor({1, 1, side, side}));
        controls().is_idle = nullptr;
        return blocks;
    };
    EXPECT_EQ(blocks_of("LongWindowCall", "pool:size=1", 2048), 256);
    EXPECT_GT(blocks_of("SpectralProducts", "covariance:J=1,L=1", 512),
              10 * blocks_of("SpectralProducts", "covariance:J=1,L=1", 64));
}

TEST(FusedTables, RadicesMultiplyToTheLengthAndPermuteItsSamples) {
    for (Index length = 1; length < 1200; ++length) {
        const Shape radices = cuda::line_radices(length);
        if (!radices.empty()) {
            EXPECT_EQ(element_count(radices), length);
            EXPECT_LE(radices.size(), 4U);
            Shape order = cuda::digit_reversal(length);
            std::ranges::sort(order);
            EXPECT_TRUE(order.back() == length - 1 && std::ranges::adjacent_find(order) == order.end())
                << length;
        }
    }
    EXPECT_THAT(cuda::line_radices(232), testing::ElementsAre(29, 8));
    EXPECT_THAT(cuda::line_radices(1928), testing::ElementsAre(241, 8));
    EXPECT_THAT(cuda::line_radices(521), testing::IsEmpty());
}

}  // namespace
}  // namespace scatterscope::test
