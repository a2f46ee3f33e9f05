#include <fmt/format.h>

#include <csignal>
#include <future>

#include "engine/io/array_export.h"
#include "engine/io/description.h"
#include "tests/app/cli_fixture.h"

namespace scatterscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Writing : public Cli {
protected:
    Writing() {
        std::filesystem::create_directory(folder / "in");
        folder.write("in/a.npy", random_tensor({8, 8}, DType::Float32, 1));
        folder.write("in/b.npy", random_tensor({8, 8}, DType::Float32, 2));
    }

    void expect_kept(const std::string& name, const std::string& command) {
        const std::string before = read_file(folder / name);
        const std::vector<std::string> names = folder.names();
        EXPECT_EQ(run(command), 2) << command;
        EXPECT_THAT(errors(), HasSubstr("would be lost"));
        std::string message = errors();
        std::ranges::replace(message, '\\', '/');  // Windows's separator.
        EXPECT_THAT(message, HasSubstr(name));
        EXPECT_EQ(read_file(folder / name), before) << command;
        EXPECT_EQ(folder.names(), names);
    }

    [[nodiscard]] bool belongs(const std::string& description, const std::string& data) const {
        const Fingerprint found = Fingerprint::of(folder / data, {});
        const nlohmann::json recorded = json(description)["data"];
        return recorded["bytes"] == found.bytes && recorded["crc32"] == found.crc32;
    }
};

TEST_F(Writing, ADescriptionReplacesOnlyItsOwnKind) {
    ASSERT_EQ(run("bench --shape 1x1x8x8 -s scatter --rounds 1 -o profile.json"), 0) << errors();
    folder.write("notes.json", R"({"mine": true})");
    for (const std::string stem : {"profile", "notes"}) {
        expect_kept(stem + ".json", fmt::format("run in/a.npy -o {}.npy", stem));
        expect_kept(stem + ".json", fmt::format("features in -o {}.csv", stem));
    }
    ASSERT_EQ(run("export in/a.npy -o maps"), 0);
    expect_kept("maps/manifest.json", "run in/a.npy -o maps/manifest.npy");
    for (const char* const input : {"a", "b"}) {
        EXPECT_EQ(run(fmt::format("run in/{}.npy -o out.npy", input)), 0) << errors();
        EXPECT_TRUE(belongs("out.json", "out.npy"));
    }
}

TEST_F(Writing, AProfileOrTraceNeverReplacesAPicture) {
    folder.write("cat.png", read_file(photograph));
    expect_kept("cat.png", "bench --shape 1x1x8x8 -s scatter -o cat.png");
    expect_kept("cat.png", "bench --shape 1x1x8x8 -s scatter --trace cat.png");
    for (int time = 0; time < 2; ++time) {
        EXPECT_EQ(run("bench --shape 1x1x8x8 -s scatter --rounds 1 -o my.profile"), 0) << errors();
    }
}

TEST_F(Writing, NoOutputReplacesTheDescriptionOfOtherData) {
    ASSERT_EQ(run("features in -o t.csv"), 0) << errors();
    ASSERT_EQ(run("features in -o t.npy"), 0) << errors();
    ASSERT_EQ(run("export in/a.npy -o maps"), 0) << errors();
    ASSERT_EQ(run("run in/a.npy -o sorted.npy"), 0) << errors();
    folder.write("sorted.json", json("sorted.json").dump());  // Its format is no longer its first key.
    for (const std::string name : {"t.json", "t.csv.json", "maps/manifest.json", "sorted.json"}) {
        expect_kept(name, "score in -o " + name);
        expect_kept(name, "bench --shape 1x1x8x8 -s scatter -o " + name);
        expect_kept(name, "bench --shape 1x1x8x8 -s scatter --trace " + name);
    }
}

TEST_F(Writing, ANumberedImageReplacesOnlyAnEarlierOneThatIsUnchanged) {
    const std::string command = "synthesize in/a.npy -s scatter:J=1 --iterations 1 --count 2 -o fur.png";
    folder.write("fur-1.png", read_file(photograph));
    expect_kept("fur-1.png", command);
    std::filesystem::remove(folder / "fur-1.png");
    for (const char* const seed : {" --seed 1", " --seed 5"}) {
        EXPECT_EQ(run(command + seed), 0) << errors();
    }
    folder.write("fur-2.png", read_file(photograph));
    expect_kept("fur-2.png", command);
}

TEST_F(Writing, ALongDescriptionIsReadInTimeProportionalToItsLength) {
    Json description = versioned_json(array_format, 1);
    const auto seconds_for = [&](std::size_t paths) {
        description["paths"] = Json::array_t(paths, Json{{"order", 1}});
        folder.write("long.json", description.dump());
        const std::clock_t start = std::clock();
        EXPECT_TRUE(describes(folder / "long.json", folder / "long.npy"));
        return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    };
    EXPECT_LT(seconds_for(100'000), 60 * seconds_for(5'000));
}

TEST_F(Writing, AnExportReplacesOnlyWhatExportsWrote) {
    for (const std::string name : {"manifest.json", "mosaic.png", "c0.png"}) {
        folder.write(name, "mine");
        expect_kept(name, "export in/a.npy -o .");
        std::filesystem::remove(folder / name);
    }
    for (const char* const arguments :
         {"a.npy -s scatter:L=2", "a.npy -s scatter:L=1", "b.npy -s scatter:L=2"}) {
        EXPECT_EQ(run(fmt::format("export in/{} -o maps", arguments)), 0) << errors();
    }
    folder.write("maps/mosaic.png", "with my arrows on it");
    expect_kept("maps/mosaic.png", "export in/a.npy -o maps");
}

TEST_F(Writing, AnExportWithoutFingerprintsCanStillBeReplaced) {
    folder.write("manifest.json", R"({"format": "scatterscope-array", "version": 1, "images": []})");
    folder.write("mosaic.png", "earlier");
    folder.write("c0.png", "earlier");
    EXPECT_EQ(run("export in/a.npy -o ."), 0) << errors();
}

TEST_F(Writing, BothKindsOfTableKeepTheirOwnDescriptions) {
    for (const char* const rest :
         {"1/2 -o p1.csv", "2/2 -o p2.csv", "1/2 --reduce log -o p1.npy", "2/2 --reduce log -o p2.npy"}) {
        ASSERT_EQ(run(fmt::format("features in -s scatter --shard {}", rest)), 0) << errors();
    }
    EXPECT_TRUE(belongs("p1.json", "p1.npy") && belongs("p1.csv.json", "p1.csv"));
    for (const auto& [kind, reduction] : {std::pair{"csv", "mean"}, {"npy", "log"}}) {
        ASSERT_EQ(run(fmt::format("merge p1.{0} p2.{0} -o all.{0}", kind)), 0) << errors();
        EXPECT_EQ(json("all.json")["settings"]["reduce"], reduction);
    }
    ASSERT_EQ(run("features in -s scatter --shard 1/2 -o p1.csv"), 0);
    EXPECT_TRUE(belongs("p1.json", "p1.csv") && belongs("p1.npy.json", "p1.npy"));
    EXPECT_FALSE(std::filesystem::exists(folder / "p1.csv.json"));
    folder.write("p1.npy", read_file(folder / "p2.npy"));
    EXPECT_EQ(run("merge p1.npy p2.npy -o all.npy"), 2);
    EXPECT_THAT(errors(), HasSubstr("not the table that its description is of"));
}

TEST_F(Writing, ATableDoesNotHideTheImageThatSharesItsName) {
    for (int time = 0; time < 2; ++time) {
        ASSERT_EQ(run("features in -o in/a.csv"), 0) << errors();
        EXPECT_THAT(json("in/a.json")["files"], ElementsAre("a.npy", "b.npy"));
    }
}

TEST_F(Writing, RunsAtOnceToOneNameLeaveAMatchingPair) {
    for (int trial = 0; trial < 100; ++trial) {
        const auto write = [&](std::uint32_t seed) {
            export_array({.values = random_tensor({1, 1, 4, 4}, DType::Float32, seed)}, {},
                         folder / "out.npy", {});
        };
        std::array runs{std::async(std::launch::async, write, 1), std::async(std::launch::async, write, 2)};
        std::ranges::for_each(runs, &std::future<void>::get);
        ASSERT_TRUE(belongs("out.json", "out.npy")) << trial;
    }
}

TEST_F(Writing, AHangUpIsAnInterruptUnlessItIsIgnored) {
    folder.write("slow.npy", random_tensor({16, 1, 256, 256}, DType::Float32, 1));
    const std::string command = "run slow.npy -s scatter:J=4 --backend reference -o out.npy";
    EXPECT_EQ(run(command, "timeout --preserve-status -s HUP 0.5"), 1);
    EXPECT_THAT(errors(), HasSubstr("interrupted"));
    EXPECT_THAT(folder.names(), ElementsAre("in", "slow.npy"));
    EXPECT_EQ(run(command, "timeout --preserve-status -s HUP -k 0.3 0.5 nohup"), 128 + SIGKILL);
}

}  // namespace
}  // namespace scatterscope::test
