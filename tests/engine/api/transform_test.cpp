#include <scatterscope/scatterscope.h>

#include <limits>

#include "tests/support/arrays.h"

namespace scatterscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

using Steps = std::vector<std::string>;

std::vector<float> copied(std::span<const float> values) {
    return {values.begin(), values.end()};
}

TEST(Transform, GivesThePipelinesBitsFromUnalignedInputEveryTime) {
    const Steps steps{"resize:size=20x28", "scatter:J=2,L=3", "pool:kernel=2"};
    for (const char* const backend : {"cpu", "reference"}) {
        Transform transform(steps, {2, 3, 17, 33}, {.backend = backend, .threads = 2});
        EXPECT_THAT(transform.output_shape(), ElementsAre(2, 3, 16, 2, 3));
        for (const std::uint32_t seed : {1, 2}) {
            const Tensor input = random_tensor({2, 3, 17, 33}, DType::Float32, seed);
            std::vector<float> shifted(input.size() + 1);
            std::ranges::copy(input.values<float>(), shifted.begin() + 1);
            EXPECT_EQ(copied(transform.run(std::span(shifted).subspan(1))),
                      copied(run_steps(input, steps, backend).values<float>()));
        }
    }
}

TEST(Transform, NamesThePathsOfScatteringOnly) {
    EXPECT_THAT(Transform({"scatter:J=2,L=1"}, {1, 1, 8, 8}).paths(),
                ElementsAre("S0", "S1_j0_l0", "S1_j1_l0", "S2_j0_l0_j1_l0"));
    EXPECT_THAT(Transform({"pool:kernel=2,dims=3"}, {1, 1, 4, 4, 4}).paths(), testing::IsEmpty());
}

TEST(Transform, TakesItsOwnResultAsInput) {
    const std::string step = "pool:mode=avg,kernel=3,stride=1,padding=1";
    const Tensor input = random_tensor({1, 2, 40, 50}, DType::Float32, 1);
    Transform transform({step}, input.shape());
    EXPECT_EQ(copied(transform.run(transform.run(input.values<float>()))),
              copied(run_steps(input, {step, step}).values<float>()));
}

TEST(Transform, KeepsItsResultWhenMoved) {
    Transform first({"pool:kernel=2"}, {1, 1, 2, 4});
    const std::vector<float> input{1, 2, 3, 4, 8, 7, 6, 5};
    const std::span<const float> result = first.run(input);
    Transform second = std::move(first);
    EXPECT_THAT(copied(result), ElementsAre(8, 6));
    EXPECT_THAT(copied(second.run(input)), ElementsAre(8, 6));
}

TEST(Transform, RefusesWithTheCause) {
    struct Case {
        std::string step;
        Shape shape;
        Options options;
        std::string cause;
    };
    const Shape image{1, 1, 16, 16};
    const Index huge = std::numeric_limits<Index>::max();
    for (const Case& bad :
         std::vector<Case>{{"scatter:J=0", image, {}, "J must be"},
                           {"scatter:J=9", image, {}, "scatter: "},
                           {"blur", image, {}, "no step 'blur'"},
                           {"fft", image, {}, "for timing only"},
                           {"scatter", {}, {}, "not []"},
                           {"scatter", {16, 16}, {}, "not [16,16]"},
                           {"scatter", {0, 1, 16, 16}, {}, "at least 1"},
                           {"scatter", {1, 1, -16, 16}, {}, "at least 1"},
                           {"pool:kernel=2", {1, 1, huge, huge}, {}, "larger than any memory"},
                           {"scatter", image, {.backend = "tpu"}, "no backend 'tpu'"},
                           {"scatter", image, {.device = -1}, "device must not"},
                           {"scatter", image, {.device = 1}, "device 1"},
                           {"scatter", image, {.threads = -1}, "threads must"},
                           {"scatter", image, {.memory_limit = -1}, "memory_limit must"},
                           {"scatter", image, {.memory_limit = 100}, "this job"}}) {
        EXPECT_THAT([&] { Transform({bad.step}, bad.shape, bad.options); },
                    ThrowsMessage<std::invalid_argument>(HasSubstr(bad.cause)));
    }
    Transform transform({"scatter"}, image);
    EXPECT_THAT([&] { std::ignore = transform.run(std::vector<float>(255)); },
                ThrowsMessage<std::invalid_argument>(HasSubstr("255 values, but 1x1x16x16 takes 256")));
}

}  // namespace
}  // namespace scatterscope::test
