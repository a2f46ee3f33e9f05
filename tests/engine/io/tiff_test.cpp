#include <tiffio.h>

#include <bit>

#include "engine/io/input.h"
#include "tests/support/arrays.h"
#include "tests/support/files.h"

namespace scatterscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

struct Page {
    int bits = 8;
    int format = SAMPLEFORMAT_UINT;
    int photometric = PHOTOMETRIC_MINISBLACK;
    Index samples = 1;
    Index rows = 19;
    Index columns = 21;
    bool planar = false;
    bool tiled = false;
    std::function<void(TIFF*)> more_tags = [](TIFF*) {};

    /// The stored bits of a sample.
    std::function<std::uint64_t(Index row, Index column, Index sample)> word =
        [](Index row, Index column, Index) { return row + column; };
    Index absent_block = -1;
};

/// For a text tag, which libtiff need not know.
std::function<void(TIFF*)> with_text(std::uint32_t tag, const char* text) {
    return [=](TIFF* tiff) {
        static std::array<char, 5> name{"text"};
        const TIFFFieldInfo field{tag, -1, -1, TIFF_ASCII, FIELD_CUSTOM, 1, 0, name.data()};
        TIFFMergeFieldInfo(tiff, &field, 1);
        TIFFSetField(tiff, tag, text);
    };
}

void with_alpha(TIFF* tiff) {
    const std::uint16_t kind = EXTRASAMPLE_UNASSALPHA;
    TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &kind);
}

constexpr std::uint32_t gdal_metadata = 42112;
constexpr std::uint32_t gdal_no_data = 42113;

void put_word(std::vector<std::uint8_t>& block, Index first_bit, int bits, std::uint64_t word) {
    for (int bit = 0; bit < bits; ++bit) {
        const Index at = bits % 8 == 0 ? first_bit + (bit ^ 7) : first_bit + bits - 1 - bit;
        block[at / 8] |= ((word >> bit) & 1U) << (7 - at % 8);
    }
}

void write_page(TIFF* tiff, const Page& page) {
    const Index block_rows = page.tiled ? 16 : 5;
    const Index block_columns = page.tiled ? 16 : page.columns;
    for (const auto& [tag, value] : std::vector<std::pair<int, Index>>{
             {TIFFTAG_IMAGEWIDTH, page.columns},
             {TIFFTAG_IMAGELENGTH, page.rows},
             {TIFFTAG_BITSPERSAMPLE, page.bits},
             {TIFFTAG_SAMPLESPERPIXEL, page.samples},
             {TIFFTAG_SAMPLEFORMAT, page.format},
             {TIFFTAG_PHOTOMETRIC, page.photometric},
             {TIFFTAG_PLANARCONFIG, page.planar ? 2 : 1},
             {page.tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, block_rows},
             {page.tiled ? TIFFTAG_TILEWIDTH : TIFFTAG_IMAGEWIDTH, block_columns}}) {
        TIFFSetField(tiff, tag, static_cast<int>(value));
    }
    page.more_tags(tiff);
    const Index together = page.planar ? 1 : page.samples;
    const Index row_bits = round_up(block_columns * together * page.bits, 8);
    const Index across = ceil_div(page.columns, block_columns);
    const Index blocks = across * ceil_div(page.rows, block_rows);
    for (Index number = 0; number < blocks * page.samples / together; ++number) {
        if (number == page.absent_block) {
            continue;
        }
        const Index top = number % blocks / across * block_rows;
        const Index rows = page.tiled ? block_rows : std::min(block_rows, page.rows - top);
        std::vector<std::uint8_t> block(rows * row_bits / 8);
        for (Index at = 0; at < rows * block_columns * together; ++at) {
            const Index y = at / together / block_columns;
            const Index x = at / together % block_columns;
            put_word(
                block, y * row_bits + (x * together + at % together) * page.bits, page.bits,
                page.word(top + y, number % across * block_columns + x, number / blocks + at % together));
        }
        (page.tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip)(tiff, number, block.data(),
                                                                    std::ssize(block));
    }
    TIFFWriteDirectory(tiff);
}

class Tiff : public testing::Test {
protected:
    std::filesystem::path write(const std::vector<Page>& pages, const char* mode = "w") {
        TIFF* const tiff = TIFFOpen((folder / "a.tif").string().c_str(), mode);
        std::ranges::for_each(pages, [&](const Page& page) { write_page(tiff, page); });
        TIFFClose(tiff);
        return folder / "a.tif";
    }

    Tensor read(const std::vector<Page>& pages, const char* mode = "w") {
        return read_input(write(pages, mode), {.non_finite = NonFinite::Keep, .dtype = DType::Float64});
    }

    /// One pixel, of these samples.
    std::vector<double> pixel(Page page, const std::vector<std::uint64_t>& words) {
        page.rows = page.columns = 1;
        page.samples = std::ssize(words);
        page.word = [&](Index, Index, Index sample) { return words[sample]; };
        return values_of(read({page}));
    }

    ScratchFolder folder;
};

TEST_F(Tiff, EveryDepthInEveryArrangementAndByteOrder) {
    for (const int bits : {1, 2, 4, 8, 10, 12, 14, 16, 24, 32}) {
        const auto word = [bits](Index row, Index column, Index sample) {
            return (row * 7'654'321 + column * 123'457 + sample * 99'991) % power_of_two(bits);
        };
        std::vector<double> expected(Index{3} * 19 * 21);
        for (Index at = 0; at < std::ssize(expected); ++at) {
            expected[at] = static_cast<double>(word(at / 21 % 19, at % 21, at / 21 / 19)) /
                           static_cast<double>(power_of_two(bits) - 1);
        }
        for (int form = 0; form < 8; ++form) {
            const Page page{.bits = bits,
                            .photometric = PHOTOMETRIC_RGB,
                            .samples = 3,
                            .planar = form % 2 == 1,
                            .tiled = form / 2 % 2 == 1,
                            .word = word};
            EXPECT_EQ(values_of(read({page}, form < 4 ? "wl" : "wb8")), expected)
                << bits << " bits, form " << form;
        }
    }
}

TEST_F(Tiff, ARegionIsThatPartOfTheWholeInEveryOrientation) {
    Dice dice(1);
    for (int form = 0; form < 32; ++form) {
        const Page page{
            .bits = form % 3 == 0 ? 4 : 16,
            .photometric = PHOTOMETRIC_RGB,
            .samples = 3,
            .rows = 37,
            .columns = 52,
            .planar = form % 2 == 1,
            .tiled = form / 2 % 2 == 1,
            .more_tags = [form](TIFF* tiff) { TIFFSetField(tiff, TIFFTAG_ORIENTATION, 1 + form / 4); },
            .word = [&](Index, Index, Index) { return dice.between(0, 15); }};
        expect_regions_of_the_whole(write({page, page, page}),
                                    {.colour = form % 5 == 0 ? Colour::Grey : Colour::Keep});
    }
}

TEST_F(Tiff, SignedAndFloatingSamplesKeepTheirValues) {
    for (const int bits : {8, 12, 16, 32, 64}) {
        EXPECT_THAT(pixel({bits, SAMPLEFORMAT_INT}, {static_cast<std::uint64_t>(-100)}), ElementsAre(-100))
            << bits;
    }
    EXPECT_THAT(pixel({16, SAMPLEFORMAT_IEEEFP}, {0xC100}), ElementsAre(-2.5));
    EXPECT_THAT(pixel({32, SAMPLEFORMAT_IEEEFP}, {std::bit_cast<std::uint32_t>(-2.5F)}), ElementsAre(-2.5));
    EXPECT_THAT(pixel({64, SAMPLEFORMAT_IEEEFP}, {std::bit_cast<std::uint64_t>(0.1)}), ElementsAre(0.1));
}

TEST_F(Tiff, ColourModelsAtEachDepth) {
    for (const int bits : {4, 8, 16}) {
        const std::uint64_t fifth = (power_of_two(bits) - 1) / 5;
        EXPECT_THAT(pixel({.bits = bits, .photometric = PHOTOMETRIC_MINISWHITE}, {fifth}), ElementsAre(0.8));
        EXPECT_THAT(pixel({.bits = bits, .photometric = PHOTOMETRIC_RGB, .more_tags = with_alpha},
                          {fifth, 0, 5 * fifth, 0}),
                    ElementsAre(0.2, 0, 1));
        EXPECT_THAT(pixel({.bits = bits, .more_tags = with_alpha}, {fifth, 0}), ElementsAre(0.2));
        EXPECT_THAT(pixel({.bits = bits, .photometric = PHOTOMETRIC_SEPARATED}, {0, 5 * fifth, 0, fifth}),
                    ElementsAre(0.8, 0, 0.8));
    }
    const auto with_palette = [](TIFF* tiff) {
        const std::array<std::uint16_t, 4> levels{0, 13107, 65535, 0};
        TIFFSetField(tiff, TIFFTAG_COLORMAP, levels.data(), &levels[1], &levels[2]);
    };
    EXPECT_THAT(pixel({.bits = 1, .photometric = PHOTOMETRIC_PALETTE, .more_tags = with_palette}, {1}),
                ElementsAre(0.2, 1, 0));
    EXPECT_THAT(refusal_of([&] { pixel({.photometric = PHOTOMETRIC_CIELAB}, {1, 2, 3}); }),
                HasSubstr("this colour model"));
}

TEST_F(Tiff, EveryOrientationInStripsAndTiles) {
    for (int form = 0; form < 16; ++form) {
        const Tensor image =
            read({{.format = SAMPLEFORMAT_INT,
                   .rows = 2,
                   .columns = 3,
                   .tiled = form >= 8,
                   .more_tags = [form](TIFF* tiff) { TIFFSetField(tiff, TIFFTAG_ORIENTATION, 1 + form % 8); },
                   .word = [](Index row, Index column, Index) { return 3 * row + column; }}});
        EXPECT_EQ(image.rows(), form % 8 < 4 ? 2 : 3);
        EXPECT_EQ(values_of(image), upright_order(1 + form % 8)) << form;
    }
}

TEST_F(Tiff, PagesAreABatchWithoutThumbnailsAndAreNeverHalfRead) {
    const Page thumbnail{.rows = 2, .more_tags = [](TIFF* tiff) {
                             TIFFSetField(tiff, TIFFTAG_SUBFILETYPE, FILETYPE_REDUCEDIMAGE);
                         }};
    EXPECT_EQ(read({thumbnail, {}, thumbnail, {}}).shape(), (Shape{2, 1, 19, 21}));
    EXPECT_THAT(refusal_of([&] { read({{}, {.rows = 20}}); }), HasSubstr("pages differ"));
    const std::string whole = read_file(write({{}, {}, {}}));
    for (std::size_t length = 4; length < whole.size() - 8; length += 53) {
        EXPECT_THAT(refusal_of([&] { read_input(folder.write("cut.tif", whole.substr(0, length)), {}); }),
                    HasSubstr("damaged or cut short"))
            << length;
    }
}

TEST_F(Tiff, AStackInOneDirectoryHasAllItsPages) {
    const std::string nested = R"({"notes":)" + std::string(300'000, '[') + std::string(300'000, ']') +
                               R"(,"shape":[2,1,2],"truncated":true})";
    for (const char* const description :
         {"ImageJ=1.54\nimages=2\n", R"({"shape":[2,1,2],"gain":NaN,"truncated":true})", nested.c_str()}) {
        const Page both{.bits = 16,
                        .format = SAMPLEFORMAT_INT,
                        .rows = 2,
                        .columns = 2,
                        .more_tags = with_text(TIFFTAG_IMAGEDESCRIPTION, description)};
        std::string bytes = read_file(write({both}, "wb"));
        // The directory now claims only the first row.
        bytes[bytes.find(std::string("\x01\x01\0\x03\0\0\0\x01\0\x02", 10)) + 9] = 1;
        const Tensor stack = read_input(folder.write("stack.tif", bytes), {});
        EXPECT_EQ(stack.shape(), (Shape{2, 1, 1, 2})) << description;
        EXPECT_THAT(values_of(stack), ElementsAre(0, 1, 1, 2));
    }
}

TEST_F(Tiff, AnAbsentStripOrTileIsZerosOrNoData) {
    for (const bool tiled : {false, true}) {
        Page page{.tiled = tiled, .word = [](Index, Index, Index) { return 51; }, .absent_block = 0};
        const std::vector<double> values = values_of(read({page}));
        EXPECT_EQ(std::ranges::count(values, 0), tiled ? 16 * 16 : 5 * 21);
        EXPECT_EQ(values.back(), 0.2);
        page.more_tags = with_text(gdal_no_data, "9");
        EXPECT_THAT(values_of(read({page})).front(), testing::IsNan());
    }
}

TEST_F(Tiff, NoDataIsMissingAndDeclaredUnitsAreApplied) {
    const Page elevations{
        .bits = 16, .format = SAMPLEFORMAT_INT, .more_tags = with_text(gdal_no_data, "-9999")};
    EXPECT_THAT(pixel(elevations, {static_cast<std::uint64_t>(-9999), 7}), ElementsAre(testing::IsNan(), 7));
    const Page floats{
        .bits = 32, .format = SAMPLEFORMAT_IEEEFP, .more_tags = with_text(gdal_no_data, "-3.40282e+38")};
    EXPECT_THAT(pixel(floats, {0xFF7FFFFF}), ElementsAre(testing::IsNan()));
    const auto scaled = with_text(gdal_metadata, R"(<Item name="SCALE" sample="0" role="scale">0.5</Item>)");
    EXPECT_THAT(pixel({.more_tags = scaled}, {7}), ElementsAre(3.5));
    const auto offset = with_text(TIFFTAG_IMAGEDESCRIPTION, "ImageJ=1.54\ncf=0\nc0=-32768.0\nc1=1.0\n");
    EXPECT_THAT(pixel({.bits = 16, .more_tags = offset}, {32765}), ElementsAre(-3));
}

TEST_F(Tiff, OnlyABandDeclaredAsAlphaIsDropped) {
    EXPECT_THAT(pixel({.photometric = PHOTOMETRIC_RGB}, {0, 51, 102, 255}), ElementsAre(0, 0.2, 0.4, 1));
    EXPECT_THAT(pixel({}, {51, 255}), ElementsAre(0.2, 1));
}

TEST_F(Tiff, ADeepFourthBandIsDataUnlessItLooksLikeAlpha) {
    const auto channels = [&](const char* writer, std::uint64_t left, std::uint64_t right) {
        const auto path =
            write({{.bits = 16,
                    .photometric = PHOTOMETRIC_RGB,
                    .samples = 4,
                    .more_tags =
                        [=](TIFF* tiff) {
                            with_alpha(tiff);
                            TIFFSetField(tiff, TIFFTAG_SOFTWARE, writer);
                        },
                    .word = [=](Index, Index column, Index) { return column < 15 ? left : right; }}});
        expect_regions_of_the_whole(path, {});
        return read_input(path, {}).shape()[1];
    };
    EXPECT_EQ(channels("", 0, 900), 4);
    EXPECT_EQ(channels("tifffile.py", 65535, 900), 4);
    EXPECT_EQ(channels("tifffile.py", 65535, 0), 3);
    EXPECT_EQ(channels("an editor, with soft edges", 65535, 900), 3);
}

TEST_F(Tiff, AMaskIsItsStoredNumbersOrItsAlpha) {
    const auto with_palette = [](TIFF* tiff) {
        const std::array<std::uint16_t, 2> levels{65535, 0};
        TIFFSetField(tiff, TIFFTAG_COLORMAP, levels.data(), levels.data(), levels.data());
    };
    const auto image = folder.write("a.pgm", "P2 2 1 1 1 1");
    for (Page page :
         {Page{.bits = 1, .photometric = PHOTOMETRIC_MINISWHITE},
          Page{.bits = 1, .photometric = PHOTOMETRIC_PALETTE, .more_tags = with_palette},
          Page{.more_tags = with_text(gdal_no_data, "0")},
          Page{.samples = 2, .more_tags = with_alpha, .word = [](Index, Index column, Index band) {
                   return column * band;
               }}}) {
        page.rows = 1;
        page.columns = 2;
        EXPECT_THAT(values_of(read_input(image, {.mask = write({page})})), ElementsAre(testing::IsNan(), 1));
        EXPECT_THAT(values_of(read_input(image, {.mask = write({page}), .invert_mask = true})),
                    ElementsAre(1, testing::IsNan()));
    }
}

TEST_F(Tiff, AnInternalMaskMarksMissingPixels) {
    const Page mask{.bits = 1,
                    .photometric = PHOTOMETRIC_MASK,
                    .tiled = true,
                    .more_tags = [](TIFF* tiff) { TIFFSetField(tiff, TIFFTAG_SUBFILETYPE, FILETYPE_MASK); },
                    .word = [](Index row, Index, Index) { return row == 17 ? 0 : 1; }};
    const std::vector<double> values = values_of(read({{.samples = 2}, mask, {.samples = 2}}));
    for (Index at = 0; at < std::ssize(values); ++at) {
        EXPECT_EQ(std::isnan(values[at]), at / 21 % 19 == 17 && at / 21 / 19 < 2) << at;
    }
    expect_regions_of_the_whole(folder / "a.tif", {.non_finite = NonFinite::Zero});
}

TEST_F(Tiff, DescribedChannelsAreNotPages) {
    const auto stack = [&](const std::string& description, Index count = 6) {
        std::vector<Page> pages;
        pages.reserve(count);
        for (Index page = 0; page < count; ++page) {
            pages.push_back(
                {.format = SAMPLEFORMAT_INT, .rows = 1, .columns = 1, .word = [page](Index, Index, Index) {
                     return page;
                 }});
        }
        pages[0].more_tags = with_text(TIFFTAG_IMAGEDESCRIPTION, description.c_str());
        return read(pages);
    };
    const auto ome = [](const std::string& order, const std::string& planes = "<TiffData/>") {
        return R"(<OME UUID="own"><Image><Pixels SizeC="2" SizeZ="3" DimensionOrder=")" + order + "\">" +
               planes + "</Pixels></Image></OME>";
    };
    const std::vector<double> together{0, 1, 2, 3, 4, 5};
    const std::vector<double> apart{0, 3, 1, 4, 2, 5};
    for (const auto& [description, order] :
         {std::pair{ome("XYCZT"), together},
          {ome("XYZCT"), apart},
          {ome("XYZCT", R"(<TiffData FirstC="1" PlaneCount="3"/><TiffData IFD="3" PlaneCount="3"/>)"),
           {3, 0, 4, 1, 5, 2}},
          {"ImageJ=1.54\nimages=6\nchannels=2\nslices=3\n", together},
          {R"({"shape": [2, 3, 1, 1], "axes": "CZYX"})", apart}}) {
        const Tensor images = stack(description);
        EXPECT_EQ(images.shape(), (Shape{3, 2, 1, 1})) << description;
        EXPECT_EQ(values_of(images), order) << description;
    }
    const std::string one_of_two =
        R"(<TiffData PlaneCount="3"><UUID>own</UUID></TiffData><TiffData FirstC="1" PlaneCount="3"><UUID>other</UUID></TiffData>)";
    EXPECT_EQ(stack(ome("XYZCT", one_of_two), 3).shape(), (Shape{3, 1, 1, 1}));
    EXPECT_THAT(refusal_of([&] { stack(ome("XYZCT"), 5); }), HasSubstr("OME channels"));
}

TEST_F(Tiff, SmallPlainTilesOfLumaAndChromaAreRead) {
    const auto unsampled = [](TIFF* tiff) { TIFFSetField(tiff, TIFFTAG_YCBCRSUBSAMPLING, 1, 1); };
    EXPECT_THAT(
        pixel({.photometric = PHOTOMETRIC_YCBCR, .tiled = true, .more_tags = unsampled}, {51, 128, 128}),
        ElementsAre(0.2, 0.2, 0.2));
}

TEST_F(Tiff, RowsLongerThanDeclaredAreRefused) {
    std::string bytes = read_file(write({{}}, "wb"));
    bytes[bytes.find(std::string("\x01\0\0\x03\0\0\0\x01\0\x15", 10)) + 9] = 20;
    EXPECT_THAT(refusal_of([&] { read_input(folder.write("narrow.tif", bytes), {}); }),
                HasSubstr("header declares"));
}

TEST_F(Tiff, LosslessJpegIsNotCalledDamaged) {
    const Page coded{.rows = 5, .more_tags = [](TIFF* tiff) {
                         TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, 8);
                         TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_JPEG);
                     }};
    std::string bytes = read_file(write({coded}));
    bytes[bytes.find("\xFF\xC0") + 1] = '\xC7';  // A lossless process that no release of libjpeg has.
    EXPECT_THAT(refusal_of([&] { read_input(folder.write("lossless.tif", bytes), {}); }),
                HasSubstr("lossless JPEG"));
}

}  // namespace
}  // namespace scatterscope::test
