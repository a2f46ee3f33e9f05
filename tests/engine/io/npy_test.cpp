#include "engine/io/npy.h"

#include <cmath>

#include "engine/io/input.h"
#include "tests/support/arrays.h"
#include "tests/support/files.h"

namespace scatterscope::test {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

class Npy : public testing::Test {
protected:
    Tensor read(const NpyHeader& header, const std::string& data, const InputOptions& options = {}) {
        return read_input(folder.write("array.npy", format_npy_header(header) + data), options);
    }

    Tensor read(const Tensor& tensor, const InputOptions& options = {}) {
        return read_input(folder.write("array.npy", tensor), options);
    }

    ScratchFolder folder;
};

TEST_F(Npy, WritesWhatNumPyWrites) {
    const std::string numpys = read_file(SCATTERSCOPE_SOURCE "/tests/fixtures/kymatio/16x16_J2_L8.in.npy");
    EXPECT_EQ(
        read_file(folder.write("copy.npy", read_npy(folder.write("numpy.npy", numpys), DType::Float32))),
        numpys);
}

TEST_F(Npy, ScalesOnlyUnsignedSamples) {
    EXPECT_THAT(values_of(read({'u', 1, false, false, {1, 2}}, "\x00\xFF"s)), ElementsAre(0, 1));
    EXPECT_THAT(values_of(read({'u', 2, true, false, {1, 1}}, "\xFF\xFF")), ElementsAre(1));
    EXPECT_THAT(values_of(read({'i', 2, true, false, {1, 2}}, "\x01\x02\xFF\xFE")), ElementsAre(258, -2));
    EXPECT_THAT(values_of(read({'b', 1, false, false, {1, 2}}, "\x01\x00"s)), ElementsAre(1, 0));
    EXPECT_THAT(values_of(read({'f', 2, false, false, {1, 3}}, "\x00\x3E\x00\xC0\x01\x00"s)),
                ElementsAre(1.5, -2, 0x1p-24));
}

TEST_F(Npy, KeepsFloat64Whole) {
    const Tensor wide = tensor_of({1, 1, 1, 1}, {1 + 1e-12}, DType::Float64);
    EXPECT_TRUE(same_bits(read(wide, {.dtype = DType::Float64}), wide));
}

TEST_F(Npy, ReordersFortranAndChannelsLastArrays) {
    EXPECT_THAT(values_of(read({'i', 1, false, true, {2, 3}}, "\1\2\3\4\5\6")),
                ElementsAre(1, 3, 5, 2, 4, 6));
    const Tensor colour = read({'i', 1, false, false, {2, 1, 3}}, "\1\2\3\4\5\6");
    EXPECT_EQ(colour.shape(), (Shape{1, 3, 2, 1}));
    EXPECT_THAT(values_of(colour), ElementsAre(1, 4, 2, 5, 3, 6));
}

TEST_F(Npy, AsksForAxesWhenTheyAreAmbiguous) {
    for (const Shape& shape : {Shape{5, 6, 7}, Shape{3, 6, 3}, Shape{2, 20, 20, 3}}) {
        EXPECT_THAT(refusal_of([&] { read(random_tensor(shape, DType::Float32, 1)); }),
                    HasSubstr("set axes to"));
    }
    const Tensor stack = random_tensor({5, 6, 7}, DType::Float32, 1);
    EXPECT_EQ(read(stack, {.axes = "bhw"}).shape(), (Shape{5, 1, 6, 7}));
    for (const char* const axes : {"hw", "hhw", "bcw", "xhw"}) {
        EXPECT_THAT(refusal_of([&] { read(stack, {.axes = axes}); }),
                    HasSubstr("does not fit a 5x6x7 array"));
    }
}

TEST_F(Npy, HandlesNonFiniteValuesAsAsked) {
    const Tensor holed = tensor_of({1, 2, 2, 2}, {1, 2, std::nan(""), 6, 10, 10, 10, INFINITY});
    EXPECT_THAT(
        refusal_of([&] { read(holed); }),
        HasSubstr("array.npy': it has 2 NaN or infinite values, the first at row 1, column 0 of plane 0"));
    EXPECT_THAT(values_of(read(holed, {.non_finite = NonFinite::Zero})),
                ElementsAre(1, 2, 0, 6, 10, 10, 10, 0));
    EXPECT_THAT(values_of(read(holed, {.non_finite = NonFinite::Mean})),
                ElementsAre(1, 2, 3, 6, 10, 10, 10, 10));
    EXPECT_TRUE(same_bits(read(holed, {.non_finite = NonFinite::Keep}), holed));
}

TEST_F(Npy, MixesGreyFromRedGreenAndBlue) {
    EXPECT_TRUE(values_match(read(tensor_of({1, 3, 1, 1}, {1, 10, 100}), {.colour = Colour::Grey}),
                             tensor_of({1, 1, 1, 1}, {17.569}), 1e-7));
    EXPECT_THAT(
        refusal_of([&] { read(tensor_of({1, 2, 1, 1}, {1, 2}), {.colour = Colour::Grey, .axes = "bchw"}); }),
        HasSubstr("it has 2 channels"));
}

TEST_F(Npy, RefusesWhatItCannotReadWhole) {
    EXPECT_THAT(refusal_of([&] { read({.shape = {4, 4}}, "short"); }), HasSubstr("cut short"));
    EXPECT_THAT(refusal_of([&] { read({.shape = {0, 4}}, ""); }), HasSubstr("holds no values"));
    EXPECT_THAT(refusal_of([&] { read({.shape = {power_of_two(40), power_of_two(40)}}, ""); }),
                HasSubstr("larger than any memory"));
    EXPECT_THAT(refusal_of([&] { read({.kind = 'c', .item_bytes = 8, .shape = {1, 1}}, "12345678"); }),
                HasSubstr("dtype '<c8'"));
    for (const char* const text : {"", "1,2", "1,2,3,4,5,6,7,8"}) {
        EXPECT_THAT(refusal_of([&] { read_npy(folder.write("text.npy", text), DType::Float32); }),
                    HasSubstr("text.npy': it is not a .npy file"));
    }
}

TEST_F(Npy, ADamagedHeaderIsReadOrRefusedButNeverCrashes) {
    const std::string whole = format_npy_header({.shape = {2, 3}}) + std::string(24, '\0');
    Dice dice(2);
    int refusals = 0;
    for (int round = 0; round < 1000; ++round) {
        std::string damaged = whole;
        damaged[dice.between(6, 72)] = static_cast<char>(dice.between(0, 255));
        damaged.resize(dice.flip() ? damaged.size() : dice.between(6, std::ssize(damaged)));
        refusals += refusal_of([&] {
                        read_input(folder.write("damaged.npy", damaged), {});
                    }).starts_with("cannot read")
                        ? 1
                        : 0;
    }
    EXPECT_GT(refusals, 500);
}

TEST_F(Npy, ARegionIsThatPartOfTheWholeInEveryOrderOfAxes) {
    Dice dice(1);
    const std::vector<std::pair<Shape, std::string>> arrays{{{23, 31}, ""},       {{23, 31, 3}, ""},
                                                            {{3, 23, 31}, ""},    {{5, 23, 31}, "bhw"},
                                                            {{4, 3, 23, 31}, ""}, {{4, 23, 31, 3}, "bhwc"}};
    for (const auto& [shape, axes] : arrays) {
        for (const bool fortran : {false, true}) {
            std::string data(2 * element_count(shape), '\0');
            std::ranges::generate(data, [&] { return static_cast<char>(dice.between(0, 255)); });
            const std::string header = format_npy_header({'u', 2, dice.flip(), fortran, shape});
            SCOPED_TRACE(header.substr(10));
            expect_regions_of_the_whole(folder.write("array.npy", header + data), {.axes = axes});
        }
    }
}

}  // namespace
}  // namespace scatterscope::test
