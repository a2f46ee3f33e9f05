// Data with no signal in it must score near chance, or be refused.

#include <fmt/format.h>

#include "engine/io/npy.h"
#include "engine/study/trials.h"
#include "tests/app/cli_fixture.h"

namespace scatterscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class FairScores : public Cli {
protected:
    Tensor noise(Index pages = 1, Index side = 16) {
        return random_tensor({pages, 1, side, side}, DType::Float32, ++seed_);
    }

    /// Pages that differ from `base` by up to `change`.
    Tensor like(const Tensor& base, Index pages, float change) {
        Tensor similar = noise(pages);
        for (Index at = 0; float& value : similar.values<float>()) {
            value = base.values<float>()[at] + change * (value - 0.5F);
            at = at + 1 < base.size() ? at + 1 : 0;
        }
        return similar;
    }

    template <class Content>
    void put(const std::string& name, const Content& content) {
        std::filesystem::create_directories((folder / ("in/" + name)).parent_path());
        folder.write("in/" + name, content);
    }

    /// An array of the image's levels from 0 to 255.
    static std::string levels(const Tensor& image, char kind, Index bytes) {
        std::string file = format_npy_header({.kind = kind, .item_bytes = bytes, .shape = image.shape()});
        for (const float value : image.values<float>()) {
            file.append(1, static_cast<char>(static_cast<int>(255 * value))).append(bytes - 1, '\0');
        }
        return file;
    }

    /// Calls `write` with a name, less its ending, for each of `count` files in the classes a and b.
    template <class Write>
    static void for_each_name(int count, const Write& write) {
        for (int number = 0; number < 2 * count; ++number) {
            write(fmt::format("{}/{}", number < count ? 'a' : 'b', number));
        }
    }

    /// Through a table, which must know all that its folder does.
    DataSet table(const std::string& options = "--reduce none") {
        EXPECT_EQ(run("features in -s scatter:L=2 -o t.npy " + options), 0) << errors();
        return DataSet::read(folder / "t.npy", 1e9, {});
    }

    nlohmann::json score(const std::string& arguments = "in --reduce none") {
        EXPECT_EQ(run("score -s scatter:L=2 -o s.json " + arguments), 0) << errors();
        return json("s.json")["runs"][0];
    }

    void expect_refusal(const std::string& cause) {
        EXPECT_EQ(run("score in -s scatter:L=2 --sweep J=1,2"), 2);
        EXPECT_THAT(errors(), HasSubstr(cause));
        EXPECT_THAT(refusal_of([&] { Score(table(), 5, {}, {}); }), HasSubstr(cause));
    }

private:
    std::uint32_t seed_ = 0;
};

TEST_F(FairScores, AStackIsHeldOutWholeEvenIfThatLeavesFewerFolds) {
    double mean = 0;
    for (int draw = 0; draw < 12; ++draw) {  // Six stacks are few, so one score can be anything.
        for_each_name(3, [&](const std::string& name) { put(name + ".npy", like(noise(), 10, 0.05F)); });
        const nlohmann::json found = score();
        EXPECT_EQ(found["fold_accuracies"].size(), 3U);
        mean += found["accuracy"].get<double>() / 12;
    }
    EXPECT_NEAR(mean, 0.5, 0.17);
    EXPECT_THAT(errors(), HasSubstr("there are 3 folds"));
    const Folds folds(table(), 5, {});
    for (std::size_t row = 0; row < folds.of_row.size(); ++row) {
        EXPECT_EQ(folds.of_row[row], folds.of_row[row / 10 * 10]);
        EXPECT_EQ(std::ranges::count(std::span(folds.of_row).subspan(row / 30 * 30, 30), folds.of_row[row]),
                  10);
    }
}

TEST_F(FairScores, OneStackForEachClassSaysWhatItAssumes) {
    for_each_name(1, [&](const std::string& name) { put(name + ".npy", noise(20)); });
    EXPECT_THAT(score()["notes"], ElementsAre(HasSubstr("assumes that its pages are independent")));
    put("b/more.npy", noise(20));
    expect_refusal("the class 'a' is one stack");
    put("a/again.npy", read_file(folder / "in/a/0.npy"));
    expect_refusal("the class 'a' are copies of each other");
}

TEST_F(FairScores, CopiesStayInOneFoldWhateverTheirNamesTypesOrLosses) {
    for (const std::string kind : {"the same", "rounded", "rescaled", "lossy"}) {
        for_each_name(60, [&](const std::string& name) {
            const Tensor image = noise();
            put(name + ".npy", image);
            if (kind == "rounded" || kind == "rescaled") {
                put(name + ".z.npy", kind == "rounded" ? levels(image, 'u', 1) : levels(image, 'i', 2));
            } else {
                put(name + ".z.npy", like(image, 1, kind == "lossy" ? 0.1F : 0));
            }
        });
        EXPECT_NEAR(score()["accuracy"].get<double>(), 0.5, 0.13) << kind;
        const Folds folds(table(), 5, {});
        for (std::size_t row = 0; row < folds.of_row.size(); row += 2) {
            ASSERT_EQ(folds.of_row[row], folds.of_row[row + 1]) << kind;
        }
    }
}

TEST_F(FairScores, NearCopiesAreFoundAmongThousands) {
    constexpr Index count = 1500;
    for_each_name(1,
                  [&](const std::string& name) { put(name + ".npy", like(noise(count), 2 * count, 0.03F)); });
    const Folds folds(table("--reduce mean"), 5, {});
    Index parted = 0;
    for (Index row = 0; row < count; ++row) {
        parted += folds.of_row[row] != folds.of_row[row + count] ? 1 : 0;
    }
    EXPECT_LT(parted, count / 20);
}

TEST_F(FairScores, StacksThatShareAPageStayTogetherUnlessEveryClassHasIt) {
    for_each_name(4, [&](const std::string& name) {
        Tensor first = noise(8);
        Tensor second = noise(40);  // A longer batch may round otherwise.
        std::ranges::fill(first.values<float>().first(256), 0.0F);
        std::ranges::copy(first.values<float>().last(256), second.values<float>().begin());
        put(name + ".npy", first);
        put(name + ".z.npy", second);
    });
    const Folds folds(table(), 4, {});
    EXPECT_EQ(folds.count, 4);
    for (std::size_t row = 0; row < folds.of_row.size(); row += 48) {
        EXPECT_EQ(folds.of_row[row], folds.of_row[row + 8]);
    }
}

TEST_F(FairScores, TypesThatLineUpWithTheClassesAreRefused) {
    const auto store = [&](char kind, const auto& is_odd) {
        int number = 0;
        for_each_name(40, [&](const std::string& name) {
            put(name + ".npy", is_odd(number++) ? levels(noise(), kind, 2) : levels(noise(), 'u', 1));
        });
    };
    store('i', [](int number) { return number >= 40; });
    expect_refusal("100% of the class 'b' is stored as int");
    EXPECT_THAT(errors(), HasSubstr("stored as int")) << "the table came with no word of it";
    store('u', [](int number) { return number >= 60; });
    expect_refusal("50% of the class 'b' is stored as uint16");
    store('i', [](int number) { return number % 2 == 0 || number == 1; });
    EXPECT_NEAR(score()["accuracy"].get<double>(), 0.5, 0.17);
}

TEST_F(FairScores, AFormatAloneIsNoType) {
    for_each_name(10, [&](const std::string& name) {
        const std::string array = levels(noise(), 'u', 1);
        name[0] == 'a' ? put(name + ".npy", array)
                       : put(name + ".pgm", "P5 16 16 255\n" + array.substr(array.size() - 256));
    });
    EXPECT_TRUE(score()["notes"].empty());
}

TEST_F(FairScores, OurOwnExportsAreNoClassUnlessTheyAreNamed) {
    for_each_name(5, [&](const std::string& name) { put(name + ".npy", noise()); });
    std::filesystem::create_directory(folder / "in/made");
    for (const char* const command :
         {"export in/a/0.npy -s scatter:L=2 --format tiff -o in/maps",
          "export in/a/0.npy -s resize:size=16 --format png16 -o in/b",
          "run in/a/0.npy -s scatter:L=2 -o in/a/out.npy",
          "synthesize in/a/0.npy -s scatter:L=2,average=global --iterations 1 --count 5 -o in/made/s.tif"}) {
        ASSERT_EQ(run(command), 0) << errors();
    }
    put("chosen/c0_S1_j0_l1.tiff", read_file(folder / "in/maps/c0_S1_j0_l1.tiff"));
    const nlohmann::json found = score("in");
    EXPECT_THAT(found["classes"], ElementsAre("a", "b"));
    EXPECT_EQ(found["images"], 10);
    EXPECT_THAT(errors(), HasSubstr("passed over 19 images that Scatterscope wrote"));
    EXPECT_THAT(score("in/*")["classes"], ElementsAre("a", "b", "made"));
    EXPECT_EQ(run("features in/chosen -o t.csv"), 0) << errors();
}

TEST_F(FairScores, FoldersOfOneNameAreTwoClassesUnlessTheyOnlySplitTheData) {
    for (const char* const name :
         {"benign/40X/a.npy", "malignant/40X/a.npy", "test/cat/a.npy", "train/cat/a.npy"}) {
        put(name, noise());
    }
    put("cat.npy", noise(2));
    const auto groups = ElementsAre("benign/40X", "cat.npy", "malignant/40X", "cat");
    EXPECT_THAT(table().classes, groups);
    nlohmann::json released = json("t.json");
    released["labels"] = {"40X", "", "", "40X", "cat", "cat"};
    released.erase("storage");
    folder.write("t.json", released.dump().replace(0, 1, R"({"format": "scatterscope-features",)"));
    EXPECT_THAT(DataSet::read(folder / "t.npy", 1e9, {}).classes, groups);
    ASSERT_EQ(run("features \"$PWD/in/benign\" ./in/malignant/40X -o t.csv"), 0) << errors();
    EXPECT_THAT(json("t.json")["labels"], ElementsAre("benign/40X", "malignant/40X"));
}

TEST_F(FairScores, ChanceAndTheBalancedAccuracyStandBesideAScore) {
    put("common.npy", noise(180));
    put("rare.npy", noise(20));
    const nlohmann::json found = score("in --sweep J=1,2");
    EXPECT_NEAR(found["accuracy"].get<double>(), 0.9, 0.02);
    EXPECT_EQ(found["chance"], 0.9);
    EXPECT_NEAR(found["balanced_accuracy"].get<double>(), 0.5, 0.02);
    EXPECT_EQ(found["balanced_chance"], 0.5);
    EXPECT_THAT(output(), testing::ContainsRegex(
                              "J=2: accuracy .* .chance 90.0%., balanced accuracy [0-9.]+% .chance 50.0%."));
}

TEST_F(FairScores, AnImageWhoseFeaturesAreNotFiniteIsNamedAndLeftOut) {
    for_each_name(20, [&](const std::string& name) { put(name + ".npy", noise()); });
    Tensor holed = noise();
    holed.values<float>()[5] = INFINITY;
    put("a/13.npy", holed);
    EXPECT_EQ(run("score in -s scatter:L=2 --non-finite keep -o s.json"), 1);
    EXPECT_EQ(json("s.json")["runs"][0]["images"], 39);
    EXPECT_THAT(json("s.json")["runs"][0]["skipped_files"],
                ElementsAre(HasSubstr("13.npy': it has features that are NaN")));
    put("a/13.npy", noise());
    DataSet data = table();
    data.values.back() = NAN;
    EXPECT_THAT(refusal_of([&] { Score(data, 5, {}, {}); }),
                HasSubstr("'b/39.npy' has features that are NaN"));
}

TEST_F(FairScores, APatientsImagesNeverPartOverFolds) {
    std::string sheet = "file,label,patient\n";
    for (int patient = 0; patient < 24; ++patient) {
        const Tensor look = noise();
        for (int image = 0; image < 20; ++image) {
            put(fmt::format("{}-{}.npy", patient, image), like(look, 1, 0.3F));
            sheet += fmt::format("{0}-{1},{2},{0}\n", patient, image, patient % 2);
        }
    }
    folder.write("labels.csv", sheet);
    const std::string labelled = "--reduce none --labels labels.csv";
    EXPECT_GT(score("in " + labelled)["accuracy"], 0.9);
    EXPECT_THAT(errors(), HasSubstr("--group-column patient"));
    EXPECT_LT(score("in " + labelled + " --group-column patient")["accuracy"], 0.7);
    const DataSet data = table(labelled + " --group-column patient");
    const Folds folds(data, 5, {});
    std::set<std::pair<std::string, Index>> places;
    for (Index row = 0; row < data.rows(); ++row) {
        places.emplace(data.description.groups[row], folds.of_row[row]);
    }
    EXPECT_EQ(places.size(), 24U);
    EXPECT_EQ(run("score in -s scatter --labels labels.csv --label-column label --group-column label"), 2);
    EXPECT_THAT(errors(), HasSubstr("all in one group"));
}

TEST_F(FairScores, WholeMapsAndManyClassesKeepToTheMemoryLimitOrAreRefused) {
    for_each_name(1, [&](const std::string& name) { put(name + ".npy", noise(60, 128)); });
    const std::string maps = "score in -s scatter --reduce none --threads 2 --memory-limit ";
    ASSERT_EQ(run(maps + "100MB"), 0) << errors();
    EXPECT_LT(peak_bytes, 100e6);
    EXPECT_EQ(run(maps + "50MB"), 2);
    std::filesystem::remove_all(folder / "in");
    for (int name = 0; name < 1000; ++name) {
        put(fmt::format("{}.npy", name), noise(5, 8));
    }
    const std::string classes = "score in -s scatter:J=1,L=1 -o s.json --memory-limit ";
    ASSERT_EQ(run(classes + "70MB"), 0) << errors();
    EXPECT_LT(peak_bytes, 70e6);
    EXPECT_EQ(run(classes + "40MB"), 2);
    EXPECT_THAT(errors(), HasSubstr("fewer classes"));
}

}  // namespace
}  // namespace scatterscope::test
