#include "tests/engine/io/formats_fixture.h"
#include "tests/support/dicom_files.h"

namespace scatterscope::test {
namespace {

using namespace dicom_files;
using testing::ElementsAre;
using testing::HasSubstr;

TEST_F(Formats, DicomIsInvertedAndMasked) {
    EXPECT_THAT(
        values(dicom({{colour_model, {"CS", "MONOCHROME1"}}, {pixel_data, {"OW", little(0xF000 + 819, 4)}}},
                     12)),
        ElementsAre(0.8, 1));
    EXPECT_THAT(values(dicom({{0x00280103, number(1)}, {pixel_data, {"OW", little(0x50FFF, 4)}}}, 12)),
                ElementsAre(-1, 5));
}

TEST_F(Formats, DicomUnitsFollowWhatIsDeclared) {
    EXPECT_THAT(values(dicom({})), ElementsAre(0, 5.0 / 65535));
    EXPECT_EQ(storage(dicom({})), "uint16");
    EXPECT_EQ(storage(dicom({{slope, {"DS", "1"}}})), "float");
    EXPECT_THAT(values(dicom({{intercept, {"DS", "0"}}, {slope, {"DS", "1"}}})), ElementsAre(0, 5));
    EXPECT_THAT(values(dicom({{intercept, {"DS", "-8"}}, {slope, {"DS", "2"}}})), ElementsAre(-8, 2));
    EXPECT_THAT(values(dicom({{0x3004000E, {"DS", "0.5"}}})), ElementsAre(0, 2.5));
    EXPECT_THAT(values(dicom({{slope, {"UN", "0.5"}}})), ElementsAre(0, 2.5));
    const std::string line = data_set({{0x00409224, {"FD", little(0x4000000000000000, 8)}},
                                       {0x00409225, {"FD", little(0x4008000000000000, 8)}}});
    EXPECT_THAT(values(dicom({{0x00409096, {"SQ", item(line)}}})), ElementsAre(2, 17));
    EXPECT_THAT(refusal_of([&] { read(dicom({{slope, {"DS", "1,5"}}})); }), HasSubstr("RescaleSlope"));
}

TEST_F(Formats, EachDicomFrameHasItsOwnRescale) {
    const auto frame = [](const char* factor) {
        return item(data_set({{0x00289145, {"SQ", item(data_set({{slope, {"DS", factor}}}))}}}));
    };
    EXPECT_THAT(values(dicom({{frame_count, {"IS", "2"}},
                              {0x52009230, {"SQ", frame("2") + frame("3")}},
                              {pixel_data, {"OW", little(0x0004000300020001, 8)}}})),
                ElementsAre(2, 4, 9, 12));
}

TEST_F(Formats, DicomPalettesLumaAndChromaAndBareDataSets) {
    Elements palette{{colour_model, {"CS", "PALETTE COLOR"}}};
    for (const std::uint32_t channel : {0, 1, 2}) {
        palette[0x00281101 + channel] = {"US", little(2, 2) + little(4, 2) + little(16, 2)};
        palette[0x00281201 + channel] = {"OW", little(Index{13107} * channel, 2) + little(65535, 2)};
    }
    EXPECT_THAT(values(dicom(palette)), ElementsAre(0, 1, 0.2, 1, 0.4, 1));
    Elements floats = two_pixels(palette, 32);
    floats.erase(pixel_data);
    floats[0x7FE00008] = {"UN", little(0x7FC00000, 8)};
    const auto nan = testing::IsNan();
    EXPECT_THAT(values(data_set(floats)), ElementsAre(nan, 0, nan, 0.2, nan, 0.4));
    EXPECT_THAT(values(dicom({{0x00280002, number(3)},
                              {colour_model, {"CS", "YBR_FULL_422"}},
                              {pixel_data, {"OW", "\x33\xFF\x80\x80"}}},
                             8)),
                ElementsAre(0.2, 1, 0.2, 1, 0.2, 1));
    EXPECT_EQ(values(data_set(two_pixels({}))), values(dicom({})));
}

TEST_F(Formats, DicomInJpeg2000) {
    cv::Mat image(64, 64, CV_8UC1, 51);
    image.col(1) = 255;
    // That image, from Pillow with no_jp2=True. Some builds of OpenCV cannot write JPEG 2000 without loss.
    std::string stream = read_file(SCATTERSCOPE_SOURCE "/tests/fixtures/stripe.j2k");
    stream.resize(round_up(std::ssize(stream), 2));
    const Elements elements{
        {0x00280010, number(64)}, {0x00280011, number(64)}, {pixel_data, {"OB", item("") + item(stream)}}};
    EXPECT_EQ(values(dicom(elements, 8, "1.2.840.10008.1.2.4.90")), values(encoded(".png", image)));
    EXPECT_THAT(refusal_of([&] { read(dicom(elements, 8, "1.2.840.10008.1.2.4.100")); }),
                HasSubstr("unsupported"));
}

TEST_F(Formats, DicomThatIsCutOrHasOtherFramesThanDeclaredIsRefused) {
    const std::string whole = dicom({});
    testing::internal::CaptureStderr();
    for (std::size_t length = 130; length < whole.size(); ++length) {
        EXPECT_THROW(read(whole.substr(0, length)), Refusal) << length;
    }
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "") << "a library spoke beside the refusal";
    EXPECT_THAT(refusal_of([&] { read(dicom({{pixel_data, {"OW", "abcdefgh"}}})); }),
                HasSubstr("frames number 2"));
}

// The sanitizers fail it if that length is allocated.
TEST_F(Formats, ALengthInADamagedDicomHeaderIsNotTrusted) {
    std::string file = dicom({});
    file.replace(file.find("UI"), 8, "OL" + little(0, 2) + little(0xADAD'ADAC, 4));
    EXPECT_THAT(refusal_of([&] { read(file); }), HasSubstr("damaged"));
}

constexpr std::uint32_t row_count = 0x00280010;
constexpr std::uint32_t column_count = 0x00280011;

/// 8-bit frames, declared as 64 by 64 unless `changes` say otherwise.
std::string compressed(const char* syntax, const std::vector<std::string>& frames, Elements changes = {}) {
    std::string fragments = item("");
    for (std::string frame : frames) {
        frame.resize(round_up(std::ssize(frame), 2));
        fragments += item(frame);
    }
    changes.insert({{0x00280002, number(1)},
                    {0x00280006, number(0)},
                    {0x00280103, number(0)},
                    {row_count, number(64)},
                    {column_count, number(64)},
                    {pixel_data, {"OB", fragments}}});
    return dicom(changes, 8, (std::string("1.2.840.10008.1.2.") + syntax).c_str());
}

std::string noisy_jpeg(int type) {
    cv::Mat image(64, 64, type);
    cv::RNG(1).fill(image, cv::RNG::UNIFORM, 0, 255);
    return encoded(".jpg", image);
}

TEST_F(Formats, DicomPaddingIsMissing) {
    const auto nan = testing::IsNan();
    EXPECT_THAT(values(dicom({{0x00280120, number(5)}})), ElementsAre(0, nan));
    EXPECT_THAT(values(dicom({{0x00280120, number(9)}, {0x00280121, number(1)}})), ElementsAre(0, nan));
    for (const char* const type : {"SS", "US"}) {
        EXPECT_THAT(values(dicom({{0x00280103, number(1)},
                                  {0x00280120, {type, little(-2000, 2)}},
                                  {intercept, {"DS", "-8"}},
                                  {pixel_data, {"OW", little(-2000, 2) + little(5, 2)}}})),
                    ElementsAre(nan, -3));
    }
}

TEST_F(Formats, ADicomMaskIsNeitherInvertedNorRescaled) {
    const auto mask =
        folder.write("mask.dcm", dicom({{colour_model, {"CS", "MONOCHROME1"}}, {intercept, {"DS", "-5"}}}));
    EXPECT_THAT(values_of(read_input(folder.write("a.pgm", "P2 2 1 1 1 1"), {.mask = mask})),
                ElementsAre(testing::IsNan(), 1));
}

TEST_F(Formats, CompressedDicomFramesMustBeAsDeclared) {
    std::string runs = little(1, 4) + little(64, 4) + std::string(56, 0);
    for (int row = 0; row < 64; ++row) {
        runs += "\xC1\x33";
    }
    for (const auto& [syntax, frame] :
         {std::pair{"4.50", noisy_jpeg(CV_8UC1)},
          {"5", runs},
          {"4.90", read_file(SCATTERSCOPE_SOURCE "/tests/fixtures/stripe.j2k")}}) {
        EXPECT_EQ(read(compressed(syntax, {frame, frame}, {{frame_count, {"IS", "2"}}})).shape(),
                  (Shape{2, 1, 64, 64}));
        const std::string cut = frame.substr(0, frame.size() * 5 / 6) + (frame == runs ? "" : "\xFF\xD9");
        for (const std::string& file : {compressed(syntax, {frame, frame}), compressed(syntax, {cut}),
                                        compressed(syntax, {frame}, {{row_count, number(65)}}),
                                        compressed(syntax, {frame}, {{column_count, number(63)}})}) {
            EXPECT_THAT(refusal_of([&] { read(file); }), HasSubstr("damaged")) << syntax;
        }
    }
    std::string padded = noisy_jpeg(CV_8UC1);
    EXPECT_NO_THROW(read(compressed("4.50", {padded.insert(padded.size() - 2, 40, '\0')})));
}

TEST_F(Formats, Jpeg2000WithoutAllItsTilesIsRefused) {
    // Twice as high, in tiles of the same size.
    const std::string frame =
        read_file(SCATTERSCOPE_SOURCE "/tests/fixtures/stripe.j2k").replace(12, 4, big(128, 4));
    EXPECT_THAT(refusal_of([&] { read(compressed("4.90", {frame}, {{row_count, number(128)}})); }),
                HasSubstr("lacks some of its tiles"));
}

TEST_F(Formats, DicomOfAnotherColourModelOrWidthIsRefused) {
    const auto jpeg_as = [](const char* model) {
        return compressed("4.50", {noisy_jpeg(CV_8UC3)},
                          {{0x00280002, number(3)}, {colour_model, {"CS", model}}});
    };
    EXPECT_NO_THROW(read(jpeg_as("YBR_FULL_422")));
    EXPECT_THAT(refusal_of([&] { read(jpeg_as("RGB")); }), HasSubstr("colour model is YBR"));
    for (const Elements& changes : {Elements{{0x00280002, number(3)},
                                             {colour_model, {"CS", "YBR_FULL_422"}},
                                             {pixel_data, {"OW", "abcdef"}}},
                                    Elements{{row_count, number(4)},
                                             {column_count, number(3)},
                                             {pixel_data, {"OW", std::string(16, 'a')}}}}) {
        EXPECT_THAT(refusal_of([&] { read(dicom(changes, 8)); }), HasSubstr("that its header declares"));
    }
}

}  // namespace
}  // namespace scatterscope::test
