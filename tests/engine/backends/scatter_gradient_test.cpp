#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "engine/io/npy.h"
#include "tests/engine/backends/random_cases.h"
#include "tests/support/every_target.h"
#include "tests/support/files.h"

namespace scatterscope::test {
namespace {

using Steps = std::vector<Step>;

/// Of both signs, so that nothing adds up by luck.
Tensor output_gradient_for(const Steps& steps, const Tensor& input) {
    Dice dice(11);
    return random_values(dice, trace(steps, input.shape()).back().shape()).converted(input.dtype());
}

Tensor forward(const Steps& steps, const Tensor& input, const std::string& backend) {
    return Executor().compute({.steps = steps, .backend = backend, .dtype = input.dtype()}, input, {}).values;
}

Tensor backward(Request request, const Tensor& input, const TensorView& output_gradient) {
    request.dtype = input.dtype();
    request.backward = true;
    return Executor().compute(request, input, {}, &output_gradient).values;
}

Tensor backward(const Request& request, const Tensor& input) {
    return backward(request, input, output_gradient_for(request.steps, input));
}

/// a + factor · b
Tensor plus(const Tensor& a, double factor, const Tensor& b) {
    std::vector<double> sum = values_of(a);
    std::ranges::transform(sum, values_of(b), sum.begin(),
                           [&](double x, double y) { return x + factor * y; });
    return tensor_of(a.shape(), sum, a.dtype());
}

Tensor times(const Tensor& tensor, float factor) {
    Tensor product = copy_of(tensor);
    std::ranges::for_each(product.values<float>(), [&](float& value) { value *= factor; });
    return product;
}

double relative_error(const Tensor& actual, const Tensor& expected) {
    const Tensor error = plus(expected.converted(DType::Float64), -1, actual);
    return std::sqrt(dot(error, error) / dot(expected, expected));
}

/// The slope of the output along a random direction, by central differences.
void expect_the_slope(const Steps& steps, const Shape& shape) {
    constexpr double step = 1e-6;
    const Tensor input = random_tensor(shape, DType::Float64, 1);
    const Tensor direction = random_tensor(shape, DType::Float64, 2);
    const Tensor weights = output_gradient_for(steps, input);
    const auto loss = [&](double distance) {
        return dot(weights, forward(steps, plus(input, distance, direction), "reference"));
    };
    const Tensor gradient = backward({steps, "reference"}, input);
    EXPECT_NEAR((loss(step) - loss(-step)) / (2 * step), dot(gradient, direction),
                1e-6 * std::sqrt(dot(gradient, gradient)))
        << format_shape(shape) << " " << steps.front().text();
}

void expect_like_reference(const Steps& steps, const Shape& shape, Layout layout = Layout::ChannelsFirst) {
    const Tensor input = random_tensor(shape, DType::Float32, 3);
    EXPECT_LT(relative_error(backward({.steps = steps, .threads = 2, .layout = layout}, input),
                             backward({steps, "reference"}, input.converted(DType::Float64))),
              1e-4)
        << format_shape(shape) << " " << steps.front().text();
}

const std::vector<std::vector<std::string>>& chains() {
    static const std::vector<std::vector<std::string>> all{
        {"resize:size=24x20,mode=cubic", "scatter:L=3", "pool:mode=avg,kernel=2"},
        {"resize:scale=1.3", "scatter:L=2,border=zero", "pool:kernel=2", "resize:size=3"},
        {"pool:kernel=2,stride=1", "scatter:J=1,L=3"}};
    return all;
}

TEST(ScatterGradient, IsTheSlopeOfTheOutput) {
    for (const RandomCase& each : scattering_of_few_planes(25)) {
        expect_the_slope(parse_steps({each.step}), each.shape);
    }
    expect_the_slope(parse_steps({"scatter:J=3,L=2,order=3"}), {1, 1, 17, 20});
    expect_the_slope(parse_steps({"scatter:L=3,sigma=1.2,xi=0.5,slant=0.6"}), {1, 1, 17, 20});
    for (const std::vector<std::string>& chain : chains()) {
        expect_the_slope(parse_steps(chain), {2, 1, 15, 18});
    }
}

using ScatterGradients = EveryBackend;
SCATTERSCOPE_ON_EVERY_BACKEND(ScatterGradients);

TEST_P(ScatterGradients, EqualKymatios) {
    const std::filesystem::path folder = SCATTERSCOPE_SOURCE "/tests/fixtures/kymatio";
    const auto cases = nlohmann::json::parse(read_file(folder / "cases.json"));
    ASSERT_FALSE(cases.empty());
    for (const auto& each : cases) {
        const auto name = each["name"].get<std::string>();
        const auto array = [&](const char* ending) {
            return read_npy(folder / (name + ending), DType::Float32);
        };
        // The maps themselves serve as their gradient, which makes the loss half their energy.
        const Tensor gradient = backward({parse_steps({each["step"].get<std::string>()}), GetParam()},
                                         array(".in.npy"), array(".out.npy"));
        EXPECT_LT(relative_error(gradient, array(".grad.npy")), 1e-5) << name;
    }
}

// Scattering is homogeneous, so ⟨x̄, x⟩ = ⟨g, S(x)⟩.
TEST_P(ScatterGradients, KeepEulersIdentityAtTheSizeOfAPhotograph) {
    const Steps steps = parse_steps({"scatter:J=3,L=2"});
    const Tensor input = random_tensor({1, 1, 203, 330}, DType::Float32, 4);
    const Tensor maps = forward(steps, input, GetParam());
    EXPECT_NEAR(dot(backward({steps, GetParam()}, input, maps), input) / dot(maps, maps), 1, 1e-5);
}

TEST_P(ScatterGradients, HaveTheSameBitsOnAnyNumberOfThreads) {
    for (const Shape& shape : {Shape{1, 1, 37, 50}, Shape{2, 2, 21, 18}, Shape{47, 1, 9, 12}}) {
        const Tensor input = random_tensor(shape, DType::Float32, 5);
        const Steps steps = parse_steps({"scatter:J=3,L=3"});
        const Tensor alone = backward({steps, GetParam(), 1}, input);
        for (const int threads : {2, 3, 7}) {
            EXPECT_TRUE(same_bits(backward({steps, GetParam(), threads}, input), alone)) << threads;
        }
    }
}

TEST_P(ScatterGradients, FollowTheGradientsMagnitudeAndIgnoreTheImages) {
    const Request request{parse_steps({"scatter:L=2"}), GetParam()};
    for (const Index planes : {1, 16}) {
        const Tensor input = random_tensor({planes, 1, 16, 16}, DType::Float32, 6);
        const Tensor weights = output_gradient_for(request.steps, input);
        const Tensor usual = backward(request, input, weights);
        for (const float factor : {0x1p-90F, 0x1p100F}) {
            EXPECT_LT(relative_error(backward(request, times(input, factor), weights), usual), 1e-5)
                << factor;
            EXPECT_LT(relative_error(backward(request, input, times(weights, factor)), times(usual, factor)),
                      1e-5)
                << factor;
        }
    }
}

TEST_P(ScatterGradients, AreThoseOfOrderZeroOnBlackAndFiniteOnFlatImages) {
    const Request request{parse_steps({"scatter:L=2"}), GetParam()};
    for (const Index planes : {1, 16}) {
        Tensor input({planes, 1, 16, 16});
        const auto gradient_of_sum = [&](const Request& of, float grey) {
            std::ranges::fill(input.values<float>(), grey);
            Tensor ones(trace(of.steps, input.shape()).back().shape());
            std::ranges::fill(ones.values<float>(), 1);
            return backward(of, input, ones);
        };
        EXPECT_TRUE(values_match(gradient_of_sum(request, 0),
                                 gradient_of_sum({parse_steps({"scatter:order=0"}), GetParam()}, 0), 1e-6));
        const Tensor flat = gradient_of_sum(request, 0.5F);
        EXPECT_TRUE(std::isfinite(dot(flat, flat)));
    }
}

TEST_P(ScatterGradients, KeepANaNToItsOwnPlane) {
    const Request request{parse_steps({"scatter:L=3"}), GetParam(), 1};
    for (const Index planes : {3, 32}) {
        Tensor input = random_tensor({planes, 1, 13, 19}, DType::Float32, 7);
        Tensor weights = output_gradient_for(request.steps, input);
        // On a GPU, planes share FFTs and so their rounding. A plane with a NaN counts as zeros there.
        if (GetParam() == "cuda") {
            std::ranges::fill(input.values<float>().first(input.size() / planes), 0);
            std::ranges::fill(weights.values<float>().first(2 * weights.size() / planes), 0);
        }
        const Tensor clean = backward(request, input, weights);
        input.values<float>()[40] = weights.values<float>()[weights.size() / planes + 40] = std::nanf("");
        const Tensor spoilt = backward(request, input, weights);
        const Index size = input.size() / planes;
        EXPECT_TRUE(std::isnan(spoilt.values<float>()[0]));
        EXPECT_THAT(values_of(copy_of_plane(spoilt, 1)), testing::Contains(testing::IsNan()));
        EXPECT_TRUE(std::ranges::equal(spoilt.values<float>().subspan(2 * size),
                                       clean.values<float>().subspan(2 * size)));
    }
}

TEST_P(ScatterGradients, CanBeCancelledWhileThreadsShareAPlane) {
    const Request request{
        .steps = parse_steps({"scatter:J=3"}), .backend = GetParam(), .threads = 3, .backward = true};
    const Tensor input = random_tensor({1, 2, 40, 40}, DType::Float32, 8);
    const Tensor weights = output_gradient_for(request.steps, input);
    const TensorView view = weights;
    Executor executor;
    std::atomic<bool> stop = false;
    // Once planned, only the backward pass can see the stop.
    const Tensor expected = executor.compute(request, input, {}, &view).values;
    try {
        executor.compute(request, input, Job(&stop, [&](double) { stop = true; }), &view);
    } catch (const Cancelled&) {
        EXPECT_TRUE(stop);
    }
    EXPECT_TRUE(same_bits(executor.compute(request, input, {}, &view).values, expected));
}

using ScatterGradientKernels = EveryTarget;
SCATTERSCOPE_ON_EVERY_TARGET(ScatterGradientKernels);

TEST_P(ScatterGradientKernels, EqualTheReferenceOnRandomCases) {
    for (const auto& cases : {scattering_of_few_planes(30), scattering_of_bundles(15)}) {
        for (const RandomCase& each : cases) {
            expect_like_reference(parse_steps({each.step}), each.shape);
        }
    }
}

TEST_P(ScatterGradientKernels, EqualTheReferenceWherePlanesAreLongOrHaveLargePrimes) {
    expect_like_reference(parse_steps({"scatter:J=2,L=3,border=periodic"}), {1, 1, 8, Index{4} * 97});
    expect_like_reference(parse_steps({"scatter:J=2,L=2"}), {1, 1, 1020, 9});
    expect_like_reference(parse_steps({"scatter:J=3,L=2"}), {1, 1, 150, 200});
    expect_like_reference(parse_steps({"scatter:J=5,L=2,border=periodic"}), {1, 1, 32, 64});
}

TEST_P(ScatterGradientKernels, EqualTheReferenceThroughAChainInEitherLayout) {
    for (const std::vector<std::string>& chain : chains()) {
        expect_like_reference(parse_steps(chain), {2, 3, 15, 18});
        expect_like_reference(parse_steps(chain), {2, 3, 15, 18}, Layout::ChannelsLast);
    }
}

TEST_P(ScatterGradientKernels, HaveNoOrderBuiltIn) {
    const Steps steps = parse_steps({"scatter:J=4,L=3,order=3"});
    for (const Shape& shape : {Shape{1, 1, 20, 35}, Shape{15, 1, 16, 16}}) {
        const Tensor input = random_tensor(shape, DType::Float32, 9);
        const Tensor maps = forward(steps, input, "cpu");
        EXPECT_EQ(maps.shape()[2], 1 + 12 + 54 + 108);
        EXPECT_TRUE(maps_match(maps, forward(steps, input.converted(DType::Float64), "reference")));
        expect_like_reference(steps, shape);
    }
}

}  // namespace
}  // namespace scatterscope::test
