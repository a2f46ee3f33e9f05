#include "tests/engine/io/formats_fixture.h"

namespace scatterscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr int mask_rows = 24;
constexpr int mask_columns = 32;

cv::Rect mask_hole() {
    return {5, 3, 9, 7};
}

cv::Mat holed(int type, const cv::Scalar& around, const cv::Scalar& within) {
    cv::Mat image(mask_rows, mask_columns, type, around);
    image(mask_hole()) = within;
    return image;
}

Tensor holed_array(const Shape& shape) {
    Tensor array(shape);
    for (Index at = 0; at < array.size(); ++at) {
        const cv::Point pixel(static_cast<int>(at % mask_columns),
                              static_cast<int>(at / mask_columns % mask_rows));
        array.values<float>()[at] = mask_hole().contains(pixel) ? 0 : 1;
    }
    return array;
}

std::string flat_fits(const std::string& later = {}) {
    return fits_unit({{"SIMPLE", "T"}, {"BITPIX", "8"}, {"NAXIS", "2"}, {"NAXIS1", "32"}, {"NAXIS2", "24"}},
                     std::string(std::size_t{mask_rows} * mask_columns, 1)) +
           later;
}

class MaskFiles : public Formats {
protected:
    Image masked(const std::string& mask, InputOptions options = {}) {
        options.mask = folder.write("mask", mask);
        return read_image(field, options);
    }

    void expect_the_hole(const std::string& mask) {
        const std::vector<double> expected = values_of(holed_array({mask_rows, mask_columns}));
        for (const bool inverted : {false, true}) {
            std::vector<double> present = values_of(masked(mask, {.invert_mask = inverted}).values);
            std::ranges::transform(present, present.begin(),
                                   [=](double value) { return std::isnan(value) == inverted; });
            EXPECT_EQ(present, expected) << mask.substr(0, 4) << inverted;
        }
    }

    std::string npy(const Tensor& array) { return read_file(folder.write("array.npy", array)); }

    std::filesystem::path field =
        folder.write("field.npy", random_tensor({mask_rows, mask_columns}, DType::Float32, 1));
};

TEST_F(MaskFiles, AStoredZeroIsMissingInEveryFormat) {
    for (const char* const format : {".png", ".tif", ".bmp", ".pgm"}) {
        expect_the_hole(encoded(format, holed(CV_8UC1, 1, 0)));
    }
    expect_the_hole(encoded(".png", holed(CV_8UC3, {0, 0, 1}, {})));
    expect_the_hole(npy(holed_array({mask_rows, mask_columns})));
    expect_the_hole(encoded(".pbm", holed(CV_8UC1, 0, 255)));  // White is stored as 0.
    std::string white_first = encoded(".bmp", holed(CV_8UC1, 1, 0));
    expect_the_hole(white_first.replace(54, 8, little(0xFFFFFF, 8)));
}

TEST_F(MaskFiles, InOneColourTheAlphaBandIsTheMask) {
    for (const double level : {0, 90, 255}) {
        for (const char* const format : {".png", ".bmp"}) {
            expect_the_hole(encoded(format, holed(CV_8UC4, {level, level, level, 255}, {255, 255, 255, 0})));
        }
        expect_the_hole(
            encoded(".webp", holed(CV_8UC4, {level, 0, 0, 255}, {}), {cv::IMWRITE_WEBP_QUALITY, 101}));
    }
    expect_the_hole(encoded(".png", holed(CV_8UC4, {255, 255, 255, 255}, {0, 0, 0, 255})));
    expect_the_hole(encoded(".bmp", holed(CV_8UC4, {255, 255, 255, 0}, {})));
}

TEST_F(MaskFiles, ALossyMaskIsCutAtHalfItsLargestValue) {
    expect_the_hole(encoded(".jpg", holed(CV_8UC1, 255, 0), {cv::IMWRITE_JPEG_QUALITY, 60}));
    expect_the_hole(encoded(".jpg", holed(CV_8UC1, 100, 0)));
    expect_the_hole(encoded(".webp", holed(CV_8UC1, 255, 0), {cv::IMWRITE_WEBP_QUALITY, 60}));
    cv::Mat labels = holed(CV_8UC1, 1, 0);
    labels.row(0) = 255;
    expect_the_hole(encoded(".webp", labels, {cv::IMWRITE_WEBP_QUALITY, 101}));  // That is lossless.
}

TEST_F(MaskFiles, AColourMappedPictureIsRefusedButWeightsAreNot) {
    for (const char* const format : {".png", ".jpg", ".tif"}) {
        EXPECT_THAT(refusal_of([&] { masked(encoded(format, holed(CV_8UC3, {36, 231, 253}, {84, 1, 68}))); }),
                    HasSubstr("several colours and no 0"))
            << format;
    }
    EXPECT_NO_THROW(masked(encoded(".png", holed(CV_8UC1, 255, 255))));
    EXPECT_NO_THROW(masked(encoded(".tif", holed(CV_32FC1, 2, 0.5))));
}

TEST_F(MaskFiles, AMapOfBadPixelsMustBeInverted) {
    cv::Mat bad = holed(CV_8UC1, 0, 0);
    for (const int count : {0, 1}) {
        bad.at<std::uint8_t>(4, 4) = count;
        EXPECT_THAT(refusal_of([&] { masked(encoded(".png", bad)); }), HasSubstr("set invert_mask to true"));
        const std::vector<double> left =
            values_of(masked(encoded(".png", bad), {.invert_mask = true}).values);
        EXPECT_EQ(std::ranges::count_if(left, [](double value) { return std::isnan(value); }), count);
    }
    EXPECT_THAT(refusal_of([&] { masked(encoded(".png", holed(CV_8UC1, 1, 1)), {.invert_mask = true}); }),
                HasSubstr("set invert_mask to false"));
}

TEST_F(MaskFiles, AnArrayBesideFitsMustSayWhichWayUpItIs) {
    EXPECT_NO_THROW(masked(flat_fits()));
    field = folder.write("field.fits", flat_fits());
    const std::string mask = npy(holed_array({mask_rows, mask_columns}));
    EXPECT_THAT(refusal_of([&] { masked(mask); }), HasSubstr("set fits_rows to stored or flipped"));
    for (const FitsRows rows : {FitsRows::Flipped, FitsRows::Stored}) {
        EXPECT_EQ(masked(mask, {.fits_rows = rows}).warning, "");
    }
    expect_the_hole(encoded(".png", holed(CV_8UC1, 1, 0)));
}

TEST_F(MaskFiles, AReadersWarningIsGivenForAMaskToo) {
    const std::string later = fits_unit({{"XTENSION", "'IMAGE   '"},
                                         {"BITPIX", "8"},
                                         {"NAXIS", "2"},
                                         {"NAXIS1", "1"},
                                         {"NAXIS2", "1"},
                                         {"PCOUNT", "0"},
                                         {"GCOUNT", "1"}},
                                        "a");
    EXPECT_THAT(masked(flat_fits(later)).warning, HasSubstr("mask', that holds 2 images"));
}

TEST_F(MaskFiles, AnArraysAxesFollowFromTheImagesSize) {
    field = folder.write("stack.npy", random_tensor({5, mask_rows, mask_columns, 3}, DType::Float32, 1));
    EXPECT_THAT(masked(npy(holed_array({5, mask_rows, mask_columns})), {.axes = "bhwc"}).values.shape(),
                ElementsAre(5, 3, mask_rows, mask_columns));
}

}  // namespace
}  // namespace scatterscope::test
