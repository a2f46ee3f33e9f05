#include "engine/io/dicom_series.h"
#include "tests/support/arrays.h"
#include "tests/support/files.h"
#include "tests/support/volume_files.h"

namespace scatterscope::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class DicomSeries : public testing::Test {
protected:
    static constexpr std::uint32_t position = 0x00200032;
    static constexpr std::uint32_t orientation = 0x00200037;

    /// Slice k is named "k", and its values count from 100 k.
    void write(const std::vector<double>& heights) {
        std::filesystem::remove_all(series);
        std::filesystem::create_directory(series);
        for (Index number = 0; number < std::ssize(heights); ++number) {
            folder.write(fmt::format("series/{}", number), dicom_slice(heights[number], 100 * number));
        }
    }

    std::string refusal(const InputOptions& options = {}) {
        return refusal_of([&] { read_image(series, options); });
    }

    static std::vector<double> corners(const Image& volume) {
        std::vector<double> found(volume.values.plane_count());
        for (Index plane = 0; plane < volume.values.plane_count(); ++plane) {
            found[plane] = volume.values.plane<float>(plane)[0];
        }
        return found;
    }

    ScratchFolder folder;
    std::filesystem::path series = folder / "series";
};

TEST_F(DicomSeries, IsOrderedByPositionAndEachSliceHasItsOwnRescale) {
    write({2, -2, 4, 0});
    folder.write("series/3", dicom_slice(0, 300, {{dicom_files::slope, {"DS", "2"}}}));
    folder.write("series/notes.txt", "not a slice");
    const Image volume = read_image(series, {});
    EXPECT_THAT(volume.shape(), ElementsAre(1, 1, 4, 4, 4));
    EXPECT_THAT(corners(volume), ElementsAre(100, 600, 0, 200));
    EXPECT_EQ(describe_voxels(volume.signature()), "2 × 0.5 × 0.5 mm");
    EXPECT_EQ(volume.warning, "");
    folder.write("series/mask.nii", NiftiFile().bytes());
    EXPECT_THAT(read_image(series, {}).warning, HasSubstr("other images"));
}

TEST_F(DicomSeries, ItsDepthIsAlongTheSlicesNormal) {
    write({});
    for (Index number = 0; number < 3; ++number) {
        folder.write(fmt::format("series/{}", number),
                     dicom_slice(0, 100 * number,
                                 {{position, {"DS", fmt::format("{}\\0\\0", 3 * number)}},
                                  {orientation, {"DS", R"(0\1\0\0\0\-1)"}},
                                  {0x00280030, {"DS", "2\\1"}}}));
    }
    const Image volume = read_image(series, {});
    EXPECT_THAT(corners(volume), ElementsAre(200, 100, 0));
    EXPECT_EQ(describe_voxels(volume.signature()), "3 × 2 × 1 mm");
}

TEST_F(DicomSeries, GapsThatAreNotEvenAreRefusedByTheirCause) {
    write({0, 1, 3, 4});
    EXPECT_THAT(refusal(), HasSubstr("a slice is missing between '1' and '2'"));
    write({0, 1, 4});
    EXPECT_THAT(refusal(), HasSubstr("2 slices are missing"));
    write({0, 1, 2, 3.4, 4.8});
    EXPECT_THAT(refusal(), HasSubstr("unevenly spaced"));
    write({0, 1, 0, 1});
    EXPECT_THAT(refusal(), HasSubstr("'0' and '2' lie at the same position"));
    write({0, 0.6, 1.3, 1.9, 2.5});
    EXPECT_EQ(describe_voxels(read_image(series, {}).signature()), "0.625 × 0.5 × 0.5 mm");
}

TEST_F(DicomSeries, ASliceThatDoesNotBelongIsRefusedByItsCause) {
    for (const auto& [changes, cause] : std::vector<std::pair<dicom_files::Elements, std::string>>{
             {{{0x0020000E, {"UI", "1.2.4"}}}, "holds 2 DICOM series"},
             {{{orientation, {"DS", R"(0\1\0\0\0\-1)"}}}, "turned differently"},
             {{{position, {"DS", ""}}}, "'1' gives no position"},
             {{{position, {"DS", R"(5\0\1)"}}}, "'1' lies 5 mm to the side"},
             {{{0x00280030, {"DS", "1\\1"}}}, "pixel spacing"},
             {{{dicom_files::slope, {"DS", ""}}}, "another scale"},
             {{{0x00280010, dicom_files::number(2)}, {0x00280011, dicom_files::number(8)}},
              "differ in size"}}) {
        write({0, 1, 2});
        folder.write("series/1", dicom_slice(1, 0, changes));
        EXPECT_THAT(refusal(), HasSubstr(cause));
    }
    const std::string last = dicom_slice(3, 0);
    for (const std::size_t length : {std::size_t{0}, last.size() / 2, last.size() - 44, last.size() - 2}) {
        write({0, 1, 2});
        folder.write("series/3.dcm", last.substr(0, length));
        EXPECT_THAT(refusal(), AllOf(HasSubstr("'3.dcm'"), HasSubstr("cut short")));
    }
}

TEST_F(DicomSeries, ATiltedGantryIsRefusedUntilTheVoxelsAreDeclared) {
    write({});
    for (int number = 0; number < 3; ++number) {
        folder.write(fmt::format("series/{}", number),
                     dicom_slice(number, 0, {{orientation, {"DS", R"(1\0\0\0\0.96\0.28)"}}}));
    }
    EXPECT_THAT(refusal(), AllOf(HasSubstr("16.3°"), HasSubstr("tilted gantry")));
    EXPECT_TRUE(read_image(series, {.stored_voxels = "cubes"}).is_volume());
}

TEST_F(DicomSeries, AllItsSlicesCountAgainstTheMemoryLimitBeforeAnyIsDecoded) {
    write({0, 1, 2, 3, 4, 5, 6, 7});
    folder.write("series/0", dicom_slice(0, 0, {{dicom_files::pixel_data, {"OW", "ab"}}}));
    EXPECT_THAT(refusal({.memory_limit = 500}),
                AllOf(HasSubstr("8x1x4x4"), HasSubstr("over the memory limit")));
}

TEST_F(DicomSeries, TheFramesOfOneFileAreAVolumeIfTheyHavePlaces) {
    using dicom_files::data_set;
    using dicom_files::item;
    std::string groups;
    for (const char* const place : {R"(0\0\4)", R"(0\0\0)", R"(0\0\2)"}) {
        groups += item(data_set({{0x00209113, {"SQ", item(data_set({{position, {"DS", place}}}))}}}));
    }
    dicom_files::Elements frames{{dicom_files::frame_count, {"IS", "3"}},
                                 {dicom_files::pixel_data, {"OW", counting_words(48)}}};
    const InputOptions for_volumes{.wants_volumes = true};
    EXPECT_FALSE(read_image(folder.write("film", dicom_slice(0, 0, frames)), for_volumes).is_volume());
    frames[0x3004000C] = {"DS", R"(0\-3\-6)"};
    EXPECT_THAT(corners(read_image(folder.write("dose", dicom_slice(0, 0, frames)), for_volumes)),
                ElementsAre(32, 16, 0));
    frames.erase(0x3004000C);
    frames[0x52009230] = {"SQ", groups};
    const std::filesystem::path file = folder.write("scan", dicom_slice(0, 0, frames));
    EXPECT_THAT(corners(read_image(file, {})), ElementsAre(0, 16, 32));
    const Image volume = read_image(file, for_volumes);
    EXPECT_THAT(corners(volume), ElementsAre(16, 32, 0));
    EXPECT_EQ(describe_voxels(volume.signature()), "2 × 0.5 × 0.5 mm");
}

TEST_F(DicomSeries, IsToldFromAFolderOfSeparateImages) {
    write({0, 1, 5});
    EXPECT_TRUE(is_dicom_series(series));
    EXPECT_FALSE(is_dicom_series(series / "0"));
    EXPECT_FALSE(is_dicom_series(series.parent_path()));
    EXPECT_THAT(refusal_of([&] { read_image(series.parent_path(), {}); }),
                HasSubstr("holds no DICOM series"));
    write({0});
    folder.write("series/1", dicom_slice(1, 0, {{0x0020000E, {"UI", "1.2.4"}}}));
    EXPECT_FALSE(is_dicom_series(series));
}

}  // namespace
}  // namespace scatterscope::test
