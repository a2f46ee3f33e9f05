#include "engine/io/image_encoders.h"
#include "engine/io/input.h"
#include "tests/support/arrays.h"
#include "tests/support/files.h"

namespace scatterscope::test {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(Images, AreReadByContentAsRedGreenBlue) {
    Picture picture(1, 2);
    picture.pixels = {{255, 0, 51}, {0, 255, 102}};
    const ImageEncoders::File png = image_encoders().colour_png(picture, {});
    ScratchFolder folder;
    const Tensor image =
        read_input(folder.write("é, really a PNG.jpg", std::string(png.begin(), png.end())), {});
    EXPECT_TRUE(values_match(image, tensor_of({1, 3, 1, 2}, {1, 0, 0, 1, 0.2, 0.4}), 1e-7));
}

TEST(Images, APnmIsDividedByItsOwnMaximum) {
    ScratchFolder folder;
    EXPECT_THAT(values_of(read_input(folder.write("a.pgm", "P5\n# note\n2 1\n100\n\x19\x64"), {})),
                ElementsAre(0.25, 1));
    EXPECT_THAT(values_of(read_input(folder.write("b.pgm", "P2\n2 1\n1000\n250 1000\n"), {})),
                ElementsAre(0.25, 1));
}

TEST(Images, ARefusalNamesTheFileAndTheCause) {
    ScratchFolder folder;
    const std::vector<std::pair<std::filesystem::path, std::string>> cases{
        {folder.write("notes.png", "not a picture"), "notes.png': it is not an image"},
        {folder.write("empty.png", ""), "empty.png': the file is empty"},
        {folder.write("half.png", read_file(photograph).substr(0, 9000)),
         "half.png': it is a PNG file that is damaged"},
        {folder.write("half.jpg", "\xFF\xD8\xFF\xE1\x00\x04\xFF\xD9\xFF\xDA\x00\x02scan"s),
         "half.jpg': it is a JPEG file that is damaged"},
        {folder.write("half.tif", "II*\0\x08\0\0\0\x09"s), "half.tif': it is a TIFF file that is damaged"},
        {folder.write("vast.pgm", "P5 9000000 9000000 255\n"), "over the memory limit"},
        {folder / "absent.png", "absent.png': No such file"},
        {folder / "", "it is a folder"},
    };
    for (const auto& each : cases) {
        EXPECT_THAT(refusal_of([&] { read_input(each.first, {}); }), HasSubstr(each.second));
    }
}

}  // namespace
}  // namespace scatterscope::test
