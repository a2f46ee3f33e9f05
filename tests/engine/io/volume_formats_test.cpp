#include <tiffio.h>

#include <numeric>

#include "engine/io/long_signals.h"
#include "tests/engine/io/formats_fixture.h"
#include "tests/support/volume_files.h"

namespace scatterscope::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class VolumeFormats : public testing::Test {
protected:
    Image open(const std::string& bytes, const InputOptions& options = {}) {
        return read_image(folder.write("file", bytes), options);
    }
    std::string refusal(const std::string& bytes, const InputOptions& options = {}) {
        return refusal_of([&] { open(bytes, options); });
    }
    std::string voxels(const std::string& bytes, const InputOptions& options = {}) {
        return describe_voxels(open(bytes, options).signature());
    }

    /// Each page is one row of two pixels, which hold its number.
    std::string tiff_stack(int pages, const std::string& description, float resolution = 1) {
        TIFF* const tiff = TIFFOpen((folder / "stack").string().c_str(), "w");
        for (int page = 0; page < pages; ++page) {
            TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, 2);
            TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, 1);
            TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 32);
            TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP);
            TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
            TIFFSetField(tiff, TIFFTAG_XRESOLUTION, resolution);
            TIFFSetField(tiff, TIFFTAG_YRESOLUTION, resolution);
            if (page == 0) {
                TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, description.c_str());
            }
            std::array<float, 2> row{};
            row.fill(static_cast<float>(page));
            TIFFWriteScanline(tiff, row.data(), 0);
            TIFFWriteDirectory(tiff);
        }
        TIFFClose(tiff);
        return read_file(folder / "stack");
    }

    static std::vector<double> page_order(const Image& image) {
        std::vector<double> pages(image.values.plane_count());
        for (Index plane = 0; plane < image.values.plane_count(); ++plane) {
            pages[plane] = image.values.plane<float>(plane)[0];
        }
        return pages;
    }

    static std::vector<double> counting(Index count) {
        std::vector<double> numbers(count);
        std::iota(numbers.begin(), numbers.end(), 0);
        return numbers;
    }

    /// Of 4 sections, 3 rows and 2 columns, with voxels of 1.5 Å, except for the words that `changes` number.
    static std::string mrc(std::map<Index, Index> changes = {}, bool big_endian = false,
                           const std::string& data = {}) {
        changes.insert({{1, 2},
                        {2, 3},
                        {3, 4},
                        {4, 1},
                        {8, 2},
                        {9, 3},
                        {10, 4},
                        {11, float_bits(3)},
                        {12, float_bits(4.5)},
                        {13, float_bits(6)},
                        {14, float_bits(90)},
                        {15, float_bits(90)},
                        {16, float_bits(90)},
                        {17, 1},
                        {18, 2},
                        {19, 3},
                        {23, 1}});
        std::string file(1024, '\0');
        for (const auto& [word, value] : changes) {
            file.replace(4 * (word - 1), 4, (big_endian ? big : little)(value, 4));
        }
        file.replace(208, 6, big_endian ? "MAP \x11\x11" : "MAP DD");
        return file + (data.empty() ? counting_words(24, big_endian) : data);
    }

    static std::string fits_cube(std::vector<std::pair<std::string, std::string>> cards) {
        cards.insert(cards.begin(), {{"SIMPLE", "T"},
                                     {"BITPIX", "16"},
                                     {"NAXIS", "3"},
                                     {"NAXIS1", "2"},
                                     {"NAXIS2", "3"},
                                     {"NAXIS3", "4"}});
        return fits_unit(cards, counting_words(24, true));
    }

    ScratchFolder folder;
    const InputOptions for_volumes{.wants_volumes = true};
};

TEST_F(VolumeFormats, NiftiIsReadAsStoredInEitherByteOrderAndGzipped) {
    const NiftiFile file{.sides = {0.5, 0.75, 2}};
    const NiftiFile swapped{.sides = file.sides, .big_endian = true};
    for (const std::string& bytes : {file.bytes(), swapped.bytes(), gzipped(file.bytes())}) {
        const Image image = open(bytes);
        EXPECT_THAT(image.shape(), ElementsAre(1, 1, 4, 3, 2));
        EXPECT_EQ(values_of(image.values), counting(24));
        EXPECT_EQ(describe_voxels(image.signature()), "2 × 0.75 × 0.5 mm");
    }
    EXPECT_THAT(open(file.bytes(), {.axes = "bhw"}).shape(), ElementsAre(4, 1, 3, 2));
}

TEST_F(VolumeFormats, NiftiHasItsScalingAndItsNans) {
    EXPECT_EQ(values_of(open(NiftiFile{.type = 512, .slope = 2, .intercept = -1}.bytes()).values)[5], 9);
    EXPECT_FLOAT_EQ(values_of(open(NiftiFile{.type = 512, .slope = NAN}.bytes()).values)[5], 5.0 / 65535);
    const NiftiFile holed{
        .lengths = {1, 1, 2}, .type = 16, .data = little(0, 4) + little(float_bits(NAN), 4)};
    EXPECT_THAT(refusal(holed.bytes()), HasSubstr("1 NaN"));
}

TEST_F(VolumeFormats, NiftisTimesAreTheBatchAndItsComponentsTheChannels) {
    const Image image = open(NiftiFile{.lengths = {1, 1, 2, 3, 2}}.bytes());
    EXPECT_THAT(image.shape(), ElementsAre(3, 2, 2, 1, 1));
    EXPECT_THAT(values_of(image.values), ElementsAre(0, 1, 6, 7, 2, 3, 8, 9, 4, 5, 10, 11));
    EXPECT_THAT(open(NiftiFile{.lengths = {2, 3, 1, 4}}.bytes()).shape(), ElementsAre(4, 1, 3, 2));
}

TEST_F(VolumeFormats, NiftisVoxelsAreWhatItsHeaderKnows) {
    EXPECT_EQ(voxels(NiftiFile{.sides = {-2, 2, 2}, .unit = 3 + 8}.bytes()), "2 × 2 × 2 µm");
    EXPECT_EQ(voxels(NiftiFile{.sides = {0, 0, 0}}.bytes()), "");
    EXPECT_EQ(voxels(NiftiFile{.sides = {1, 1, 0}}.bytes()), "unknown × 1 mm × 1 mm");
    const Image turned = open(NiftiFile{.sform = {0, 1, 0, 0, 0, 0, 3, 0, 1, 0, 0, 0}}.bytes());
    EXPECT_EQ(describe_voxels(turned.signature()), "3 × 1 × 1 mm");
    EXPECT_THAT(turned.warning, HasSubstr("the sform's was taken"));
    const std::string sheared = NiftiFile{.sform = {1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 1, 0}}.bytes();
    EXPECT_THAT(refusal(sheared), HasSubstr("45° from right angles"));
    EXPECT_EQ(voxels(sheared, {.stored_voxels = "cubes"}), "");
}

TEST_F(VolumeFormats, AFileOfAnotherLengthIsNeverRead) {
    for (const std::string& whole : {NiftiFile().bytes(), mrc(), gzipped(NiftiFile().bytes())}) {
        for (std::size_t length = 1; length < whole.size(); ++length) {
            EXPECT_THAT(refusal(whole.substr(0, length)), HasSubstr("cannot read")) << length;
        }
    }
    EXPECT_THAT(refusal(NiftiFile{.data = counting_words(23)}.bytes()), HasSubstr("46 bytes, not the 48"));
    EXPECT_THAT(refusal(mrc({}, false, counting_words(30))), HasSubstr("60 bytes, not the 48"));
}

TEST_F(VolumeFormats, WhatIsNotReadIsNamed) {
    EXPECT_THAT(refusal(NiftiFile{.type = 32}.bytes()), HasSubstr("COMPLEX64"));
    EXPECT_THAT(refusal(NiftiFile().bytes().replace(0, 4, little(540, 4))), HasSubstr("NIfTI-2"));
    EXPECT_THAT(refusal(NiftiFile().bytes().replace(344, 3, "ni1")), HasSubstr("separate .img"));
    EXPECT_THAT(refusal(NiftiFile{.lengths = {2, -3, 4}, .data = "ab"}.bytes()), HasSubstr("damaged"));
    EXPECT_THAT(refusal(NiftiFile{.lengths = {2, 3, 4, 1, 1, 1, 1}}.bytes().replace(40, 2, big(3, 2))),
                HasSubstr("cannot be right"));
    EXPECT_THAT(refusal(mrc({{4, 4}})), HasSubstr("complex samples of mode 4"));
    EXPECT_THAT(refusal(mrc({{17, 2}})), HasSubstr("damaged"));
}

TEST_F(VolumeFormats, AVolumePastTheMemoryLimitIsRefusedByItsHeader) {
    const InputOptions small{.memory_limit = 1e6};
    const std::string nifti = NiftiFile{.lengths = {900, 900, 900}, .data = "ab"}.bytes();
    for (const std::string& bytes : {nifti, gzipped(nifti), mrc({{1, 900}, {2, 900}, {3, 900}})}) {
        EXPECT_THAT(refusal(bytes, small), HasSubstr("over the memory limit"));
    }
    EXPECT_THAT(refusal(NiftiFile().bytes(), {.memory_limit = 1e6, .voxel_size = "10um"}),
                AllOf(HasSubstr("cannot be resampled"), HasSubstr("over the memory limit")));
}

TEST_F(VolumeFormats, MrcIsReadInEachModeAndByteOrder) {
    for (const std::string& bytes :
         {mrc(), mrc({}, true), gzipped(mrc()), mrc({{24, 6}}, false, "extra." + counting_words(24))}) {
        const Image image = open(bytes);
        EXPECT_THAT(image.shape(), ElementsAre(1, 1, 4, 3, 2));
        EXPECT_EQ(values_of(image.values), counting(24));
        EXPECT_EQ(describe_voxels(image.signature()), "1.5 × 1.5 × 1.5 Å");
    }
    const auto first = [&](const std::string& bytes) { return values_of(open(bytes).values)[0]; };
    EXPECT_EQ(first(mrc({{4, 12}}, true, counting_words(24, true, 0xC000))), -2);
    EXPECT_EQ(first(mrc({{4, 6}}, false, std::string(48, '\xFF'))), 1);
    EXPECT_EQ(first(mrc({{4, 0}}, false, std::string(24, '\xFF'))), -1);
    EXPECT_EQ(first(mrc({{4, 0}, {39, 1146047817}}, false, std::string(24, '\xFF'))), 1);
    // These lengths start the file as bzip2, gzip and NIfTI start.
    for (const Index columns : {0x42, 0x1F, 348}) {
        EXPECT_EQ(open(mrc({{1, columns}}, false, counting_words(12 * columns))).values.columns(), columns);
    }
}

TEST_F(VolumeFormats, MrcSaysWhatItsSectionsAre) {
    EXPECT_THAT(open(mrc({{23, 0}}), for_volumes).shape(), ElementsAre(4, 1, 3, 2));
    EXPECT_THAT(open(mrc({{23, 0}}), {.axes = "dhw"}).shape(), ElementsAre(1, 1, 4, 3, 2));
    EXPECT_THAT(open(mrc({{23, 401}, {10, 2}})).shape(), ElementsAre(2, 1, 2, 3, 2));
    EXPECT_EQ(voxels(mrc({{11, float_bits(8)}, {17, 3}, {19, 1}})), "4 × 1.5 × 1.5 Å");
    EXPECT_THAT(refusal(mrc({{16, float_bits(120)}})), HasSubstr("30° from right angles"));
}

TEST_F(VolumeFormats, AStackIsABatchUntilAVolumeIsWanted) {
    for (const std::string& bytes : {tiff_stack(4, ""), fits_cube({})}) {
        EXPECT_EQ(open(bytes).shape()[0], 4);
        EXPECT_EQ(open(bytes, {.axes = "bhw", .wants_volumes = true}).shape()[0], 4);
        EXPECT_EQ(open(bytes, {.axes = "dhw"}).shape().at(2), 4);
        const Image image = open_input(folder / "file", {}, {.steps = {parse_step("scatter3d")}});
        EXPECT_EQ(image.shape().at(2), 4);
        EXPECT_THAT(image.warning, HasSubstr("taken as cubes"));
        EXPECT_EQ(open(bytes, {.stored_voxels = "cubes", .wants_volumes = true}).warning, "");
    }
    EXPECT_THAT(
        read_image(folder.write("a.npy", Tensor(random_tensor({5, 6, 7}, DType::Float32, 0))), for_volumes)
            .shape(),
        ElementsAre(1, 1, 5, 6, 7));
    EXPECT_THAT(refusal_of([&] { read_image(folder / "a.npy", {}); }), HasSubstr("dhw"));
}

TEST_F(VolumeFormats, AHyperstackKeepsItsAxesAndItsVoxels) {
    const Image imagej = open(
        tiff_stack(
            12,
            "ImageJ=1.5\nimages=12\nchannels=2\nslices=3\nframes=2\nunit=\\u00B5m\nzunit=nm\nspacing=700\n",
            4),
        for_volumes);
    EXPECT_THAT(imagej.shape(), ElementsAre(2, 2, 3, 1, 2));
    EXPECT_THAT(page_order(imagej), ElementsAre(0, 2, 4, 1, 3, 5, 6, 8, 10, 7, 9, 11));
    EXPECT_EQ(describe_voxels(imagej.signature()), "0.7 × 0.25 × 0.25 µm");
    const std::string ome =
        R"(<OME><Image><Pixels DimensionOrder="XYCTZ" SizeT="2" SizeZ="3" PhysicalSizeX="0.2" PhysicalSizeY="0.2">)"
        "<TiffData/></Pixels></Image></OME>";
    const Image by_time = open(tiff_stack(6, ome), for_volumes);
    EXPECT_THAT(by_time.shape(), ElementsAre(2, 1, 3, 1, 2));
    EXPECT_THAT(page_order(by_time), ElementsAre(0, 2, 4, 1, 3, 5));
    EXPECT_EQ(describe_voxels(by_time.signature()), "unknown × 0.2 µm × 0.2 µm");
    EXPECT_THAT(refusal(tiff_stack(5, ome), for_volumes), HasSubstr("do not fill the volumes of 3 slices"));
}

TEST_F(VolumeFormats, TimesAndChannelsAreSlicesOnlyIfTheUserSaysSo) {
    for (const auto& [description, cause] : {std::pair{"ImageJ=1.5\nimages=4\nframes=4\n", "are times"},
                                             {"ImageJ=1.5\nimages=4\nchannels=4\n", "are channels"},
                                             {R"({"shape": [4, 1, 2], "axes": "TYX"})", "are times"},
                                             {R"({"shape": [2, 2, 1, 2]})", "which axis is the depth"}}) {
        const std::string bytes = tiff_stack(4, description);
        EXPECT_THAT(refusal(bytes, for_volumes), AllOf(HasSubstr(cause), HasSubstr("dhw")));
        const Image image = open(bytes, {.axes = "dhw"});
        EXPECT_THAT(image.shape(), ElementsAre(1, 1, 4, 1, 2));
        EXPECT_THAT(image.warning, HasSubstr(cause));
    }
}

TEST_F(VolumeFormats, AFitsCubeHasCubicVoxelsOnlyIfItsThirdAxisIsALength) {
    const Image box = open(fits_cube({{"CDELT1", "-2"},
                                      {"CDELT2", "2"},
                                      {"CDELT3", "2"},
                                      {"CUNIT1", "'kpc'"},
                                      {"CUNIT2", "'kpc'"},
                                      {"CUNIT3", "'kpc'"}}),
                           for_volumes);
    EXPECT_EQ(describe_voxels(box.signature()), "2 × 2 × 2 kpc");
    EXPECT_NO_THROW(require_cubic_voxels(box.signature()));
    const std::string line = fits_cube({{"CTYPE1", "'RA---TAN'"},
                                        {"CTYPE2", "'DEC--TAN'"},
                                        {"CTYPE3", "'VRAD'"},
                                        {"CD1_2", "1"},
                                        {"CD2_1", "1"},
                                        {"CDELT3", "1"},
                                        {"CUNIT3", "'km/s'"}});
    EXPECT_THAT(refusal_of([&] { require_cubic_voxels(open(line, for_volumes).signature()); }),
                AllOf(HasSubstr("1 km/s of VRAD × 1 deg × 1 deg"), HasSubstr("stored_voxels to cubes")));
    EXPECT_THAT(refusal(line, {.voxel_size = "1", .wants_volumes = true}), HasSubstr("cannot be resampled"));
    EXPECT_EQ(voxels(fits_cube({{"CTYPE3", "'FREQ'"}}), for_volumes), "1 step of FREQ × unknown × unknown");
}

TEST_F(VolumeFormats, ResamplingKeepsARampAndDoesNotAlias) {
    const Image ramp =
        open(NiftiFile{.lengths = {1, 1, 4}, .sides = {1, 1, 2}}.bytes(), {.voxel_size = "1000um"});
    EXPECT_TRUE(values_match(ramp.values,
                             tensor_of({1, 1, 8, 1, 1}, {0, 0.25, 0.75, 1.25, 1.75, 2.25, 2.75, 3}), 1e-4));
    EXPECT_EQ(describe_voxels(ramp.signature()), "1000 × 1000 × 1000 µm");
    NiftiFile stripes{.lengths = {1, 1, 30}, .sides = {3, 3, 1}};
    for (int slice = 0; slice < 30; ++slice) {
        stripes.data += little(slice % 2 == 0 ? 1 : -1, 2);
    }
    const std::vector smoothed = values_of(open(stripes.bytes(), {.voxel_size = "3"}).values);
    EXPECT_THAT(smoothed, AllOf(testing::SizeIs(10), testing::Each(testing::DoubleNear(0, 0.2))));
    EXPECT_THAT(open(NiftiFile().bytes(), {.voxel_size = "1mm", .stored_voxels = "2x1x1mm"}).shape(),
                ElementsAre(1, 1, 8, 3, 2));
    EXPECT_THAT(refusal(NiftiFile().bytes(), {.voxel_size = "1m"}), HasSubstr("check the unit"));
}

TEST(VoxelSizes, OnlySidesAndAUnitAreTaken) {
    for (const char* const text :
         {"0", "-1mm", "1,5mm", "1x2mm", "2mmx1mmx1mm", "mm", "1x", "nan", "1px", "cubes"}) {
        EXPECT_THAT(refusal_of([&] { InputOptions().set("voxel_size", text); }),
                    HasSubstr("one side or three"))
            << text;
    }
    EXPECT_EQ(VoxelSize::parse("2x0.5x0.5 um", "").text(), "2x0.5x0.5µm");
    EXPECT_TRUE(VoxelSize::parse("15A", "").matches(VoxelSize::parse("1.5nm", "")));
    EXPECT_FALSE(VoxelSize::parse("1mm", "").matches(VoxelSize::parse("1um", "")));
    EXPECT_FALSE(VoxelSize::parse("1mm", "").matches({}));
}

}  // namespace
}  // namespace scatterscope::test
