#include <map>
#include <set>

#include "tests/app/cli_fixture.h"
#include "tests/support/arrays.h"

namespace scatterscope::test {
namespace {

using testing::HasSubstr;

TEST_F(Cli, BenchSweepsAGridAndWritesATrace) {
    ASSERT_EQ(run("bench --shape 1x1x8x8 -s scatter:L=2 --sweep batch=1,2 --sweep scatter.J=1,5 --rounds 3 "
                  "-o p.json --trace t.json"),
              0)
        << errors();
    const auto runs = json("p.json")["runs"];
    ASSERT_EQ(runs.size(), 4U);
    EXPECT_EQ(runs[2]["shape"][0], 2);
    EXPECT_THAT(runs[3]["skipped"].get<std::string>(), HasSubstr("J=5 is too large"));
    EXPECT_GT(json("p.json")["machine"]["peak_gflops"], 0);
    EXPECT_THAT(output(),
                testing::ContainsRegex(
                    "Median .*Stages .*First call .*Copies .*GFLOP.*Accuracy .*J=1, 8×8, batch 2, cpu"));
    std::map<int, double> ends;
    std::set<int> processes;
    for (const auto trace = json("t.json"); const auto& event : trace["traceEvents"]) {
        if (event["ph"] == "X") {
            EXPECT_GE(event["ts"], std::exchange(ends[event["tid"]],
                                                 event["ts"].get<double>() + event["dur"].get<double>()));
            processes.insert(event["pid"].get<int>());
        }
    }
    EXPECT_THAT(processes, testing::ElementsAre(1, 3));
}

TEST_F(Cli, BenchRefusesABaselineThatWouldBeSkipped) {
    EXPECT_EQ(run("bench --shape 1x1x8x8 -s scatter --sweep scatter.J=1,2,7 --rounds 1 --baseline 3"), 2);
    EXPECT_THAT(errors(), testing::AllOf(HasSubstr("#3 cannot be the baseline"), HasSubstr("J=7")));
    EXPECT_EQ(output(), "");
}

TEST_F(Cli, BenchNamesItsRunsItsBaselineAndWhatFitsABudget) {
    ASSERT_EQ(run("bench --shape 1x1x16x16 -s scatter:L=2 --sweep size=16,32 --sweep scatter.J=1,2 --seconds "
                  "0.005 --name small --baseline 2 --budget 1e6 --stages -o p.json"),
              0)
        << errors();
    EXPECT_THAT(output(), testing::AllOf(HasSubstr("#1 small"), HasSubstr("ratio to #2"),
                                         HasSubstr("The baseline is #2 scatter, J=2, 16×16"),
                                         HasSubstr("      scale 0"), HasSubstr("stage, for one image"),
                                         testing::ContainsRegex("\nJ=2 +[0-9.e-]+ ms ✓ +[0-9.e-]+ ms ✓")));
    EXPECT_EQ(json("p.json")["baseline"], 2);
    for (const char* const refused : {"--baseline 2", "--name a --name b", "--seconds nan", "--seconds 0",
                                      "--budget -1", "--seconds 1 --rounds 3", "--non-finite mask"}) {
        EXPECT_EQ(run(std::string("bench --shape 1x1x8x8 -s scatter ") + refused), 2) << refused;
    }
}

TEST_F(Cli, BenchTriesItsOwnAdvice) {
    ASSERT_EQ(run("bench --shape 1x1x228x228 -s scatter:L=2 --threads 1 --rounds 5 --try-advice -o p.json"),
              0)
        << errors();
    EXPECT_THAT(output(),
                testing::ContainsRegex("236 = 2²·59.*This changes the numbers.*It was tried as #2"));
    EXPECT_GT(json("p.json")["runs"][1]["shape"][3], 228);
}

TEST_F(Cli, BenchHonoursAMask) {
    Tensor image = random_tensor({16, 16}, DType::Float32, 1);
    image.values<float>()[5] = NAN;
    folder.write("holes.npy", image);
    ASSERT_EQ(run("bench holes.npy --non-finite mask -s scatter:L=2 --rounds 1 -o p.json"), 0) << errors();
    EXPECT_EQ(json("p.json")["runs"][0]["masked"], true);
    EXPECT_EQ(json("p.json")["runs"][0]["stages"][0]["name"], "mask");
    ASSERT_EQ(run("bench --shape 3x2x16x16 --mask holes.npy -s scatter:L=2,average=global --backward "
                  "--rounds 1 -o q.json"),
              0)
        << errors();
    EXPECT_EQ(json("q.json")["runs"][0]["stages"][0]["name"], "mask");
}

TEST_F(Cli, CompareFailsWhenACaseIsNoLongerTimed) {
    ASSERT_EQ(run("bench --shape 1x1x8x8 -s scatter:L=1 --sweep scatter.J=1,2 --rounds 3 -o old.json"), 0);
    nlohmann::json profile = json("old.json");
    profile["runs"][1]["skipped"] = "out of memory";
    folder.write("skipped.json", profile.dump());
    profile["runs"].erase(1);
    folder.write("lacking.json", profile.dump());
    for (const std::string name : {"skipped.json", "lacking.json"}) {
        EXPECT_EQ(run("compare old.json " + name + " --fail-above 50"), 1);
        EXPECT_THAT(errors(), HasSubstr("skipped or lacks 1 run"));
        EXPECT_EQ(run("compare " + name + " old.json --fail-above 50"), 0);
        EXPECT_EQ(run("compare old.json " + name + " --stages"), 0);
        EXPECT_THAT(output(), HasSubstr("filter and periodize"));
    }
}

TEST_F(Cli, BenchRunsAPreset) {
    ASSERT_EQ(run("bench --preset resize --rounds 1 -o p.json"), 0) << errors();
    EXPECT_EQ(json("p.json")["runs"].size(), 2U);
    EXPECT_EQ(run("bench --preset none"), 2);
    EXPECT_THAT(errors(), HasSubstr("scatter-32"));
}

TEST_F(Cli, CompareFailsOnlyAboveItsLimit) {
    const auto write = [&](const char* name, int threads, const std::vector<double>& samples) {
        const nlohmann::json one{{"backend", "cpu"},
                                 {"threads", threads},
                                 {"shape", {1, 1, 8, 8}},
                                 {"steps", {"scatter"}},
                                 {"samples_ms", samples}};
        folder.write(
            name, nlohmann::json{{"format", "scatterscope-profile"}, {"version", 1}, {"runs", {one}}}.dump());
    };
    write("old.json", 2, {10, 10.1, 10.2});
    write("new.json", 2, {12, 12.12, 12.2});
    write("other.json", 1, {1, 1, 1});
    EXPECT_EQ(run("compare old.json new.json"), 0);
    EXPECT_THAT(output(), testing::ContainsRegex("slower +.20.0%"));
    EXPECT_EQ(run("compare old.json new.json --fail-above 25"), 0);
    EXPECT_EQ(run("compare old.json new.json --fail-above 15"), 1);
    EXPECT_EQ(run("compare new.json old.json --fail-above 0"), 0);
    EXPECT_THAT(output(), HasSubstr("faster"));
    for (const char* const refused :
         {"old.json other.json", "old.json absent.json", "old.json", "old.json new.json --fail-above nan"}) {
        EXPECT_EQ(run(std::string("compare ") + refused), 2) << refused;
    }
}

}  // namespace
}  // namespace scatterscope::test
