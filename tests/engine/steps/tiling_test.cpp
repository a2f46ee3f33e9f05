#include "engine/steps/scatter/tiling.h"

#include "engine/io/input.h"
#include "tests/support/arrays.h"
#include "tests/support/files.h"

namespace scatterscope::test {
namespace {

TEST(Tiling, KeepsEveryMapOfAPhotographClose) {
    const Tensor image = read_input(photograph, {.colour = Colour::Grey});
    for (const std::string settings : {"J=1,L=8", "J=2,L=1", "J=2,L=4", "J=2,L=8", "J=2,L=16", "J=3,L=2",
                                       "J=3,L=8", "J=4,L=4", "J=3,L=4,order=3", "J=3,L=4,sigma=0.5",
                                       "J=3,L=4,xi=1", "J=2,L=4,sigma=2,slant=0.3", "J=3,L=4,slant=3"}) {
        const std::string whole = "scatter:" + settings;
        const std::string tiled = whole + ",tile=48";
        ASSERT_GT(Tiling::of(parse_steps({tiled}).front(), image.shape()).count(), 1) << settings;
        EXPECT_LT(worst_error(run_steps(image, {tiled}), run_steps(image, {whole})), 5e-4) << settings;
    }
}

}  // namespace
}  // namespace scatterscope::test
