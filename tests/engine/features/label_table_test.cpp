#include "engine/features/label_table.h"

#include "tests/support/arrays.h"
#include "tests/support/files.h"

namespace scatterscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Spreadsheets : public testing::Test {
protected:
    LabelTable read(std::string_view text, const std::string& label = {}, const std::string& group = {}) {
        return {{folder.write("labels.csv", text), label, group}, listing, {}};
    }

    [[nodiscard]] std::vector<std::string> labels(const LabelTable& table) const {
        std::vector<std::string> found(listing.images.size());
        std::ranges::transform(listing.images, found.begin(), [&](const std::string& file) {
            return table.names(file) ? table.find(file, 0)->label : "-";
        });
        return found;
    }

    std::string refusal(std::string_view text, const std::string& label = {}, const std::string& group = {}) {
        return refusal_of([&] { read(text, label, group); });
    }

    ScratchFolder folder;
    Listing listing{.folder = "/data/test", .images = {"007.png", "a,b.png", "sub/Café.JPG"}};
};

TEST_F(Spreadsheets, AreReadAsPeopleSaveThem) {
    for (const char* const text : {
             "file,label\n007.png,x\n\"a,b.png\",y\nsub/Café.JPG,x\n",
             "007.png,x\n\"a,b.png\",y\nsub/Café.JPG,x",
             "\xEF\xBB\xBFMy labels, at last;\r\n;\r\nBild;Art\r\n7;x\r\na,b;y\r\n;\r\nCafé;x\r\n",
             "file,label,x|y;z\n007.png,x\n\"a,b.png\",y\nCafé,x\n",
             "sep=;\nkind;name\n x ; 007.png\ny;a,b.png \nx;café.jpg\n",
             "file\tlabel\t\r007\tx\t\ra,b\ty\t\rCafé\tx\t\r",
             "file,label\nC:\\old\\007.png,x\n\"/home/u/a,b.png\", \"y\"\n.\\sub\\Café.JPG,x\n",
             ",file,kind\n0,007.png,x\n1,\"a,b.png\",y\n2,Café,x\n",
             "file,note,Label\n007.png,\"two\nlines\",x\n\"a,b.png\",5\" pipe,y\nCafé,,x\n007.png,again,x\n",
         }) {
        const LabelTable table = read(text);
        EXPECT_THAT(labels(table), ElementsAre("x", "y", "x")) << text;
        EXPECT_THAT(table.notes, ElementsAre()) << text;
    }
}

TEST_F(Spreadsheets, KeepALabelsOwnText) {
    EXPECT_THAT(labels(read("7,\"say \"\"hi\"\"; twice\"\n\"a,b\",'=1+1\nCafé,01\n")),
                ElementsAre("say \"hi\"; twice", "=1+1", "01"));
}

TEST_F(Spreadsheets, NameRowsWithoutAFileEvenAboveTheRest) {
    for (const std::string heading : {"", "file,label\n"}) {
        const LabelTable table = read(heading + "gone,x\n7,x\nCafé,\nlost,z\n");
        EXPECT_THAT(labels(table), ElementsAre("x", "-", "-"));
        const std::string row = heading.empty() ? "1" : "2";
        EXPECT_THAT(table.notes,
                    ElementsAre(testing::ContainsRegex("2 rows.*'gone' .row " + row + "., 'lost'")));
    }
}

TEST_F(Spreadsheets, NeverGiveAFileTheLabelOfItsNamesake) {
    EXPECT_THAT(labels(read("train/007.png,wrong\ntest/007.png,right\nother/Café.JPG,wrong\n")),
                ElementsAre("right", "-", "-"));
    EXPECT_THAT(labels(read("test/007.png,right\n\"train/a,b.png\",wrong\n")),
                ElementsAre("right", "-", "-"));
    listing.images = {"cat/1.png", "dog/1.png", "dog/1.tif"};
    EXPECT_THAT(refusal("1.png,x\n"), HasSubstr("could be 'cat/1.png' or 'dog/1.png'"));
    EXPECT_THAT(refusal("dog/1,x\n"), HasSubstr("could be 'dog/1.png' or 'dog/1.tif'"));
}

TEST_F(Spreadsheets, TellNumberedFilesFromNumberedLabels) {
    listing.images = {"0.png", "1.png", "2.png"};
    EXPECT_THAT(labels(read("y,id\n1,0\n0,1\n1,2\n")), ElementsAre("1", "0", "1"));
    EXPECT_THAT(refusal("y,id\n1,0\n2,1\n0,2\n"), HasSubstr("could both name the files"));
    EXPECT_THAT(labels(read("no,file,label\n0,2.png,a\n1,typo.png,b\n2,0.png,c\n")),
                ElementsAre("c", "-", "a"));
    EXPECT_THAT(labels(read(",id,y\n0,2,a\n1,9,b\n2,0,c\n")), ElementsAre("c", "-", "a"));
    EXPECT_THAT(labels(read("y,id\n1,0\n2,1\n0,2\n", "y")), ElementsAre("1", "2", "0"));
}

TEST_F(Spreadsheets, ColumnsAreChosenByHeadingOrNumber) {
    const std::string text = "file,kind,patient\n7,x,p\n\"a,b\",y,p\nCafé,x,q\n";
    EXPECT_THAT(refusal(text), HasSubstr("kind or patient"));
    EXPECT_THAT(refusal(text, "sort"), HasSubstr("no column 'sort'"));
    EXPECT_THAT(labels(read(text, "3")), ElementsAre("p", "p", "q"));
    EXPECT_THAT(read(text, "Kind").notes, ElementsAre(HasSubstr("'patient' was not used")));
    EXPECT_THAT(labels(read(text, "", "patient")), ElementsAre("x", "y", "x"));
}

TEST_F(Spreadsheets, FindTheHeadingUnderATitleThatHoldsItsWords) {
    const LabelTable table = read(
        "Study,Patient\nfile,tumour,patient\n7,tumour,P3\nCafé,normal,p3\n\"a,b\",#N/A,q\n", "", "patient");
    EXPECT_THAT(labels(table), ElementsAre("tumour", "-", "normal"));
    EXPECT_EQ(table.find("sub/Café.JPG", 0)->group, "P3");
    EXPECT_THAT(refusal("file,tumour,patient\n7,tumour,p\n"), HasSubstr("tumour or patient"));
}

TEST_F(Spreadsheets, WhatIsAmbiguousIsRefusedByItsCause) {
    EXPECT_THAT(refusal("7,x\n007.png,y\n"), HasSubstr("rows 1 and 2 both name '007.png'"));
    EXPECT_THAT(refusal("f,l,g\n7,x,p\nCafé,x,\n", "l", "g"),
                HasSubstr("row 3 has nothing in the column 'g'"));
    EXPECT_THAT(refusal("7,x\nCaf\xE9,y\n"), HasSubstr("CSV UTF-8"));
    EXPECT_THAT(refusal("7,x\nCafé,\"y\n"), HasSubstr("row 2 has a quotation mark"));
    EXPECT_THAT(refusal("one,x\ntwo,y\n"), HasSubstr("such as '007.png'"));
    EXPECT_THAT(refusal("7,brick\nCafé,Brick\n"), HasSubstr("spell them alike"));
    EXPECT_THAT(refusal("7,1\nCafé,1.0\n"), HasSubstr("spell them alike"));
    EXPECT_THAT(refusal("file,label,rater\n7,,x\n"), HasSubstr("'label' has no label"));
    EXPECT_THAT(refusal(""), HasSubstr("needs a column"));
}

}  // namespace
}  // namespace scatterscope::test
