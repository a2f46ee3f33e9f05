#include <fmt/format.h>

#include "engine/io/input.h"
#include "tests/app/cli_fixture.h"
#include "tests/support/fields.h"

namespace scatterscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Synthesize : public Cli {
protected:
    Synthesize() { folder.write("field.npy", log_normal_fields(1, 32, 1)); }

    [[nodiscard]] Tensor read(const std::string& name) const { return read_image(folder / name, {}).values; }
};

TEST_F(Synthesize, APhotographComesBackFromItsMaps) {
    ASSERT_EQ(
        run(fmt::format("synthesize {} -s resize:size=64,antialias=true -s scatter:J=2 --iterations 100 "
                        "-o cat.png",
                        photograph)),
        0)
        << errors();
    ASSERT_EQ(run(fmt::format("run {} -s resize:size=64,antialias=true -o small.npy", photograph)), 0);
    const std::vector<double> wanted = values_of(read("small.npy"));
    double squares = 0;
    for (Index at = 0; const double value : values_of(read("cat.png"))) {
        squares += std::pow(value - wanted.at(at++), 2);
    }
    const double psnr_db = 10 * std::log10(3 * 64 * 64 / squares);
    const nlohmann::json described = json("cat.json")["synthesis"];
    EXPECT_GT(psnr_db, 28);
    EXPECT_NEAR(described["runs"][0]["psnr_db"],
                psnr_db + 20 * std::log10(std::ranges::max(wanted) - std::ranges::min(wanted)), 0.2);
    EXPECT_EQ(described["kind"], "reconstruction");
    EXPECT_EQ(described["runs"][0]["loss"].size(), 101);
}

TEST_F(Synthesize, AFaintImageGetsItsOwnPeakAndRange) {
    std::vector<double> psnr_db;
    for (const float gain : {0x1p-6F, 0x1p-16F}) {
        Tensor faint = log_normal_fields(1, 32, 1);
        std::ranges::for_each(faint.values<float>(), [gain](float& value) { value *= gain; });
        folder.write("faint.npy", faint);
        ASSERT_EQ(run("synthesize faint.npy -s scatter --iterations 20 -o made.png"), 0) << errors();
        psnr_db.push_back(json("made.json")["synthesis"]["runs"][0]["psnr_db"]);
        EXPECT_GT(std::ranges::max(values_of(read("made.png"))), 0.1);
    }
    EXPECT_NEAR(psnr_db[0], psnr_db[1], 0.1);
}

TEST_F(Synthesize, EachOfSeveralTexturesIsThatOfItsSeed) {
    const std::string command = "synthesize field.npy -s covariance --size 24x40 --iterations 5 ";
    ASSERT_EQ(run(command + "--count 2 --seed 4 -o all.npy"), 0) << errors();
    ASSERT_EQ(run(command + "--count 2 --seed 4 -o each.tif"), 0) << errors();
    ASSERT_EQ(run(command + "--seed 5 -o one.tif"), 0) << errors();
    EXPECT_THAT(folder.names(), ElementsAre("all.json", "all.npy", "each-1.json", "each-1.tif", "each-2.json",
                                            "each-2.tif", "field.npy", "one.json", "one.tif"));
    EXPECT_EQ(read_file(folder / "each-2.tif"), read_file(folder / "one.tif"));
    const Tensor all = read("all.npy");
    ASSERT_EQ(all.shape(), (Shape{2, 1, 24, 40}));
    const Tensor one = read("one.tif");
    EXPECT_TRUE(std::ranges::equal(all.plane<float>(1), one.plane<float>(0)));
    EXPECT_EQ(json("all.json")["synthesis"]["runs"][1], json("one.json")["synthesis"]["runs"][0]);
}

TEST_F(Synthesize, AnInterruptKeepsTheBestImageAndSaysSo) {
    folder.write("large.npy", log_normal_fields(1, 256, 1));
    EXPECT_EQ(run("synthesize large.npy -s scatter:J=3 --iterations 100000 -o out.npy",
                  "timeout --foreground --preserve-status -s INT 2"),
              1);
    EXPECT_THAT(errors(), HasSubstr("the best image so far is kept"));
    const nlohmann::json kept = json("out.json")["synthesis"]["runs"][0];
    EXPECT_EQ(kept["ending"], "stopped");
    EXPECT_LT(kept["loss"].back(), kept["loss"].front());
    EXPECT_EQ(read("out.npy").shape(), (Shape{1, 1, 256, 256}));
}

TEST_F(Synthesize, AnInterruptReplacesNothing) {
    folder.write("large.npy", log_normal_fields(1, 256, 1));
    ASSERT_EQ(run("synthesize field.npy -s scatter --iterations 2 -o out.npy"), 0) << errors();
    const std::string finished = read_file(folder / "out.npy") + read_file(folder / "out.json");
    folder.write("out-unfinished.json", "mine");
    EXPECT_EQ(run("synthesize large.npy -s scatter:J=3 --iterations 100000 -o out.npy",
                  "timeout --foreground --preserve-status -s INT 2"),
              1);
    EXPECT_EQ(read_file(folder / "out.npy") + read_file(folder / "out.json"), finished);
    EXPECT_THAT(output(), HasSubstr("wrote out-unfinished2.npy"));
    EXPECT_EQ(json("out-unfinished2.json")["synthesis"]["runs"][0]["ending"], "stopped");
}

TEST_F(Synthesize, ARefusalNamesItsCauseAndWritesNothing) {
    folder.write("flat.npy", tensor_of({8, 8}, std::vector<double>(64, 0.5)));
    folder.write("two.npy", random_tensor({1, 2, 8, 8}, DType::Float32, 1));
    for (const auto& [arguments, cause] : {std::pair{"field.npy -s net -o o.npy", "no gradient"},
                                           {"field.npy -s scatter --size 64 -o o.npy", "local maps"},
                                           {"field.npy -s covariance --size 0x8 -o o.npy", "--size"},
                                           {"field.npy -s covariance --size 100000 -o o.npy", "size"},
                                           {"field.npy -s scatter --count 0 -o o.npy", "--count"},
                                           {"flat.npy -s scatter -o o.npy", "constant"},
                                           {"two.npy -s scatter -o o.png", "one plane or three"},
                                           {"field.npy two.npy -s covariance -o o.npy", "channels"},
                                           {"field.npy -s scatter -o o.jpg", ".png"},
                                           {"field.npy -s scatter -o field.npy", "field.npy"}}) {
        EXPECT_EQ(run(fmt::format("synthesize {}", arguments)), 2) << arguments;
        EXPECT_THAT(errors(), HasSubstr(cause)) << arguments;
    }
    EXPECT_THAT(folder.names(), ElementsAre("field.npy", "flat.npy", "two.npy"));
}

}  // namespace
}  // namespace scatterscope::test
