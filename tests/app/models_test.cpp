#include <fmt/format.h>

#include <fstream>

#include "engine/io/csv.h"
#include "engine/io/npy.h"
#include "engine/study/data_set.h"
#include "tests/app/cli_fixture.h"
#include "tests/support/fields.h"

namespace scatterscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Models : public Cli {
protected:
    Models() {
        for (const char* const name : {"in", "new"}) {
            std::filesystem::create_directory(folder / name);
        }
    }

    /// Files of two classes, whose labels a spreadsheet would take for a formula and for two cells.
    void write_stripes(int count = 40) {
        std::string table = "file;kind\n";
        for (int number = 0; number < count; ++number) {
            folder.write(fmt::format("in/{}.npy", number), stripes(16, 16, number % 2 == 0 ? 0 : 16, ++seed));
            table += fmt::format("{};{}\n", number, number % 2 == 0 ? "=level" : "up, right");
        }
        folder.write("labels.csv", table);
    }

    void train(const std::string& options = {}) {
        write_stripes();
        ASSERT_EQ(run("train in --labels labels.csv -s scatter:L=4 -o model.json " + options), 0) << errors();
    }

    [[nodiscard]] std::vector<CsvRow> csv(const std::string& name) const {
        std::vector<CsvRow> rows;
        std::ifstream file(folder / name);
        for_each_csv_row(file, ',', [&](const CsvRow& row) { rows.push_back(row); });
        return rows;
    }

    [[nodiscard]] std::vector<double> array(const std::string& name) const {
        return values_of(read_npy(folder / name, DType::Float64));
    }

    /// The share of a map of 64 by 96 that has `left` in its first 48 columns and the other class in the
    /// rest.
    [[nodiscard]] double share_right(const std::string& name, double left) const {
        const std::vector<double> map = array(name);
        double right = 0;
        for (std::size_t pixel = 0; pixel < map.size(); ++pixel) {
            right += map[pixel] == (pixel % 96 < 48 ? left : 1 - left) ? 1 : 0;
        }
        return right / (64 * 96);
    }

    std::uint32_t seed = 0;
};

TEST_F(Models, LabelNewImagesAndNameThoseThatAreUnlikeOrUnusable) {
    train();
    EXPECT_EQ(json("model.json")["score"]["accuracy"], 1);
    EXPECT_THAT(read_file(folder / "model.json"), testing::Not(HasSubstr(".npy")));
    folder.write("new/a.npy", stripes(16, 16, 16, 100));
    folder.write("new/b.npy", stripes(20, 24, 0, 101));
    folder.write("new/colour.npy", random_tensor({1, 3, 16, 16}, DType::Float32, 1));
    folder.write("new/stars.npy", star_field(16));
    EXPECT_EQ(run("predict model.json new -o new.csv"), 1);
    EXPECT_THAT(errors(),
                testing::AllOf(HasSubstr("'colour.npy' has 3 channels"), HasSubstr("'stars.npy' is unlike"),
                               testing::Not(HasSubstr("'a.npy'"))));
    const std::vector<CsvRow> rows = csv("new.csv");
    ASSERT_EQ(rows.size(), 4U);
    EXPECT_THAT(rows[0], ElementsAre("file", "label", "'=level", "up, right"));
    EXPECT_EQ(rows[1][1], "up, right");
    EXPECT_EQ(rows[2][1], "'=level");
    EXPECT_THAT(std::stod(rows[1][3]), testing::AllOf(testing::Gt(0.8), testing::Lt(0.9999)));
    EXPECT_NEAR(std::stod(rows[1][2]) + std::stod(rows[1][3]), 1, 1e-6);
    EXPECT_EQ(run("predict model.json new --colour grey -o new.csv"), 0) << errors();
}

TEST_F(Models, MapAScenePlaceByPlaceWhateverTheSteps) {
    folder.write("scene.npy", stripes(64, 96, 48, 100));
    for (const char* const options : {"", "-s pool:mode=avg,size=2 --reduce none", "--dtype float64"}) {
        train(options);
        ASSERT_EQ(run("predict model.json scene.npy --map -o map.npy"), 0) << errors();
        EXPECT_GT(share_right("map.npy", 1), 0.95) << options;
    }
    EXPECT_EQ(json("map.json")["classes"], json("model.json")["classes"]);
    EXPECT_EQ(json("map.json")["shape"], (std::vector{64, 96}));
    EXPECT_EQ(run("predict model.json scene.npy --map -o model.npy"), 2)
        << "its description would replace the model";
    ASSERT_EQ(run("predict model.json scene.npy -o scene.csv"), 0);
    EXPECT_THAT(errors(), HasSubstr("'scene.npy' is unlike"));
    folder.write("small.npy", stripes(8, 8, 0, 1));
    EXPECT_EQ(run("predict model.json small.npy --map -o map.npy"), 2);
    EXPECT_THAT(errors(), HasSubstr("smaller than a patch of 16x16"));
}

TEST_F(Models, AHoleInASceneGetsNoClass) {
    train();
    Tensor scene = stripes(64, 96, 48, 100);
    std::ranges::fill(scene.values<float>().first(std::size_t{30} * 96), NAN);
    folder.write("scene.npy", scene);
    ASSERT_EQ(run("predict model.json scene.npy --non-finite mask --map -o map.npy"), 0) << errors();
    const std::vector<double> map = array("map.npy");
    EXPECT_THAT((std::array{map[5 * 96 + 10], map[55 * 96 + 10], map[55 * 96 + 80]}), ElementsAre(-1, 1, 0));
}

TEST_F(Models, StrokesClassifyTheirImageEvenAfterAResize) {
    folder.write("scene.npy", stripes(64, 96, 48, 100));
    std::string strokes(std::size_t{64} * 96, '\0');
    strokes.replace(20 * 96 + 5, 30, 30, 7).replace(40 * 96 + 70, 10, 10, 3);
    folder.write("strokes.pgm", "P5 96 64 255\n" + strokes);
    for (const std::string resize : {"", "-s resize:scale=2"}) {
        ASSERT_EQ(run("train scene.npy --strokes strokes.pgm " + resize + " -s scatter:L=4 -o model.json"), 0)
            << errors();
        EXPECT_THAT(json("model.json")["classes"], ElementsAre("3", "7"));
        ASSERT_EQ(run("predict model.json scene.npy --map -o map.npy"), 0) << errors();
        EXPECT_GT(share_right("map.npy", 1), 0.93) << resize;
    }
    std::ranges::replace(strokes, '\0', '\xFF');
    folder.write("strokes.pgm", "P5 96 64 255\n" + strokes);
    ASSERT_EQ(run("train scene.npy --strokes strokes.pgm -s scatter -o model.json"), 0) << errors();
    EXPECT_THAT(output(), HasSubstr("2 classes apart (3, 7)"));
    folder.write("strokes.pgm", "P5 2 1 255\nab");
    EXPECT_EQ(run("train scene.npy --strokes strokes.pgm -s scatter -o model.json"), 2);
    EXPECT_THAT(errors(), HasSubstr("the image's size, 64x96"));
}

TEST_F(Models, AnomaliesAreRankedAndPlacedAndGoodImagesStayUnderOne) {
    for (int number = 0; number < 6; ++number) {
        folder.write(fmt::format("in/{}.npy", number), stripes(64, 64, 0, ++seed));
        Tensor image = stripes(64, 64, 0, ++seed);
        for (Index row = 40; row < 52 && number == 3; ++row) {
            std::ranges::fill(image.values<float>().subspan(row * 64 + 10, 12), 0.5F);
        }
        folder.write(fmt::format("new/{}.npy", number), image);
    }
    ASSERT_EQ(run("train in --anomaly -s scatter:L=4 -o model.json"), 0) << errors();
    ASSERT_EQ(run("predict model.json new -o ranked.csv"), 0) << errors();
    const std::vector<CsvRow> rows = csv("ranked.csv");
    EXPECT_EQ(rows[1][0], "3.npy");
    EXPECT_GT(std::stod(rows[1][1]), 1.5);
    EXPECT_LT(std::stod(rows[2][1]), 1);
    ASSERT_EQ(run("predict model.json new/3.npy --map -o map.npy"), 0) << errors();
    const std::vector<double> map = array("map.npy");
    const Index highest = std::ranges::max_element(map) - map.begin();
    EXPECT_THAT((std::array{highest / 64 - 46, highest % 64 - 16}),
                testing::Each(testing::AllOf(testing::Ge(-6), testing::Le(6))));
}

TEST_F(Models, ADamagedForeignOrNewerOneIsRefusedByItsCause) {
    train();
    const auto refusal = [&](const std::string& text) {
        folder.write("bad.json", text);
        EXPECT_EQ(run("predict bad.json in -o out.csv"), 2);
        EXPECT_FALSE(exists(folder / "out.csv"));
        return errors();
    };
    const auto with = [&](const char* place, const nlohmann::json& value) {
        nlohmann::json model = json("model.json");
        model[nlohmann::json::json_pointer(place)] = value;
        return model.dump();
    };
    EXPECT_THAT(refusal(read_file(folder / "model.json").substr(0, 900)), HasSubstr("damaged or not JSON"));
    EXPECT_THAT(refusal("{\"weights\": []}"), HasSubstr("not a scatterscope-model file"));
    EXPECT_THAT(refusal(with("/format", "scatterscope-scores")), HasSubstr("but a scatterscope-scores file"));
    EXPECT_THAT(refusal(with("/version", 2)), HasSubstr("from a newer Scatterscope"));
    EXPECT_THAT(refusal(with("/classifier/weights", {1, 2})), HasSubstr("'weights' does not fit"));
    EXPECT_THAT(refusal(with("/classifier/weights/3", 0.5)), HasSubstr("not those that were trained"));
    EXPECT_THAT(refusal(with("/steps/0", "scatter:L=4,border=zero")),
                HasSubstr("not those that were trained"));
    folder.write("renamed.json", with("/classes/0", "flat"));
    ASSERT_EQ(run("predict renamed.json in/0.npy -o out.csv"), 0) << errors();
    EXPECT_EQ(csv("out.csv")[1][1], "flat");
}

TEST_F(Models, OneOfVersionOneGivesTheSameAnswers) {
    const std::string files = version_1_files;
    ASSERT_EQ(run(fmt::format("predict {0}/model.json {0}/stripes -o out.csv", files)), 0) << errors();
    std::filesystem::copy(files + "/predictions.csv", folder / "then.csv");
    const std::vector<CsvRow> then = csv("then.csv");
    const std::vector<CsvRow> now = csv("out.csv");
    ASSERT_EQ(now.size(), 3U);
    for (const int row : {1, 2}) {
        EXPECT_EQ(now[row][1], then[row][1]);
        EXPECT_NEAR(std::stod(now[row][2]), std::stod(then[row][2]), 1e-4);
    }
}

TEST_F(Models, AWrongLabelIsTheFirstMistakeAndNoInputIsWrittenOver) {
    write_stripes();
    std::string table = read_file(folder / "labels.csv");
    folder.write("labels.csv", table.replace(table.find("\n7;up, right"), 12, "\n7;=level"));
    const std::string score = "score in --labels labels.csv -s scatter:L=4 ";
    ASSERT_EQ(run(score + "--predictions held.csv -o s.json"), 0) << errors();
    EXPECT_THAT(output(), HasSubstr("7.npy is labelled '=level', and was taken for 'up, right'"));
    EXPECT_EQ(json("s.json")["runs"][0]["mistakes"][0]["file"], "7.npy");
    EXPECT_THAT(csv("held.csv"), testing::Contains(ElementsAre("7.npy", "'=level", "up, right", testing::_,
                                                               testing::_, testing::_)));
    EXPECT_EQ(run(score + "--predictions labels.csv"), 2);
    EXPECT_EQ(run("features in --labels labels.csv -s scatter -o labels.csv"), 2);
    EXPECT_EQ(read_file(folder / "labels.csv"), table);
}

TEST_F(Models, ATablesLabelsAndGroupsSurviveShardsAndNameWhatHasNoPartner) {
    write_stripes(4);
    folder.write("in/stack.npy", random_tensor({2, 1, 16, 16}, DType::Float32, 1));
    folder.write("in/labels.csv", "file,kind,who\n0,é,p\n1,b,p\n2,b,q\nstack#1,b,r\nstack#0,é,r\ngone,b,q\n");
    const std::string features = "features in --labels in/labels.csv --group-column who -s scatter:J=1,L=1 ";
    EXPECT_EQ(run(features + "-o whole.csv"), 1);
    EXPECT_THAT(errors(), testing::AllOf(HasSubstr("'3.npy' has no label"), HasSubstr("'gone' (row 7)"),
                                         testing::Not(HasSubstr("passed over"))));
    run(features + "--shard 1/2 -o a.csv");
    run(features + "--shard 2/2 -o b.csv");
    ASSERT_EQ(run("merge a.csv b.csv -o merged.csv"), 0) << errors();
    EXPECT_EQ(read_file(folder / "merged.csv"), read_file(folder / "whole.csv"));
    EXPECT_THAT(read_file(folder / "whole.csv"), testing::AllOf(testing::StartsWith("\xEF\xBB\xBF"
                                                                                    "file,label,group,c0_S0"),
                                                                HasSubstr("\nstack.npy#0,é,r,")));
    const DataSet data = DataSet::read(folder / "merged.csv", 1e9, {});
    EXPECT_THAT(data.label_of, ElementsAre(1, 0, 0, 1, 0));
    EXPECT_THAT(data.description.groups, ElementsAre("p", "p", "q", "r", "r"));
}

TEST_F(Models, OnNoiseTheyAreNeitherRightNorConfident) {
    std::string table;
    for (int page = 0; page < 1400; ++page) {
        table += fmt::format("noise#{},{}\n", page, page % 2);
    }
    folder.write("labels.csv", table);
    folder.write("in/noise.npy", random_tensor({1400, 1, 32, 32}, DType::Float32, 1));
    folder.write("new/noise.npy", random_tensor({100, 1, 32, 32}, DType::Float32, 2));
    for (const std::string reduce : {"mean", "none"}) {
        ASSERT_EQ(run("train in --labels labels.csv -s scatter:L=4 -o model.json --reduce " + reduce), 0)
            << errors();
        EXPECT_NEAR(json("model.json")["score"]["accuracy"].get<double>(), 0.5, 0.05);
        ASSERT_EQ(run("predict model.json new -o new.csv"), 0);
        EXPECT_EQ(errors(), "");
        const std::vector<CsvRow> rows = csv("new.csv");
        std::for_each(rows.begin() + 1, rows.end(),
                      [](const CsvRow& row) { EXPECT_NEAR(std::stod(row[2]), 0.5, 0.15); });
    }
}

TEST_F(Models, PredictingHoldsNoFeatures) {
    train("--reduce none");
    folder.write("new/tall.npy", random_tensor({60'000, 1, 16, 16}, DType::Float32, 1));
    ASSERT_EQ(run("predict model.json new --memory-limit 160MB -o new.csv"), 0);
    EXPECT_LT(peak_bytes, 160e6);  // The images take 61 MB, and their features would take 96 MB.
    EXPECT_EQ(csv("new.csv").size(), 60'001U);
}

}  // namespace
}  // namespace scatterscope::test
