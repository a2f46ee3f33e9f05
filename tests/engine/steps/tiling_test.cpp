#include "engine/steps/scatter/tiling.h"

#include "engine/analysis/test_images.h"
#include "engine/io/input.h"
#include "tests/support/arrays.h"
#include "tests/support/files.h"

namespace scatterscope::test {
namespace {

TEST(Tiling, KeepsEveryMapOfAPhotographClose) {
    const Tensor image = read_input(photograph, {.colour = Colour::Grey});
    for (const std::string settings :
         {"J=1,L=8", "J=2,L=1", "J=2,L=4", "J=2,L=8", "J=2,L=16", "J=3,L=2", "J=3,L=8", "J=4,L=4",
          "J=3,L=4,order=3", "J=3,L=4,sigma=0.5,oversampling=1", "J=3,L=4,xi=0.85",
          "J=3,L=4,sigma=0.6,xi=0.4", "J=2,L=4,sigma=2,slant=0.3", "J=2,L=4,slant=3"}) {
        const std::string whole = "scatter:" + settings;
        const std::string tiled = whole + ",tile=48";
        ASSERT_GT(Tiling::of(parse_steps({tiled}).front(), image.shape()).count(), 1) << settings;
        EXPECT_LT(worst_error(run_steps(image, {tiled}), run_steps(image, {whole})), 5e-4) << settings;
    }
}

TEST(Tiling, KeepsEdgesAndLinesWithinTheStatedBound) {
    Tensor edge({1, 1, 512, 512});
    Tensor lines(edge.shape());
    for (Index at = 0; at < edge.size(); ++at) {
        edge.values<float>()[at] = at / 512 * 3 + at % 512 > 900 ? 1 : 0;
        lines.values<float>()[at] = at % 4 == 0 && at % 512 < 250 ? 1 : 0;  // On the cropped spectra's edge.
    }
    for (const Tensor* const image : {&edge, &lines}) {
        for (const std::string whole : {"scatter:J=4,L=4", "scatter:J=3,L=1"}) {
            const Tensor expected = run_steps(*image, {whole});
            const Tensor tiled = run_steps(*image, {whole + ",tile=128"});
            const double mean =
                dot(*image, *image) / static_cast<double>(image->size());  // Of zeros and ones.
            for (Index map = 0; map < expected.plane_count(); ++map) {
                const Tensor error = difference(copy_of_plane(expected, map), copy_of_plane(tiled, map));
                EXPECT_LT(std::sqrt(dot(error, error) / static_cast<double>(error.size())),
                          3e-3 * std::sqrt(mean * (1 - mean)))
                    << whole;
            }
            EXPECT_FALSE(same_bits(tiled, expected));
        }
    }
}

TEST(Tiling, RefusesOnlyWaveletsThatItCannotKeepClose) {
    const auto refusal = [](const std::string& settings) {
        return refusal_of(
            [&] { Tiling::of(parse_steps({"scatter:J=3,tile=48," + settings}).front(), {1, 1, 900, 900}); });
    };
    for (const char* const shape : {"sigma=0.6", "xi=1", "slant=3"}) {
        EXPECT_THAT(refusal(shape), testing::HasSubstr("tiles would change the maps")) << shape;
    }
    for (int angles = 1; angles <= 32; ++angles) {
        EXPECT_THAT(refusal("L=" + std::to_string(angles)), testing::HasSubstr("nothing was refused"))
            << angles;
    }
}

}  // namespace
}  // namespace scatterscope::test
