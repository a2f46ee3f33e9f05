#include "engine/core/text.h"
#include "tests/support/arrays.h"
#include "tests/support/files.h"

namespace scatterscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class SignalTable : public testing::Test {
protected:
    Image read(std::string_view text, const InputOptions& options = {}) {
        return read_image(folder.write("a.csv", text), options);
    }

    std::string refusal(std::string_view text, const InputOptions& options = {}) {
        return refusal_of([&] { read(text, options); });
    }

    ScratchFolder folder;
};

TEST_F(SignalTable, GivesTheSameChannelsAndRateHoweverItWasSaved) {
    for (const std::string_view text :
         {"time,a,b\n0,1.5,4\n0.004,-2,5\n0.008,3,-6e-1\n",
          "\xEF\xBB\xBFTime (ms);a;b\r\n0;1,5;4\r\n4;-2;5\r\n8;3;-0,6\r\n\r\n;;\r\n",
          "Recorded on bench 2\n\nt\ta\tb\ns\tmV\tmV\n0\t1.5\t4\n.004\t-2\t+5\n.008\t3\t-.6",
          "# t a b\n0.000   1.5  4\n0.004  -2    5\n0.008   3   -0.6\n",
          "Report,,\n,,\nZeit [s],a,b\n-,-,-\n0,1.5,4\n0.004,-2,5\n0.008,3,-0.6\n",
          "# time [ms] a b\n0 1.5 4\n4 -2 5\n8 3 -0.6\n",
          "x-axis,1,2\nsecond,Volt,Volt\n0,1.5,4\n4e-3,-2,5\n8e-3,3,-0.6\n",
          "a,b,unix_time\n1.5,4,1700000000000\n-2,5,1700000000004\n3,-0.6,1700000000008\n",
          "timeMs,seconds_elapsed,a,b\n10,0,1.5,4\n14,0.004,-2,5\n18,0.008,3,-0.6\n",
          "Date;Time;a;b\n2024-02-29;23:59:59,996;1,5;4\n2024-03-01;0:0:0;-2;5\n2024-03-01;0:0:0,004;3;-0,6",
          "t,a,b\n0:59.996,1.5,4\n1:00.000,-2,5\n1:00.004,3,-0.6\n", "0.1,1.5,4\n0.104,-2,5\n0.108,3,-0.6\n",
          ",time_us,a,b\n0,0,1.5,4\n1,4000,-2,5\n2,8000,3,-0.6\n",
          "a,b,seconds\n\"1.5\",\"4\",0\n\"-2\",\"5\",0.004\n\"3\",\"-0.6\",0.008\n",
          "'Elapsed time','a','b'\n'h:m:s','mV','mV'\n'0:0:0.000',1.5,4\n'0:0:0.004',-2,5\n'0:0:0.008',3,-.6",
          "2024-02-29T23:59:59.996Z,1.5,4\n2024-03-01T00:00:00Z,-2,5\n2024-03-01T00:00:00.004Z,3,-0.6\n"}) {
        SCOPED_TRACE(text);
        const Image signal = read(text);
        EXPECT_TRUE(same_bits(signal.values, tensor_of({1, 2, 3}, {1.5, -2, 3, 4, 5, -0.6})));
        EXPECT_EQ(signal.sample_rate, 250);
        EXPECT_EQ(signal.warning, "");
    }
}

TEST_F(SignalTable, HasNoRateUnlessItsTimesSayOne) {
    for (const std::string_view text :
         {"7\n-1\n4\n", "ecg\n7\n-1\n4\n", "7,-1,4\n", ",0\n0,7\n1,-1\n2,4\n", "sample,v\n1,7\n2,-1\n3,4\n",
          "time,v\n0,7\n4,-1\n8,4\n", "Time (ticks),v\n0,7\n.1,-1\n.2,4\n",
          "time,v\n12:01,7\n12:02,-1\n12:03,4\n", "Date,v\n45000.25,7\n45000.5,-1\n45000.75,4\n",
          "v,label\n7,N\n-1,N\n4,V\n"}) {
        SCOPED_TRACE(text);
        EXPECT_THAT(values_of(read(text).values), ElementsAre(7, -1, 4));
        EXPECT_EQ(read(text).sample_rate, 0);
    }
}

TEST_F(SignalTable, AChannelIsNotTakenForTimes) {
    EXPECT_EQ(read("v,reaction time\n7,0.5\n-1,0.3\n4,0.7\n").values.shape(), (Shape{1, 2, 3}));
    EXPECT_EQ(read("0,1,7\n0.1,2,-1\n0.2,3,4\n").values.shape(), (Shape{1, 2, 3}));
    EXPECT_EQ(read("T,v\n20.1,7\n20.1,-1\n19.8,4\n").values.shape(), (Shape{1, 2, 3}));
}

TEST_F(SignalTable, ColumnsAreChosenByHeadingOrNumberAndTextIsLeftOutWithAWarning) {
    const std::string text = "time,I,II,note\n0,1,4,a\n0.5,2,5,b\n1,3,7,c\n";
    EXPECT_THAT(read(text).warning, HasSubstr("left out: 'note'"));
    const Image chosen = read(text, {.columns = "II, 2"});
    EXPECT_THAT(values_of(chosen.values), ElementsAre(4, 5, 7, 1, 2, 3));
    EXPECT_EQ(chosen.sample_rate, 2);
    EXPECT_THAT(refusal(text, {.columns = "V5"}),
                HasSubstr("no column 'V5'; use time, I, II, note or a number from 1 to 4"));
    EXPECT_THAT(refusal(text, {.columns = "note"}), HasSubstr("row 2 has 'a' in column 4"));
}

TEST_F(SignalTable, AWideOneIsRefusedUntilItsAxesAreNamed) {
    const std::string row = fmt::format("{}\n", fmt::join(std::vector(40, 0.5), ","));
    EXPECT_THAT(refusal(row + row + row), HasSubstr("axes to bt"));
    EXPECT_EQ(read(row + row + row, {.axes = "bt"}).values.shape(), (Shape{3, 1, 40}));
    EXPECT_THAT(values_of(read(",0,1\n0,7,8\n1,5,4\n2,9,6\n", {.axes = "bt"}).values),
                ElementsAre(7, 8, 5, 4, 9, 6));
}

TEST_F(SignalTable, WhatWouldBeMisreadIsRefusedByItsCause) {
    EXPECT_THAT(refusal("time,v\n0,1\n0.1,2\n0.2,3\n0.4,4\n0.5,5\n0.6,1\n0.7,2\n"),
                HasSubstr("do not rise evenly at row 5"));
    EXPECT_THAT(refusal("v,timestamp\n5,1\n2,2\n4,3\n1,9\n3,10\n"), HasSubstr("do not rise evenly"));
    EXPECT_THAT(refusal("a,b\n#REF!,2\n5,4\n3,1\n"), HasSubstr("row 2 has '#REF!'"));
    EXPECT_THAT(refusal("a,b\n1,\"1,200.5\"\n7,\"1,300.5\"\n"), HasSubstr("row 2 has '1,200.5'"));
    EXPECT_THAT(refusal("II,I\n1,2\n5,4\n", {.required_rate = {{0, "b.csv"}}, .required_order = {"I", "II"}}),
                HasSubstr("'II' is in another place than in 'b.csv'"));
    EXPECT_THAT(refusal("a,b\n1,2\n5,4\n3"), HasSubstr("row 4 has 1 cell"));
    EXPECT_THAT(refusal("a,b\n1,2\n5,oops\n3,4\n"), HasSubstr("row 3 has 'oops' in column 2"));
    EXPECT_THAT(refusal("t\tv\n0.1\t1,037\n0.2\t1,031\n"), HasSubstr("marks between thousands"));
    EXPECT_THAT(refusal("v\n1\n\n3\n"), HasSubstr("at sample 1 of channel 0"));
    EXPECT_THAT(refusal("v\n1,5\n2,25\n-3,5\n"), HasSubstr("decimal marks"));
    EXPECT_THAT(refusal("1,5\n0,025\n-3,5\n"), HasSubstr("decimal marks"));
    EXPECT_THAT(refusal("file,label\na.png,cat\n"), HasSubstr("holds no signal"));
    EXPECT_THAT(refusal(std::string_view("\xFF\xFE"
                                         "1\0\n\0",
                                         6)),
                HasSubstr("UTF-8"));
}

TEST_F(SignalTable, GapsAreFilledWithTheirOwnChannelsMean) {
    EXPECT_THAT(values_of(read("a,b\n1,10\n,NaN\n5,30\n", {.non_finite = NonFinite::Mean}).values),
                ElementsAre(1, 3, 5, 10, 20, 30));
}

}  // namespace
}  // namespace scatterscope::test
