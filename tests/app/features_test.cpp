#include <fmt/format.h>

#include "engine/analysis/summaries.h"
#include "engine/core/text.h"
#include "engine/features/features.h"
#include "engine/features/journal.h"
#include "engine/features/labels.h"
#include "engine/io/csv.h"
#include "engine/io/npy.h"
#include "tests/app/cli_fixture.h"

namespace scatterscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Features : public Cli {
protected:
    void add(const std::string& name, const Shape& shape = {1, 1, 8, 8}) {
        std::filesystem::create_directories((folder / ("in/" + name)).parent_path());
        folder.write("in/" + name, random_tensor(shape, DType::Float32, ++seed_));
    }

    void add_many() {
        for (int number = 0; number < 30; ++number) {
            add(fmt::format("{}/{}.npy", number % 3 == 0 ? "é" : "b", number));
        }
    }

    [[nodiscard]] std::string file(const std::string& name) const { return read_file(folder / name); }

    /// As if it were stopped a little past halfway.
    void stop_a_run(const std::string& table) {
        std::atomic<bool> stop = false;
        const Job job(&stop, [&](double fraction) { stop = fraction > 0.5; });
        EXPECT_THROW(extract_features({{folder / "in"}, folder / table, {parse_steps({"scatter:L=1"})}}, job),
                     Cancelled);
    }

private:
    std::uint32_t seed_ = 0;
};

TEST_F(Features, WritesALabelledRowForEachImageOrPageWhateverItsSize) {
    add("wood/b.npy", {1, 1, 12, 9});
    add("train/brick/a.npy", {2, 1, 8, 8});
    add("top.npy");
    folder.write("in/notes.txt", "BMW and P5 are no images");
    folder.write("in/wood/.DS_Store", "x");
    folder.write("in/wood/._b.npy", "x");
    std::filesystem::create_directory_symlink("..", folder / "in/wood/loop");
    ASSERT_EQ(run("features in -s scatter:J=1,L=2 -o t.csv"), 0) << errors();
    const std::string text = file("t.csv");
    const auto lines = split(text, '\n');
    EXPECT_THAT(lines,
                ElementsAre("file,label,c0_S0,c0_S1_j0_l0,c0_S1_j0_l1", testing::StartsWith("top.npy,,0."),
                            testing::StartsWith("train/brick/a.npy#0,brick,"),
                            testing::StartsWith("train/brick/a.npy#1,brick,"),
                            testing::StartsWith("wood/b.npy,wood,"), ""));
    const Tensor maps = run_steps(read_npy(folder / "in/wood/b.npy", DType::Float32), {"scatter:J=1,L=2"});
    EXPECT_EQ(parse_number<float>(split(lines[4], ',')[3]), static_cast<float>(spatial_means(maps, 1, 1)[0]));
    EXPECT_EQ(json("t.json")["labels"][3], "wood");
    EXPECT_THAT(folder.names(), ElementsAre("in", "t.csv", "t.json"));
}

TEST_F(Features, OffersLogarithmsSummariesAndWholeMaps) {
    add("a.npy");
    const Tensor maps = run_steps(read_npy(folder / "in/a.npy", DType::Float32), {"scatter:L=2"});
    const std::vector<double> means = spatial_means(maps, 0, 9);
    // The table lies among the images, and must not become one of them.
    const auto row = [&](const std::string& reduction) {
        EXPECT_EQ(run("features in -s scatter:L=2 -o in/t.npy --reduce " + reduction), 0) << errors();
        return values_of(read_npy(folder / "in/t.npy", DType::Float32));
    };
    EXPECT_EQ(row("none"), values_of(maps));
    EXPECT_FLOAT_EQ(row("log")[0], means[0]);
    EXPECT_FLOAT_EQ(row("log")[5], std::log(means[5]));
    EXPECT_FLOAT_EQ(row("isotropic")[4], (means[5] + means[8]) / (means[6] + means[7]));
    EXPECT_THAT(json("in/t.json")["columns"],
                ElementsAre("c0_S0", "c0_s1_j0", "c0_s1_j1", "c0_s21_j0_j1", "c0_s22_j0_j1"));
}

TEST_F(Features, SkipsAndNamesWhatItCannotUseAndKeepsNamesAsText) {
    add("=cmd/é, \"x\".npy");
    add("tiny.npy", {1, 1, 2, 2});
    folder.write("in/broken.png", "no image");
    EXPECT_EQ(run("features in -s scatter:order=0 -o t.csv", "LC_ALL=de_DE.UTF-8"), 1);
    EXPECT_THAT(errors(), testing::AllOf(HasSubstr("broken.png"), HasSubstr("tiny.npy"),
                                         HasSubstr("2 files were skipped")));
    EXPECT_THAT(file("t.csv"), testing::StartsWith(std::string(byte_order_mark) +
                                                   "file,label,c0_S0\n\"'=cmd/é, \"\"x\"\".npy\",'=cmd,0."));
}

TEST_F(Features, ARefusalWritesNothing) {
    add("a.npy");
    add("b.npy", {1, 3, 12, 12});
    for (const auto& [options, message] : {std::pair{"in -s scatter -o t.csv", "--colour grey"},
                                           {"in -s scatter --colour grey --reduce none -o t.csv", "resize"},
                                           {"in -s scatter:J=9 -o t.csv", "J=9"},
                                           {"in --reduce log -o t.csv", "needs a scattering step"},
                                           {"in -o t.txt", ".csv or .npy"},
                                           {"in -o in/a.npy", "also an input"},
                                           {"absent -o t.csv", "absent"},
                                           {"in --shard 0/2 -o t.csv", "from 1 to N"}}) {
        EXPECT_EQ(run(std::string("features ") + options), 2) << options;
        EXPECT_THAT(errors(), HasSubstr(message));
        EXPECT_THAT(folder.names(), ElementsAre("in"));
    }
}

TEST_F(Features, ResumesAfterAStopOrATornRecordAndRereadsWhatChanged) {
    add_many();
    stop_a_run("t.csv");
    EXPECT_EQ(run("features in -s scatter:L=2 -o t.csv --resume"), 2);
    std::filesystem::resize_file(folder / ".t.csv.progress", file(".t.csv.progress").size() - 5);
    ASSERT_EQ(run("features in -s scatter:L=1 -o t.csv --resume"), 0) << errors();
    EXPECT_THAT(output(), HasSubstr("15 files were already done"));
    ASSERT_EQ(run("features in -s scatter:L=1 -o whole.csv"), 0);
    EXPECT_EQ(file("t.csv"), file("whole.csv"));

    stop_a_run("t.csv");
    add("b/10.npy", {1, 1, 9, 9});
    ASSERT_EQ(run("features in -s scatter:L=1 -o t.csv --resume"), 0);
    ASSERT_EQ(run("features in -s scatter:L=1 -o whole.csv"), 0);
    EXPECT_EQ(file("t.csv"), file("whole.csv"));
}

TEST_F(Features, AStoppedRunIsNeverLostNorJoinedWithAnotherFolder) {
    namespace fs = std::filesystem;
    add_many();
    stop_a_run("t.csv");
    const std::string journal = file(".t.csv.progress");
    fs::rename(folder / "in", folder / "first");
    add_many();
    for (const fs::path& image : fs::recursive_directory_iterator(folder / "in")) {
        last_write_time(image, last_write_time(folder / "first" / image.lexically_relative(folder / "in")));
    }
    fs::rename(folder / "in", folder / "second");
    for (const char* const other :
         {"first -s scatter:L=2", "second -s scatter:L=1", "second -s scatter:L=1 --resume"}) {
        EXPECT_EQ(run(fmt::format("features {} -o t.csv", other)), 2) << other;
        EXPECT_THAT(errors(), HasSubstr("has its rows in '.t.csv.progress'"));
        EXPECT_EQ(file(".t.csv.progress"), journal);
    }
    ASSERT_EQ(run("features first -s scatter:L=1 -o t.csv"), 0) << errors();
    EXPECT_THAT(output(), HasSubstr("16 files were already done"));

    folder.write(".t.csv.progress", journal);
    fs::rename(folder / "second", folder / "in");
    ASSERT_EQ(run("features in -s scatter:L=1 -o t.csv --resume"), 0) << errors();
    ASSERT_EQ(run("features in -s scatter:L=1 -o whole.csv"), 0);
    EXPECT_EQ(file("t.csv"), file("whole.csv"));
}

TEST_F(Features, AJournalWithoutHeadingsAsTheFirstReleaseWroteItGoesOn) {
    add_many();
    stop_a_run("t.csv");
    {
        Journal stopped(folder / "t.csv");
        Journal released(folder / "old.csv");
        released.append({stopped.next().value_or(Journal::Record{}).identity});
        while (const std::optional record = stopped.next()) {
            std::ignore = record->rows > 0 ? released.append(*record) : 0;
        }
    }
    ASSERT_EQ(run("features in -s scatter:L=1 -o old.csv --resume"), 0) << errors();
    EXPECT_THAT(output(), HasSubstr("16 files were already done"));
    ASSERT_EQ(run("features in -s scatter:L=1 -o whole.csv"), 0);
    EXPECT_EQ(file("old.csv"), file("whole.csv"));
}

TEST_F(Features, MergeKnowsAFolderByItsContentsAndNotByItsPath) {
    add_many();
    std::filesystem::copy(folder / "in", folder / "copy", std::filesystem::copy_options::recursive);
    ASSERT_EQ(run("features in --shard 1/2 -o part1.csv"), 0);
    const auto merge_with = [&](const std::string& input) {
        EXPECT_EQ(run("features --shard 2/2 -o part2.csv " + input), 0);
        return run("merge part?.csv -o t.csv");
    };
    EXPECT_EQ(merge_with("copy"), 0) << errors();
    add("é/9.npy");  // It was mended, and only its shard is run again.
    EXPECT_EQ(merge_with("in"), 0) << errors();
    add_many();
    EXPECT_EQ(merge_with("in"), 2);
    EXPECT_THAT(errors(), HasSubstr("from another folder"));
}

TEST_F(Features, SaysWhatItPassedOverByEnding) {
    add("a.npy");
    for (const char* const name : {"b.mat", "c.MAT", "d.h5", "e.tar.gz", "README"}) {
        folder.write(std::string("in/") + name, "other");
    }
    const auto endings = HasSubstr("1 with no ending, 1 .h5, 2 .mat, 1 .tar.gz");
    EXPECT_EQ(run("features in -o t.csv"), 0);
    EXPECT_THAT(errors(), endings);
    EXPECT_EQ(json("t.json")["passed_over"][".mat"], 2);
    std::filesystem::remove(folder / "in/a.npy");
    EXPECT_EQ(run("features in -o t.csv"), 2);
    EXPECT_THAT(errors(), endings);
}

TEST_F(Features, AFaintImageKeepsItsLogarithmsUnlessAFloorIsGiven) {
    add("a.npy");
    const std::string command = "features in -s scatter:L=2 --reduce log -o t.npy";
    ASSERT_EQ(run(command), 0);
    EXPECT_EQ(errors(), "");
    const std::vector<double> bright = values_of(read_npy(folder / "t.npy", DType::Float64));
    for (const double flux : {1e-17, 1e-26}) {
        Tensor image = random_tensor({1, 1, 8, 8}, DType::Float32, 1);
        std::ranges::for_each(image.values<float>(),
                              [&](float& value) { value *= static_cast<float>(flux); });
        folder.write("in/a.npy", image);
        ASSERT_EQ(run(command + " --log-floor 1e-13"), 0);
        EXPECT_THAT(errors(), testing::AllOf(HasSubstr("8 of 9 features"), HasSubstr("--log-floor")));
        ASSERT_EQ(run(command), 0);
        EXPECT_EQ(errors(), "");
        const std::vector<double> faint = values_of(read_npy(folder / "t.npy", DType::Float64));
        for (std::size_t column = 1; column < faint.size(); ++column) {
            EXPECT_NEAR(faint[column], bright[column] + std::log(flux), 1e-4) << flux;
        }
    }
    EXPECT_EQ(run(command + " --log-floor 0"), 2);
}

TEST_F(Features, RowsThatAreNotFiniteAreLeftOutAndTheirPageIsNamed) {
    add("a.npy");
    Tensor stack = random_tensor({3, 1, 8, 8}, DType::Float32, 1);
    for (const auto& [value, options] : {std::pair{0.0F, "--reduce isotropic"},
                                         {NAN, "--non-finite keep --reduce none"},
                                         {NAN, "--non-finite mask --reduce log"}}) {
        std::ranges::fill(stack.values<float>().last(64), value);
        folder.write("in/stack.npy", stack);
        EXPECT_EQ(run(fmt::format("features in -s scatter -o t.npy {}", options)), 1) << options;
        EXPECT_THAT(errors(), HasSubstr("stack.npy': page 2 has features that are NaN or infinite"));
        EXPECT_THAT(json("t.json")["files"], ElementsAre("a.npy"));
    }
}

TEST_F(Features, TallStacksOfWholeMapsKeepToTheMemoryLimit) {
    add("a.npy", {1, 1, 32, 32});
    add("b.npy", {8000, 1, 32, 32});
    add("c.npy", {8000, 1, 32, 32});
    ASSERT_EQ(run("features in -s scatter:L=4 --reduce none --memory-limit 80MB -o t.npy"), 0) << errors();
    EXPECT_LT(peak_bytes, 80e6);
    const Tensor page = read_input(folder / "in/c.npy", {.region = Region{{7999, 1}, {0, 32}, {0, 32}}});
    const Tensor row = read_input(folder / "t.npy", {.region = Region{{0, 1}, {16'000, 1}, {0, 1600}}});
    EXPECT_THAT(values_of(row),
                testing::Pointwise(testing::DoubleNear(1e-6), values_of(run_steps(page, {"scatter:L=4"}))));
}

TEST(Labels, OfThousandsOfNamedStacksTakeNoTime) {
    std::vector<std::string> files{"other/0.npy"};
    while (files.size() <= 20'000) {
        files.push_back(fmt::format("stacks/{}.npy", files.size() - 1));
    }
    const std::clock_t start = std::clock();
    const Labels labels(files, {files.begin(), files.end()});
    EXPECT_EQ(
        std::ranges::count_if(files, [&](const std::string& file) { return labels.of(file, true) == file; }),
        2);
    EXPECT_LT(std::clock() - start, 5 * CLOCKS_PER_SEC);
}

TEST_F(Features, NamesThatAreNotUtf8StayApartAndReadable) {
    add("caf\xE9/a.npy");
    add("caf\xE8/a.npy");
    ASSERT_EQ(run("features in -s scatter:order=0 -o t.csv"), 0) << errors();
    EXPECT_THAT(json("t.json")["labels"], ElementsAre(R"(caf\xE8)", R"(caf\xE9)"));
    EXPECT_THAT(file("t.csv"), testing::StartsWith("file,label,c0_S0\ncaf\\xE8/a.npy,caf\\xE8,"));
    add(R"(caf\xE9/a.npy)");
    EXPECT_EQ(run("features in -o t.csv"), 2);
}

TEST_F(Features, AnOddImageIsSkippedWhereverItComes) {
    for (int number = 0; number < 20; ++number) {
        add(fmt::format("m{}.npy", number), {1, 3, 8, 8});
    }
    add("a-grey.npy");
    add("z-grey.npy");
    EXPECT_EQ(run("features in -s scatter:L=1 -o t.csv"), 1);
    EXPECT_THAT(json("t.json")["skipped"],
                ElementsAre(HasSubstr("'a-grey.npy' has 1 channel"), HasSubstr("z-grey.npy")));
    EXPECT_EQ(json("t.json")["files"].size(), 20);
}

TEST_F(Features, ImpossibleStepsAreRefusedBeforeAnyWorkOrLoss) {
    add_many();
    stop_a_run("t.csv");
    const std::string journal = file(".t.csv.progress");
    const Job job(nullptr, [](double) { ADD_FAILURE() << "a file was computed"; });
    EXPECT_THAT(refusal_of([&] {
                    extract_features({{folder / "in"}, folder / "t.csv", {parse_steps({"scatter:J=5"})}},
                                     job);
                }),
                HasSubstr("J=5"));
    EXPECT_EQ(file(".t.csv.progress"), journal);
    add("b/00-large.npy", {1, 1, 40, 40});
    EXPECT_EQ(run("features in -s scatter:J=5,L=1 -o u.csv"), 1);
    EXPECT_THAT(json("u.json")["files"], ElementsAre("b/00-large.npy"));
}

TEST_F(Features, ResumeTriesSkippedFilesAgainAndKeepsAllOtherWork) {
    add_many();
    add("a-large.npy", {1, 1, 700, 700});
    std::filesystem::create_symlink("../away.npy", folder / "in/a-link.npy");
    const std::string command = "features in -s scatter:L=1 -o t.csv --resume";
    stop_a_run("t.csv");
    EXPECT_EQ(run(command + " --memory-limit 8MB"), 1);
    EXPECT_THAT(json("t.json")["skipped"], ElementsAre(HasSubstr("a-link.npy")));
    add("a-large.npy", {1, 1, 701, 700});
    EXPECT_EQ(run(command + " --memory-limit 8MB"), 1);
    EXPECT_THAT(errors(), testing::AllOf(HasSubstr("memory limit"), HasSubstr("tries just those again")));
    folder.write("away.npy", random_tensor({8, 8}, DType::Float32, 99));
    ASSERT_EQ(run(command), 0) << errors();
    EXPECT_THAT(output(), HasSubstr("30 files were already done"));
    ASSERT_EQ(run("features in -s scatter:L=1 -o whole.csv"), 0);
    EXPECT_EQ(file("t.csv"), file("whole.csv"));
    EXPECT_FALSE(std::filesystem::exists(folder / ".t.csv.progress"));
    // Rows that a table already holds stand in no other run's way.
    EXPECT_EQ(run(command + " --memory-limit 8MB"), 1);
    EXPECT_EQ(run("features in -s resize:size=8 -o t.csv"), 0) << errors();
}

TEST_F(Features, AFullDiskKeepsTheEarlierTable) {
    add_many();
    folder.write("t.csv", "earlier");
    EXPECT_EQ(run("features in -s scatter -o t.csv", "ulimit -f 4 &&"), 1);
    EXPECT_THAT(errors(), HasSubstr("cannot write"));
    EXPECT_EQ(file("t.csv"), "earlier");
    EXPECT_EQ(run("features in -s scatter -o t.csv --resume"), 0);
}

TEST_F(Features, ShardsFromGnuParallelMergeIntoTheWholeTable) {
    add_many();
    for (const std::string kind : {"csv", "npy"}) {
        ASSERT_EQ(run("features in -s scatter:L=1 -o whole." + kind), 0);
        ASSERT_EQ(
            run(fmt::format("features in -s scatter:L=1 --shard {{}}/4 -o part{{}}.{} ::: 1 2 3 4", kind),
                "PARALLEL_HOME=. parallel --will-cite -q"),
            0)
            << errors();
        ASSERT_EQ(run(fmt::format("merge part4.{0} part[123].{0} -o t.{0}", kind)), 0) << errors();
        EXPECT_EQ(file("t." + kind), file("whole." + kind));
        EXPECT_EQ(file("t.json"), file("whole.json"));
        EXPECT_EQ(run(fmt::format("merge part[124].{0} -o t.{0}", kind)), 2);
        EXPECT_THAT(errors(), HasSubstr("shard 3/4 is missing"));
        std::filesystem::resize_file(folder / ("part2." + kind), file("part2." + kind).size() - 3);
        EXPECT_EQ(run(fmt::format("merge part?.{0} -o t.{0}", kind)), 2);
    }
}

TEST_F(Features, MergesFloat64EmptyShardsAndNamesWithLineEnds) {
    add("a\n\"b.npy");
    add("é.npy");
    const std::string command = "features in -s scatter:L=1 --backend reference --dtype float64";
    for (const std::string kind : {"csv", "npy"}) {
        ASSERT_EQ(run(fmt::format("{} -o whole.{}", command, kind)), 0) << errors();
        for (const int number : {1, 2, 3}) {
            ASSERT_EQ(run(fmt::format("{0} --shard {1}/3 -o part{1}.{2}", command, number, kind)), 0)
                << errors();
        }
        ASSERT_EQ(run(fmt::format("merge part?.{0} -o t.{0}", kind)), 0) << errors();
        EXPECT_EQ(file("t." + kind), file("whole." + kind));
        EXPECT_EQ(file("t.json"), file("whole.json"));
    }
}

}  // namespace
}  // namespace scatterscope::test
