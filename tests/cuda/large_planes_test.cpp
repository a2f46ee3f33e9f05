#include <fmt/format.h>
#include <sys/mman.h>

#include "tests/cuda/stand_in/controls.h"
#include "tests/engine/backends/random_cases.h"
#include "tests/support/every_target.h"

namespace scatterscope::test {
namespace {

/// One plane of over 2^31 zeros, of which only the pages that are touched take any memory.
class PastTwoBillion : public EveryBackend {
protected:
    static constexpr Index side = 66'000;
    static constexpr Index far_corner = side * side - 1;

    void SetUp() override {
        memory_ =
            mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (memory_ == MAP_FAILED) {
            GTEST_SKIP() << "this system does not overcommit memory";
        }
        static_cast<float*>(memory_)[far_corner] = 7;
    }

    void TearDown() override { munmap(memory_, bytes); }

    [[nodiscard]] Result solve(const std::string& step, bool indices) const {
        const Outline outline(
            {.steps = parse_steps({step}), .backend = GetParam(), .memory_limit = 1e12, .indices = indices},
            {1, 1, side, side});
        const auto pipeline = PlanCache().pipeline(outline, {});
        Result result{.values = Tensor(outline.signatures.back().shape()),
                      .indices = indices ? Tensor(outline.indices, DType::Int64) : Tensor()};
        Buffer<std::byte> workspace(largest_workspace(*pipeline, outline.batch, 1));
        const stand_in::AsDeviceMemory lent(
            {{static_cast<const std::byte*>(memory_), bytes}, result.values.bytes(), result.indices.bytes()});
        pipeline->forward({memory_, result.values.data(), static_cast<Index*>(result.indices.data())},
                          {1, outline.batch.threads, {workspace.data(), workspace.size()}, Job()});
        return result;
    }

private:
    static constexpr std::size_t bytes = side * side * sizeof(float);
    void* memory_ = nullptr;
};

SCATTERSCOPE_ON_EVERY_BACKEND(PastTwoBillion);

TEST_P(PastTwoBillion, ValuesAndIndicesAreRight) {
    for (const std::string& windows : {fmt::format("kernel=2,stride={}x2", side - 2),
                                       fmt::format("kernel=2,stride=1x2,dilation={}x1", side - 1)}) {
        const Result located = solve("pool:" + windows, true);
        EXPECT_EQ(located.values.values<float>().back(), 7);
        EXPECT_EQ(located.indices.values<Index>().back(), far_corner);
        EXPECT_TRUE(same_bits(solve("pool:" + windows, false).values, located.values));
    }
    EXPECT_THAT(values_of(solve("resize:size=2,align_corners=true", false).values),
                testing::ElementsAre(0, 0, 0, 7));
}

}  // namespace
}  // namespace scatterscope::test
