// These also run under ThreadSanitizer.

#include <gtest/gtest.h>
#include <scatterscope/scatterscope.h>

#include <algorithm>
#include <future>
#include <random>

#include "engine/core/shape.h"

namespace scatterscope::test {
namespace {

using Steps = std::vector<std::string>;

constexpr Index input_rows = 17;
constexpr Index input_columns = 26;

std::vector<float> gradient_of(const Operator<float>& steps, Index batch) {
    std::vector<float> input(batch * input_rows * input_columns);
    std::mt19937 random(batch);
    std::ranges::generate(input, [&] { return std::uniform_real_distribution<float>()(random); });
    std::vector<float> output(batch * element_count(steps.output_shape()));
    std::vector<float> gradient(input.size());
    // Odd batches bring a workspace. Even ones contend for the operator's own.
    std::vector<std::byte> workspace(
        batch % 2 * std::max(steps.forward_workspace_bytes(batch), steps.backward_workspace_bytes(batch)));
    steps.forward(input, output, {workspace});
    steps.backward(input, output, gradient, {workspace});
    return gradient;
}

void expect_the_same_bits_from_several_threads(const Steps& steps, const std::string& backend) {
    const Operator<float> shared(steps, {1, input_rows, input_columns}, {.backend = backend, .threads = 2});
    std::vector<std::future<std::vector<float>>> running;
    for (const Index batch : {1, 2, 4, 2, 3, 1}) {
        running.push_back(std::async(std::launch::async, gradient_of, std::cref(shared), batch));
    }
    for (auto& each : running) {
        const std::vector<float> gradient = each.get();
        EXPECT_EQ(gradient, gradient_of(shared, std::ssize(gradient) / (input_rows * input_columns)))
            << steps.back();
    }
}

TEST(SharedPlans, ServeSeveralThreadsAtOnce) {
    for (const std::string backend : {"cpu", "reference"}) {
        for (const Steps& steps : {Steps{"resize:size=20x28", "scatter:J=2,L=2", "pool:kernel=2"},
                                   Steps{"scatter:J=2,L=2,average=global"}, Steps{"covariance:J=2,L=2"}}) {
            expect_the_same_bits_from_several_threads(steps, backend);
        }
    }
}

TEST(SharedPlans, CanBeMadeOnSeveralThreadsAtOnce) {
    const auto make_and_run = [] {
        return gradient_of(
            Operator<float>({"scatter:J=1,L=2"}, {1, input_rows, input_columns}, {.threads = 2}), 1);
    };
    std::future<std::vector<float>> other = std::async(std::launch::async, make_and_run);
    const std::vector<float> own = make_and_run();
    EXPECT_EQ(other.get(), own);
}

}  // namespace
}  // namespace scatterscope::test
