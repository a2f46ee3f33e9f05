#include "tests/engine/io/formats_fixture.h"

namespace scatterscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

using Cards = std::vector<std::pair<std::string, std::string>>;

std::string extension(int bits, Cards cards, const std::string& data) {
    cards.insert(cards.begin(), {{"XTENSION", "'IMAGE   '"},
                                 {"BITPIX", std::to_string(bits)},
                                 {"NAXIS", "2"},
                                 {"NAXIS1", "1"},
                                 {"NAXIS2", "2"},
                                 {"PCOUNT", "0"},
                                 {"GCOUNT", "1"}});
    return fits_unit(cards, data);
}

/// A column of two pixels.
std::string image(int bits, const Cards& cards, const std::string& data) {
    return fits_unit({{"SIMPLE", "T"}, {"BITPIX", "8"}, {"NAXIS", "0"}, {"EXTEND", "T"}}, "") +
           extension(bits, cards, data);
}

TEST_F(Formats, FitsIsBottomUpAndUnsignedOnlyByItsConvention) {
    EXPECT_THAT(values(image(8, {}, "\x33\xFF")), ElementsAre(1, 0.2));
    EXPECT_THAT(values(image(16, {{"BZERO", "32768"}}, big(-32768, 2) + big(32767, 2))), ElementsAre(1, 0));
    EXPECT_THAT(values(image(32, {{"BZERO", "2147483648"}}, big(-2147483648, 4) + big(2147483647, 4))),
                ElementsAre(1, 0));
    EXPECT_THAT(
        values(image(16, {{"BSCALE", "0.5"}, {"BZERO", "10"}, {"BLANK", "7"}}, big(-4, 2) + big(7, 2))),
        ElementsAre(testing::IsNan(), 8));
    EXPECT_THAT(values(image(-32, {}, big(0xC0200000, 4) + big(0, 4))), ElementsAre(0, -2.5));
    EXPECT_THROW(read(image(8, {}, "")), Refusal);
}

TEST_F(Formats, AFitsHeaderInheritsWhatItDoesNotSayItself) {
    const std::string primary = fits_unit({{"SIMPLE", "T"},
                                           {"BITPIX", "8"},
                                           {"NAXIS", "0"},
                                           {"EXTEND", "T"},
                                           {"EQUINOX", "2000"},
                                           {"OBJECT", "'field&'"},
                                           {"CONTINUE", "'s'"}},
                                          "");
    const std::filesystem::path file = folder.write(
        "a.fits", primary + extension(8, {{"INHERIT", "T"}, {"OBJECT", "'star'"}, {"BZERO", "0"}}, "ab"));
    EXPECT_THAT(read_image(file, {}).fits->cards,
                ElementsAre(testing::StartsWith("OBJECT  = 'star'"), testing::StartsWith("EQUINOX")));
}

TEST_F(Formats, AStoredTypeIsNamedByHowItIsScaled) {
    const std::string two = big(1, 2) + big(2, 2);
    EXPECT_EQ(storage(image(16, {}, two)), "int");
    EXPECT_EQ(storage(image(16, {{"BZERO", "32768"}}, two)), "uint16");
    EXPECT_EQ(storage(image(16, {{"BSCALE", "0.5"}}, two)), "float");
    for (const auto& [ending, type, name] : {std::tuple{".png", CV_8U, "uint8"},
                                             {".png", CV_16U, "uint16"},
                                             {".jpg", CV_8U, "lossy uint8"},
                                             {".bmp", CV_8U, "uint8"},
                                             {".tif", CV_16U, "uint16"},
                                             {".tif", CV_16S, "int"},
                                             {".tif", CV_32F, "float"}}) {
        EXPECT_EQ(storage(encoded(ending, cv::Mat(8, 8, type, cv::Scalar(1)))), name) << ending;
    }
}

TEST_F(Formats, FitsRowsCanStayAsStored) {
    const auto path = folder.write("a.fits", image(8, {}, "\x33\xFF"));
    EXPECT_THAT(values_of(read_input(path, {.fits_rows = FitsRows::Stored, .dtype = DType::Float64})),
                ElementsAre(0.2, 1));
}

TEST_F(Formats, CompressedFitsIsReadWhateverItsNameButNotWhenCut) {
    const std::string plain = image(8, {}, "\x33\xFF");
    for (const std::string& packed : {gzipped(plain), bzipped(plain)}) {
        EXPECT_THAT(values(packed), ElementsAre(1, 0.2));
        EXPECT_THROW(read(packed.substr(0, packed.size() - 6)), Refusal);
    }
}

TEST_F(Formats, FitsMayLackItsPaddingButNoPixel) {
    const std::string whole = image(8, {}, "\x33\xFF");
    EXPECT_THAT(values(whole.substr(0, whole.size() - 2878)), ElementsAre(1, 0.2));
    EXPECT_THAT(refusal_of([&] { read(whole.substr(0, whole.size() - 2879)); }), HasSubstr("last pixel"));
}

TEST_F(Formats, FitsMayHaveCarelessPaddingButNoFurtherPixels) {
    EXPECT_THAT(values(image(8, {}, std::string(2880, '\x33'))), ElementsAre(0.2, 0.2));
    for (const std::size_t pixels : {4, 4000}) {
        EXPECT_THAT(refusal_of([&] { read(image(8, {}, std::string(pixels, 'a'))); }),
                    HasSubstr("more pixels"));
    }
}

TEST_F(Formats, AFitsChecksumIsVerified) {
    const Cards sum{{"DATASUM", fmt::format("'{}'", 0x33FF0000)}};
    EXPECT_THAT(values(image(8, sum, "\x33\xFF")), ElementsAre(1, 0.2));
    EXPECT_THAT(refusal_of([&] { read(image(8, sum, "\x34\xFF")); }), HasSubstr("checksum"));
}

TEST_F(Formats, LaterFitsImagesAreNotDroppedInSilence) {
    const auto path = folder.write("a.fits", image(8, {}, "ab") + extension(8, {}, "cd"));
    EXPECT_THAT(read_image(path, {}).warning, HasSubstr("holds 2 images"));
}

TEST_F(Formats, AFitsImageIsChosenByItsNumberOrName) {
    const Cards named{{"EXTNAME", "'SCI'"}};
    const std::string path =
        folder
            .write("a.fits", image(8, named, big(0x3333, 2)) + extension(8, {}, big(0x6666, 2)) +
                                 extension(8, {named[0], {"EXTVER", "2"}}, "\xFF\xFF"))
            .string();
    for (const auto& [choice, level] :
         {std::pair{"[1]", 0.2}, {"[2]", 0.4}, {"[sci]", 0.2}, {"[SCI,2]", 1.0}}) {
        const Image chosen = read_image(path + choice, {.dtype = DType::Float64});
        EXPECT_THAT(values_of(chosen.values), ElementsAre(level, level)) << choice;
        EXPECT_EQ(chosen.warning, "");
    }
    for (const char* const choice : {"[0]", "[4]", "[ERR]", "[1:1,1:2]", "[]"}) {
        EXPECT_THAT(refusal_of([&] { read_input(path + choice, {}); }),
                    HasSubstr("choose [1] SCI, [2] or [3] SCI"));
    }
    const std::string other = folder.write("a.pgm", "P2 1 1 1 1").string();
    EXPECT_THAT(refusal_of([&] { read_input(other + "[1]", {}); }), HasSubstr("only a FITS file"));
}

TEST_F(Formats, FitsTilesWithNoCompressionAreNotCalledDamaged) {
    const std::string file =
        fits_unit({{"SIMPLE", "T"}, {"BITPIX", "8"}, {"NAXIS", "0"}, {"EXTEND", "T"}}, "") +
        fits_unit({{"XTENSION", "'BINTABLE'"},
                   {"BITPIX", "8"},
                   {"NAXIS", "2"},
                   {"NAXIS1", "8"},
                   {"NAXIS2", "1"},
                   {"PCOUNT", "4"},
                   {"GCOUNT", "1"},
                   {"TFIELDS", "1"},
                   {"TTYPE1", "'COMPRESSED_DATA'"},
                   {"TFORM1", "'1PB(4)'"},
                   {"ZIMAGE", "T"},
                   {"ZBITPIX", "32"},
                   {"ZNAXIS", "2"},
                   {"ZNAXIS1", "1"},
                   {"ZNAXIS2", "1"},
                   {"ZCMPTYPE", "'NOCOMPRESS'"}},
                  big(4, 4) + big(0, 4) + big(7, 4));
    EXPECT_THAT(refusal_of([&] { values(file); }), HasSubstr("NOCOMPRESS tiles, which is unsupported"));
}

}  // namespace
}  // namespace scatterscope::test
