#pragma once

#include "engine/pipeline/executor.h"
#include "tests/cuda/stand_in/controls.h"
#include "tests/support/arrays.h"

namespace scatterscope::test {

using stand_in::controls;
using testing::HasSubstr;

class Cuda : public testing::Test {
protected:
    void SetUp() override {
        controls() = {.created = controls().created};
        ASSERT_THAT(find_backend("cuda").faults(0), testing::IsEmpty());  // So that no test counts its calls.
    }

    void TearDown() override {
        EXPECT_EQ(controls().live, 0) << "something leaked";
        EXPECT_THAT(controls().violations, testing::IsEmpty());
        controls() = {.created = controls().created};
    }

    static Request on_gpu(const std::vector<std::string>& steps, bool backward = false) {
        return {.steps = parse_steps(steps),
                .backend = "cuda",
                .threads = 1,
                .indices = backward && steps.back().starts_with("pool:kernel"),
                .backward = backward};
    }

    /// A second call records and replays graphs.
    static Result solve(const Request& request, const Tensor& input, int calls = 1) {
        Executor executor;
        const Tensor gradient =
            random_tensor(trace(request.steps, input.shape()).back().shape(), DType::Float32, 9);
        const TensorView view = gradient;
        Result result;
        for (; calls > 0; --calls) {
            result = executor.compute(request, input, {}, request.backward ? &view : nullptr);
        }
        return result;
    }

    static Result on_reference(Request request, const Tensor& input) {
        request.backend = "reference";
        return solve(request, input);
    }

    const std::vector<std::string> scattering{"resize:size=8x12", "scatter:L=1", "pool:kernel=2"};
    const std::vector<std::string> two_maxima{"pool:kernel=2,stride=1", "resize:size=14x9",
                                              "pool:kernel=3,stride=2"};
};

}  // namespace scatterscope::test
