#include <numeric>

#include "tests/support/arrays.h"
#include "tests/support/every_target.h"
#include "tests/support/files.h"

namespace scatterscope::test {
namespace {

using Resize = EveryBackend;
SCATTERSCOPE_ON_EVERY_BACKEND(Resize);

TEST_P(Resize, GivesPyTorchsValuesAlongEachAxis) {
    for (const auto& [settings, input, expected] : pytorch_cases("resize")) {
        const Index n = std::ssize(input);
        const Index m = std::ssize(expected);
        EXPECT_TRUE(
            values_match(run_steps(tensor_of({1, 1, 1, n}, input), {"resize:dims=1," + settings}, GetParam()),
                         tensor_of({1, 1, 1, m}, expected), 2e-6))
            << settings;
        if (settings.starts_with("size=")) {
            std::string down_columns = "resize:" + settings;
            down_columns.insert(down_columns.find(','), "x1");
            EXPECT_TRUE(values_match(run_steps(tensor_of({1, 1, n, 1}, input), {down_columns}, GetParam()),
                                     tensor_of({1, 1, m, 1}, expected), 2e-6))
                << down_columns;
        }
    }
}

TEST_P(Resize, CopiesAnAxisWhoseLengthStays) {
    const Tensor image = random_tensor({1, 2, 3, 3}, DType::Float32, 1);
    for (const std::string mode : {"nearest", "nearest-exact", "linear", "cubic", "area"}) {
        EXPECT_TRUE(same_bits(run_steps(image, {"resize:scale=1.3,mode=" + mode}, GetParam()), image))
            << mode;
    }
}

TEST_P(Resize, NearestRoundsInFloat32) {
    std::vector<double> ramp(26);
    std::iota(ramp.begin(), ramp.end(), 0);
    // 11 · 26/22 is exactly 13, but a little less in float32.
    EXPECT_EQ(values_of(run_steps(tensor_of({1, 1, 1, 26}, ramp), {"resize:size=1x22,mode=nearest"},
                                  GetParam()))[11],
              12);
}

}  // namespace
}  // namespace scatterscope::test
