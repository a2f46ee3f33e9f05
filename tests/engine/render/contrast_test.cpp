#include "engine/render/contrast.h"

#include <cmath>

#include "tests/support/arrays.h"
#include "tests/support/fields.h"

namespace scatterscope::test {
namespace {

Picture shown(const Tensor& image, const Contrast& contrast = {}) {
    return image_picture(image, 0, contrast.levels(Distribution::of_image(image, 0)));
}

TEST(Contrast, LeavesAPhotographAloneAndSpansOtherValues) {
    EXPECT_EQ(shown(tensor_of({1, 3, 1, 1}, {0.5, 0.25, 0})).at(0, 0), (Rgb{128, 64, 0}));
    EXPECT_EQ(shown(tensor_of({1, 1, 1, 3}, {-10, 10, 30})).at(0, 1), (Rgb{128, 128, 128}));
    // As twelve bits in a file of sixteen are.
    EXPECT_EQ(shown(tensor_of({1, 1, 1, 3}, {0, 0.03125, 0.0625})).at(0, 1), (Rgb{128, 128, 128}));
    EXPECT_EQ(shown(tensor_of({1, 1, 1, 3}, {0, std::nan(""), 1})).at(0, 1), (Rgb{0, 0, 0}));
}

TEST(Contrast, BringsOutTheSkyAmongStarsWhateverADeadPixelHolds) {
    Tensor stars = star_field(200);
    for (const float dead : {10.0F, -9999.0F}) {
        stars.values<float>()[5] = dead;
        std::vector<int> levels;
        std::ranges::transform(shown(stars).pixels, std::back_inserter(levels),
                               [](const Rgb& pixel) { return pixel[0]; });
        std::ranges::sort(levels);
        EXPECT_NEAR(levels[levels.size() / 2], 51, 2);
        EXPECT_GT(levels[levels.size() * 9 / 10] - levels[levels.size() / 10], 25);
        EXPECT_EQ(levels.back(), 255);
    }
}

TEST(Contrast, APageWithLittleInkIsNotFaint) {
    Tensor page = random_tensor({1, 1, 50, 50}, DType::Float32, 1);
    std::ranges::for_each(page.values<float>(), [](float& value) { value = 0.95F + value / 100; });
    page.values<float>()[7] = 0;
    EXPECT_EQ(Contrast().levels(Distribution::of_image(page, 0)), (ColourScale{{0, 1}, ColourMap::Grey}));
}

TEST(Contrast, PercentilesSkipWhatIsNotFinite) {
    std::vector<float> values{NAN, INFINITY};
    for (int value = 0; value <= 100; ++value) {
        values.push_back(static_cast<float>(value));
    }
    const Contrast contrast{.limits = Contrast::Limits::Percentiles, .percentiles = {5, 90}};
    EXPECT_EQ(contrast.scale({values, {0, 100}}, ColourMap::Grey, false).range, (ValueRange{5, 90}));
}

TEST(ColourScale, EveryStretchRunsFromEndToEndAndCanBeInverted) {
    EXPECT_DOUBLE_EQ((ColourScale{{1, 100}, ColourMap::Grey, Stretch::Log}.fraction(10)), 0.5);
    EXPECT_DOUBLE_EQ((ColourScale{{0, 1}, ColourMap::Grey, Stretch::Linear, 0.5}.fraction(0.25)), 0.5);
    EXPECT_DOUBLE_EQ((ColourScale{{0, 1}, ColourMap::Grey, Stretch::Asinh}.fraction(0.1)),
                     std::asinh(1) / std::asinh(10));
    for (const Stretch stretch : {Stretch::Linear, Stretch::Log, Stretch::Asinh}) {
        const ColourScale scale{{8.6, 8810}, ColourMap::Grey, stretch, 1.7, 0.003};
        EXPECT_NEAR(scale.value_at(0), 8.6, 1e-9);
        EXPECT_NEAR(scale.value_at(1), 8810, 1e-6);
        EXPECT_NEAR(scale.fraction(scale.value_at(0.3)), 0.3, 1e-12);
        EXPECT_LE(scale.fraction(-5), 0);
    }
}

TEST(ColourScale, AMissingValueIsGreyEvenOnAFlatRange) {
    for (const Stretch stretch : {Stretch::Linear, Stretch::Log, Stretch::Asinh}) {
        const ColourScale flat{{2, 2}, ColourMap::Viridis, stretch};
        EXPECT_EQ(flat.colour(std::nan("")), (Rgb{128, 128, 128}));
        EXPECT_EQ(flat.fraction(2), 0);
    }
}

}  // namespace
}  // namespace scatterscope::test
