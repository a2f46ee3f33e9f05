#include <fmt/format.h>
#include <gif_lib.h>
#include <zlib.h>

#include "engine/io/npy.h"
#include "tests/engine/io/formats_fixture.h"

namespace scatterscope::test {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

std::string exif(int orientation) {
    const auto number = orientation % 2 == 0 ? little : big;
    return (orientation % 2 == 0 ? "II" : "MM") + number(42, 2) + number(8, 4) + number(1, 2) +
           number(0x112, 2) + number(3, 2) + number(1, 4) + number(orientation, 2) + number(0, 6);
}

std::string png_chunk(const std::string& body) {
    return big(std::ssize(body) - 4, 4) + body +
           big(static_cast<Index>(crc32(0, reinterpret_cast<const Bytef*>(body.data()), body.size())), 4);
}

/// One row of `columns` pixels, with `more` chunks before them.
std::string png(int bits, int colour_type, Index columns, const std::string& row,
                const std::string& more = {}) {
    const std::string filtered = '\0' + row;
    uLongf length = 100;
    std::string packed(length, '\0');
    compress(reinterpret_cast<Bytef*>(packed.data()), &length,
             reinterpret_cast<const Bytef*>(filtered.data()), filtered.size());
    return "\x89PNG\r\n\x1A\n" +
           png_chunk("IHDR" + big(columns, 4) + big(1, 4) + big(bits, 1) + big(colour_type, 1) + big(0, 3)) +
           more + png_chunk("IDAT" + packed.substr(0, length)) + png_chunk("IEND");
}

/// `table` is the palette or the bit masks.
std::string bmp(Index columns, Index rows, int bits, int compression, const std::string& table,
                const std::string& pixels) {
    return "BM" + little(0, 8) + little(54 + std::ssize(table), 4) + little(40, 4) + little(columns, 4) +
           little(rows, 4) + little(1, 2) + little(bits, 2) + little(compression, 4) + std::string(20, '\0') +
           table + pixels;
}

TEST_F(Formats, EveryExifOrientationInPngJpegAndWebp) {
    const cv::Mat image = (cv::Mat_<std::uint8_t>(2, 3) << 0, 51, 102, 153, 204, 255);
    const std::string xmp = "\xFF\xE1" + big(31, 2) + "http://ns.adobe.com/xap/1.0/\0"s;
    for (int orientation = 1; orientation <= 8; ++orientation) {
        const std::string block = exif(orientation);
        const std::string chunks = "WEBPVP8X" + little(10, 4) + little(8, 4) + little(2, 3) + little(1, 3) +
                                   encoded(".webp", image).substr(12) + "EXIF" +
                                   little(std::ssize(block), 4) + block;
        for (const std::string& file :
             {encoded(".png", image).insert(33, png_chunk("eXIf" + block)),
              "RIFF" + little(std::ssize(chunks), 4) + chunks,
              encoded(".jpg", image, {cv::IMWRITE_JPEG_QUALITY, 100})
                  .insert(2, fmt::format("{}\xFF\xE1{}Exif{}{}", xmp, big(std::ssize(block) + 8, 2),
                                         big(0, 2), block))
                  .append("trailing")}) {
            std::vector<double> found = values(file);
            found.resize(6);
            std::ranges::transform(found, found.begin(), [](double value) { return std::round(5 * value); });
            EXPECT_EQ(found, upright_order(orientation)) << file.substr(0, 4) << orientation;
        }
    }
}

TEST_F(Formats, PngAtEveryDepthWithoutAlphaOrGamma) {
    EXPECT_THAT(values(png(1, 0, 2, "\x80")), ElementsAre(1, 0));
    EXPECT_THAT(values(png(2, 0, 2, "\x70")), ElementsAre(1.0 / 3, 1));
    EXPECT_THAT(values(png(4, 0, 2, "\x3F", png_chunk("gAMA" + big(20000, 4)))), ElementsAre(0.2, 1));
    EXPECT_THAT(values(png(8, 4, 1, "\x33\0"s)), ElementsAre(0.2));
    EXPECT_THAT(values(png(16, 4, 1, big(1, 2) + big(0, 2))), ElementsAre(1.0 / 65535));
    EXPECT_THAT(values(png(8, 6, 1, "\x33\0\xFF\0"s)), ElementsAre(0.2, 0, 1));
    EXPECT_THAT(values(png(1, 3, 1, "\0"s, png_chunk("PLTE\x33\x33\x33") + png_chunk("tRNS\0"s))),
                ElementsAre(0.2, 0.2, 0.2));
}

TEST_F(Formats, AFileCutAnywhereIsRefused) {
    cv::Mat image(24, 24, CV_8UC3);
    cv::randu(image, 0, 255);
    const std::vector<std::string> files{encoded(".png", image),
                                         encoded(".jpg", image),
                                         encoded(".jpg", image, {cv::IMWRITE_JPEG_PROGRESSIVE, 1}),
                                         encoded(".webp", image),
                                         encoded(".bmp", image),
                                         encoded(".ppm", image)};
    testing::internal::CaptureStderr();
    for (const std::string& file : files) {
        EXPECT_NO_THROW(read(file));
        for (Index length = std::ssize(file) - 2; length > 0; length -= 37) {
            EXPECT_THROW(read(file.substr(0, length)), Refusal) << file.substr(0, 4) << length;
        }
    }
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "") << "a library spoke beside the refusal";
    std::string holed = files[1];
    holed.erase(holed.size() - 200, 100);
    EXPECT_THAT(refusal_of([&] { read(holed); }), HasSubstr("JPEG file that is damaged"));
}

TEST_F(Formats, ADeclaredSizeIsHeldAgainstTheLimitFirst) {
    for (const std::string& file :
         {png(8, 0, 2'000'000'000, ""), "P6 60000 60000 255\n"s,
          "GIF89a" + little(60000, 2) + little(60000, 2) + "\0\0\0,\0\0\0\0\1\0\1\0\0\2\0;"s,
          fits_unit(
              {{"SIMPLE", "T"}, {"BITPIX", "8"}, {"NAXIS", "2"}, {"NAXIS1", "60000"}, {"NAXIS2", "60000"}},
              "")}) {
        EXPECT_THAT(refusal_of([&] { read_input(folder.write("vast", file), {.memory_limit = 1e9}); }),
                    HasSubstr("over the memory limit"))
            << file.substr(0, 4);
    }
}

TEST_F(Formats, APaletteIndexOutOfRangeIsRefusedButSpareJpegBytesAreNot) {
    EXPECT_THAT(refusal_of([&] { read(png(8, 3, 1, "\1", png_chunk("PLTE\x33\x33\x33"))); }),
                HasSubstr("beyond its palette"));
    const std::string whole = encoded(".jpg", cv::Mat(8, 8, CV_8UC1, 51));
    for (const std::string& spare : {std::string(20, '\0'), std::string(5000, '\xAA'), "made by a camera"s}) {
        EXPECT_EQ(values(std::string(whole).insert(whole.size() - 2, spare)), values(whole));
    }
}

TEST_F(Formats, AnAnimatedPngWarnsOfItsOtherFrames) {
    const auto path = folder.write("a.png", png(8, 0, 1, "3", png_chunk("acTL" + big(5, 4) + big(0, 4))));
    EXPECT_THAT(read_image(path, {}).warning, HasSubstr("a.png' is an animation of 5 frames"));
}

TEST_F(Formats, ArraysWhoseChannelsMayBeLastOrWhoseValuesOverflowNameTheOption) {
    for (const Index last : {1, 3, 4}) {
        const auto path = folder.write("a.npy", random_tensor({2, 17, 17, last}, DType::Float32, 1));
        EXPECT_THAT(refusal_of([&] { read_input(path, {}); }), HasSubstr("set axes to")) << last;
    }
    Tensor vast({2, 2}, DType::Float64);
    std::ranges::fill(vast.values<double>(), 1e300);
    EXPECT_THAT(refusal_of([&] { read_input(folder.write("a.npy", vast), {.non_finite = NonFinite::Zero}); }),
                HasSubstr("set dtype to float64"));
}

TEST_F(Formats, PnmInEveryForm) {
    EXPECT_THAT(values("P1\r\n# note\r\n3 1\r\n10 1"), ElementsAre(0, 1, 0));
    EXPECT_THAT(values("P4 3 1\n\xA0"), ElementsAre(0, 1, 0));
    EXPECT_THAT(values("P2 2 1 4 1 4"), ElementsAre(0.25, 1));
    EXPECT_THAT(values("P3 1 1 10 1 2 10"), ElementsAre(0.1, 0.2, 1));
    EXPECT_THAT(values("P5 1 1 1000\n" + big(500, 2)), ElementsAre(0.5));
    for (const char* const bad : {"P2 1 1 4 5", "P2 1 1 0 0", "P2 0 1 4", "P5 2 1 255\r\nab", "P2 2 1 4 1"}) {
        EXPECT_THROW(read(bad), Refusal) << bad;
    }
}

TEST_F(Formats, BmpInEveryForm) {
    const std::string greys = little(0, 4) + little(0x333333, 4) + little(0xFFFFFF, 4);
    EXPECT_THAT(values(encoded(".bmp", cv::Mat(1, 1, CV_8UC1, 51))), ElementsAre(0.2));
    EXPECT_THAT(values(bmp(1, 1, 16, 0, "", little(0x7C01, 4))), ElementsAre(1, 0, 1.0 / 31));
    EXPECT_THAT(
        values(bmp(1, 1, 16, 3, little(0xF800, 4) + little(0x7E0, 4) + little(0x1F, 4), little(0x3F, 4))),
        ElementsAre(0, 1.0 / 63, 1));
    EXPECT_THAT(
        values(bmp(1, 1, 32, 3, little(0xFF, 4) + little(0xFF00, 4) + little(0xFF0000, 4), "\x33\0\xFF\7"s)),
        ElementsAre(0.2, 0, 1));
    EXPECT_THAT(values(bmp(1, 2, 8, 0, greys, little(1, 4) + little(2, 4))), ElementsAre(1, 0.2));
    EXPECT_THAT(values(bmp(1, -2, 8, 0, greys, little(1, 4) + little(2, 4))), ElementsAre(0.2, 1));
    EXPECT_THAT(values(bmp(3, 1, 4, 0, greys, "\x12\0\0\0"s)), ElementsAre(0.2, 1, 0));
    EXPECT_THAT(values(bmp(2, 1, 1, 0, little(0xFF, 4) + little(0x330000, 4), little(0x80, 4))),
                ElementsAre(0.2, 0, 0, 0, 0, 1));
    // A run, a row's end, literal pixels, a row's end, a jump, a run and the image's end.
    EXPECT_THAT(values(bmp(3, 3, 8, 1, greys, "\3\1\0\0\0\3\2\1\2\0\0\0\0\2\2\0\1\2\0\1"s)),
                ElementsAre(0, 0, 1, 1, 0.2, 1, 0.2, 0.2, 0.2));
    EXPECT_THAT(values(bmp(6, 1, 4, 2, greys, "\3\x12\0\3\x21\0\0\1"s)), ElementsAre(0.2, 1, 0.2, 1, 0.2, 0));
    EXPECT_THAT(values("BM" + little(0, 8) + little(29, 4) + little(12, 4) + little(0x10001, 4) +
                       little(0x80001, 4) + "\x33\x33\x33" + little(0, 4)),
                ElementsAre(0.2));
    for (const auto& [file, cause] : {std::pair{bmp(1, 1, 8, 0, greys, little(3, 4)), "beyond its palette"},
                                      {bmp(3, 1, 8, 1, greys, "\7\1\0\1"s), "end of its row"},
                                      {bmp(3, 2, 8, 1, greys, "\3\1\0\0"s), "ends early"},
                                      {bmp(1, 1, 0, 4, "", "JPEG"), "compression 4"}}) {
        EXPECT_THAT(refusal_of([this, &bytes = file] { read(bytes); }), HasSubstr(cause));
    }
}

TEST_F(Formats, ADamagedBmpIsRefusedOrInRange) {
    const std::string palette = little(0x10203, 4) + little(0xFFFFFF, 4) + little(0, 4);
    Dice dice(1);
    for (const std::string& whole :
         {bmp(3, 2, 8, 1, palette, "\3\1\0\0\0\3\2\1\2\0\0\1"s), bmp(2, 2, 16, 3, palette, "abcdefgh"),
          bmp(3, 1, 4, 0, palette, "\x12\0\0\0"s)}) {
        for (int trial = 0; trial < 300; ++trial) {
            std::string file = whole;
            const Index at = dice.between(0, std::ssize(file) - 1);
            file[at] = static_cast<char>(dice.between(0, dice.flip() ? 255 : 7));
            try {
                EXPECT_THAT(values_of(read_input(folder.write("a.bmp", file), {.memory_limit = 1e5})),
                            testing::Each(testing::AllOf(testing::Ge(0), testing::Le(1))));
            } catch (const Refusal& refusal) {
                EXPECT_THAT(refusal.what(), HasSubstr("a.bmp"));
            }
        }
    }
}

TEST_F(Formats, AGifsFramesAreLaidOverEachOther) {
    const std::array<GifColorType, 2> colours{{{51, 0, 255}, {255, 255, 0}}};
    ColorMapObject* const palette = GifMakeMapObject(2, colours.data());
    GifFileType* const gif = EGifOpenFileName((folder / "a.gif").string().c_str(), false, nullptr);
    EGifPutScreenDesc(gif, 2, 1, 8, 0, palette);
    std::array<GifPixelType, 3> pixels{0, 0, 1};
    EGifPutImageDesc(gif, 0, 0, 2, 1, false, nullptr);
    EGifPutLine(gif, pixels.data(), 2);
    EGifPutImageDesc(gif, 1, 0, 1, 1, false, nullptr);
    EGifPutLine(gif, &pixels[2], 1);
    EGifCloseFile(gif, nullptr);
    GifFreeMapObject(palette);
    const std::string file = read_file(folder / "a.gif");
    EXPECT_THAT(values(file), ElementsAre(0.2, 0.2, 0, 0, 1, 1, 0.2, 1, 0, 1, 1, 0));
    EXPECT_THROW(read(file.substr(0, file.size() - 4)), Refusal);
}

TEST_F(Formats, SmallImagesWithTheirChannelsLastAreAmbiguous) {
    EXPECT_THAT(refusal_of([] { image_axes({5, 12, 12, 3}, ""); }), HasSubstr("set axes to"));
    EXPECT_THAT(image_axes({5, 3, 12, 3}, ""), ElementsAre(0, 1, 2, 3));
}

TEST_F(Formats, MorePixelsThanTheHeaderDeclaresAreRefused) {
    const std::string array = read_file(folder.write("a.npy", random_tensor({2, 2}, DType::Float32, 1)));
    EXPECT_THAT(refusal_of([&] { read(array + array); }), HasSubstr("more than its header declares"));
    std::string narrow = encoded(".bmp", cv::Mat(24, 32, CV_8UC3, 1));
    narrow.replace(34, 4, little(Index{3} * 24 * 32, 4)).replace(18, 4, little(28, 4));
    EXPECT_THAT(refusal_of([&] { read(narrow); }), HasSubstr("header declares"));
    EXPECT_THAT(refusal_of([&] { read("P2 2 1 9 1 2 3 4\n"); }), HasSubstr("after its last pixel"));
}

TEST_F(Formats, WhatIsNotReadIsRefusedByItsNameAndNotAsDamaged) {
    std::filesystem::create_directory(folder / "store");
    folder.write("store/zarr.json", "{}");
    for (const auto& [path, name] :
         {std::pair{folder.write("a", "\x89HDF\r\n\x1A\n"), "HDF5"},
          {folder.write("b", "PK\x03\x04" + std::string(26, 0) + "arr_0.npy"), ".npz"},
          {folder.write("c", "MATLAB 7.3 MAT-file"), ".mat"},
          {folder.write("d.nc.gz", "\x1F\x8B"), "netCDF"},
          {folder.write("e", "P5 1 1 255 aP5 1 1 255 b"), "several images"},
          {folder.write("f", "\xFF\xD8\xFF\xF7"), "JPEG-LS"},
          {folder / "store", "zarr"}}) {
        EXPECT_THAT(refusal_of([&file = path] { read_input(file, {}); }),
                    testing::AllOf(HasSubstr(name), HasSubstr("unsupported")));
    }
}

}  // namespace
}  // namespace scatterscope::test
