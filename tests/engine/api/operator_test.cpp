#include <scatterscope/scatterscope.h>

#include <limits>
#include <system_error>

#include "engine/pipeline/executor.h"
#include "tests/support/arrays.h"

namespace scatterscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

using Steps = std::vector<std::string>;

Steps chain() {
    return {"resize:size=20x28", "scatter:J=2,L=3", "pool:kernel=2"};
}

Shape batch_of(Index batch, Shape image) {
    image.insert(image.begin(), batch);
    return image;
}

template <class T>
Tensor forward(const Operator<T>& chained, const Tensor& input, const Call& call = {}) {
    Tensor output(batch_of(input.shape()[0], chained.output_shape()), input.dtype());
    chained.forward(input.values<T>(), output.values<T>(), call);
    return output;
}

template <class T>
Tensor backward(const Operator<T>& chained, const Tensor& input, const Tensor& weights,
                const Call& call = {}) {
    Tensor gradient(input.shape(), input.dtype());
    chained.backward(input.values<T>(), weights.values<T>(), gradient.values<T>(), call);
    return gradient;
}

template <class Action>
void expect_refusal(const Action& action, const std::string& cause) {
    EXPECT_THAT(action, testing::ThrowsMessage<std::invalid_argument>(HasSubstr(cause)));
}

template <class T>
void expect_the_command_lines_bits(const std::string& backend) {
    const Operator<T> chained(chain(), {2, 17, 33}, {.backend = backend, .threads = 2});
    EXPECT_THAT(chained.output_shape(), ElementsAre(2, 16, 2, 3));
    EXPECT_EQ(chained.paths().at(1), "S1_j0_l0");
    for (const Index batch : {3, 1, 8, 3}) {
        const Tensor input = random_tensor({batch, 2, 17, 33}, dtype_of<T>(), batch);
        const Tensor output = run_steps(input, chain(), backend);
        const TensorView weights = output;
        const Request request{
            .steps = parse_steps(chain()), .backend = backend, .dtype = input.dtype(), .backward = true};
        const Tensor gradient = Executor().compute(request, input, {}, &weights).values;

        // On the operator's own workspace, and then on the caller's, which need not be aligned.
        EXPECT_TRUE(same_bits(forward(chained, input), output));
        EXPECT_TRUE(same_bits(backward(chained, input, output), gradient));
        std::vector<std::byte> memory(1 + chained.forward_workspace_bytes(batch));
        EXPECT_TRUE(same_bits(forward(chained, input, {std::span(memory).subspan(1)}), output));
        memory.resize(1 + chained.backward_workspace_bytes(batch));
        EXPECT_TRUE(same_bits(backward(chained, input, output, {std::span(memory).subspan(1)}), gradient));
    }
}

TEST(Operator, GivesTheCommandLinesBitsForAnyBatchInBothPasses) {
    expect_the_command_lines_bits<float>("cpu");
    expect_the_command_lines_bits<double>("reference");
}

TEST(Operator, GivesTheIndicesOfTheLastMaxPool) {
    const Operator<float> pool({"pool:kernel=2", "resize:size=1"}, {1, 2, 4});
    EXPECT_THAT(pool.indices_shape(), ElementsAre(1, 1, 2));
    const std::vector<float> input{1, 2, 3, 4, 8, 7, 6, 5, 0, 9, 0, 1, 0, 0, 0, 0};
    std::vector<float> output(2);
    std::vector<Index> indices(4);
    pool.forward_with_indices(input, output, indices);
    EXPECT_THAT(output, ElementsAre(7, 5));
    EXPECT_THAT(indices, ElementsAre(4, 6, 1, 3));
}

// An output this large is written past the cache if it is aligned.
TEST(Operator, WritesALargeOutputThatIsNotAligned) {
    const std::string step = "resize:size=1024,mode=nearest";
    const Tensor input = random_tensor({8, 1, 4, 4}, DType::Float32, 1);
    const Tensor expected = run_steps(input, {step});
    std::vector<float> output(expected.size() + 1);
    Operator<float>({step}, {1, 4, 4}).forward(input.values<float>(), std::span(output).subspan(1));
    EXPECT_TRUE(std::ranges::equal(std::span(output).subspan(1), expected.values<float>()));
}

TEST(Operator, TakesAnEmptyBatch) {
    const Operator<float> chained(chain(), {1, 8, 8});
    EXPECT_EQ(chained.backward_workspace_bytes(0), 0);
    EXPECT_NO_THROW(chained.forward({}, {}));
    EXPECT_NO_THROW(chained.backward({}, {}, {}));
}

TEST(Operator, IsCancelledInSetUpAndInBothPassesAndThenGoesOn) {
    std::atomic<bool> stop = true;
    const auto cancelled = testing::Throws<std::system_error>(
        testing::Property(&std::system_error::code, std::make_error_code(std::errc::operation_canceled)));
    EXPECT_THAT([&] { Operator<float>(chain(), {1, 8, 8}, {}, &stop); }, cancelled);
    const Operator<float> chained(chain(), {1, 8, 8});
    const Tensor input = random_tensor({2, 1, 8, 8}, DType::Float32, 1);
    const Tensor output = run_steps(input, chain());
    EXPECT_THAT([&] { forward(chained, input, {.stop = &stop}); }, cancelled);
    EXPECT_THAT([&] { backward(chained, input, output, {.stop = &stop}); }, cancelled);
    stop = false;
    EXPECT_TRUE(same_bits(forward(chained, input, {.stop = &stop}), output));
}

TEST(Operator, RefusesWhatItCannotBeMadeFor) {
    expect_refusal([] { Operator<float>({}, {1, 8, 8}); }, "at least one step");
    expect_refusal([] { Operator<float>({"scatter"}, {8}); },
                   "[C,H,W] or [C,D,H,W], each at least 1, not [8]");
    expect_refusal([] { Operator<float>({"scatter"}, {8, 8}); }, "it takes images, not 1x8x8");
    expect_refusal([] { Operator<float>({"scatter:J=9"}, {1, 8, 8}); }, "J=9 is too large");
    expect_refusal([] { Operator<float>({"net"}, {3, 224, 224}); }, "net is there to be timed against");
    expect_refusal([] { Operator<double>({"scatter"}, {1, 8, 8}, {.backend = "cuda"}); },
                   "the cuda back end");
}

TEST(Operator, RefusesACallWithTheCause) {
    const Operator<float> average({"pool:mode=avg,kernel=2"}, {1, 2, 2},
                                  {.threads = 1, .memory_limit = 1'000'000});
    std::vector<float> memory(500'000);
    const auto values = [&](Index first, Index count) { return std::span(memory).subspan(first, count); };
    std::vector<Index> indices(1);
    expect_refusal([&] { average.forward(values(0, 7), values(8, 2)); },
                   "7 values, which is not a whole number of 1x2x2");
    expect_refusal([&] { average.forward(values(0, 8), values(8, 3)); },
                   "the output has 3 values, but 2x1x1x1 takes 2");
    expect_refusal([&] { average.backward(values(0, 4), values(4, 1), values(5, 3)); },
                   "input gradient has 3");
    expect_refusal([&] { average.forward(values(0, 4), values(3, 1)); }, "the output overlaps the input");
    expect_refusal(
        [&] { average.forward(values(0, 4), values(4, 1), {std::as_writable_bytes(values(4, 9999))}); },
        "the output overlaps the workspace");
    expect_refusal(
        [&] { average.forward(values(0, 4), values(4, 1), {std::as_writable_bytes(values(5, 2))}); },
        "the workspace has 8 bytes, but this call needs");
    expect_refusal([&] { average.forward(values(0, 4), values(4, 1), {.on_device = true}); },
                   "needs the cuda");
    expect_refusal([&] { average.forward_with_indices(values(0, 4), values(4, 1), indices); },
                   "indices come from max pooling");
    expect_refusal([&] { average.forward(values(0, 400'000), values(400'000, 100'000)); },
                   "over the memory limit");
    expect_refusal([&] { std::ignore = average.forward_workspace_bytes(-1); }, "must not be negative");
    expect_refusal([&] { std::ignore = average.backward_workspace_bytes(std::numeric_limits<Index>::max()); },
                   "larger than any memory");
}

TEST(Operator, AMaskedOneGivesTheNumbersOfAMaskedRequestInBothPasses) {
    const Steps steps{"resize:size=20x28", "scatter:J=2,L=2,average=global"};
    const Tensor whole = random_tensor({2, 1, 24, 30}, DType::Float32, 1);
    Tensor holed = copy_of(whole);
    std::vector<std::uint8_t> mask(whole.size(), 1);
    for (const Index at : {5, 6, 35, 36, 900}) {
        holed.values<float>()[at] = NAN;
        mask[at] = 0;
    }
    const Request request{.steps = parse_steps(steps), .masked = true};
    const Tensor expected = Executor().compute(request, holed, {}).values;
    const auto masked = Operator<float>::masked(steps, {1, 24, 30});
    EXPECT_TRUE(same_bits(forward(masked, holed), expected));
    Tensor output(expected.shape());
    masked.forward(whole.values<float>(), mask, output.values<float>());
    EXPECT_TRUE(same_bits(output, expected));

    Request back = request;
    back.backward = true;
    const TensorView weights = expected;
    Tensor gradient(whole.shape());
    std::vector<std::byte> workspace(masked.backward_workspace_bytes(2), std::byte{0xFF});
    masked.backward(whole.values<float>(), mask, expected.values<float>(), gradient.values<float>(),
                    {.workspace = workspace});
    EXPECT_TRUE(same_bits(gradient, Executor().compute(back, holed, {}, &weights).values));
    EXPECT_EQ(gradient.values<float>()[900], 0);

    const auto is_refused = [](const char* words) {
        return testing::ThrowsMessage<std::invalid_argument>(HasSubstr(words));
    };
    EXPECT_THAT(
        [&] { masked.forward(whole.values<float>(), std::span(mask).first(720), output.values<float>()); },
        is_refused("the mask has 720 values"));
    EXPECT_THAT(
        [&] {
            Operator<float>(steps, {1, 24, 30}).forward(whole.values<float>(), mask, output.values<float>());
        },
        is_refused("Operator::masked"));
    EXPECT_THAT([] { std::ignore = Operator<float>::masked({"scatter", "pool:size=1"}, {1, 8, 8}); },
                is_refused("cannot honour a mask"));
}

}  // namespace
}  // namespace scatterscope::test
