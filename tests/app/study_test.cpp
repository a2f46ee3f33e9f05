#include <fmt/format.h>

#include <numbers>
#include <numeric>

#include "engine/analysis/gaussian_surrogate.h"
#include "engine/io/npy.h"
#include "engine/study/statistics.h"
#include "engine/study/trials.h"
#include "tests/app/cli_fixture.h"
#include "tests/support/fields.h"

namespace scatterscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Study : public Cli {
protected:
    DataSet data_set(const std::vector<std::string>& names, const std::string& step, Reduction reduction,
                     const std::string& mask = {}) {
        FeatureRequest wanted{.reduction = reduction};
        std::ranges::transform(names, std::back_inserter(wanted.inputs),
                               [this](const std::string& name) { return folder / name; });
        wanted.request.steps = {parse_step(step)};
        wanted.options.mask = mask.empty() ? "" : folder / mask;
        return DataSet::compute(wanted, {});
    }

    void write_populations(Index count = 20) {
        folder.write("smooth.npy", gaussian_fields(count, 32, 1));
        folder.write("sparse.npy", log_normal_fields(count, 32, 2));
    }

    template <class Missing>
    void write_mask(Index side, const Missing& missing) {
        Tensor mask({side, side});
        for (Index at = 0; at < mask.size(); ++at) {
            mask.values<float>()[at] = missing(at / side, at % side) ? 0 : 1;
        }
        folder.write("mask.npy", mask);
    }
};

TEST_F(Study, AMaskHardlyBiasesS1OrS21) {
    folder.write("fields.npy", gaussian_fields(96, 128, 1));
    const auto means = [&](const std::string& mask) {
        const DataSet data = data_set({"fields.npy"}, "scatter:J=4,L=4,border=periodic,average=global",
                                      Reduction::Isotropic, mask);
        std::vector<Index> rows(data.rows());
        std::iota(rows.begin(), rows.end(), 0);
        return Scaling(data, rows).means;
    };
    const std::vector<double> whole = means({});
    const auto worst_bias = [&](const auto& missing) {
        write_mask(128, missing);
        const std::vector<double> masked = means("mask.npy");
        double worst = 0;
        for (std::size_t column = 1; column <= 10; ++column) {
            worst = std::max(worst, std::abs(masked[column] / whole[column] - 1));
        }
        return worst;
    };
    Dice dice(1);
    std::vector<std::pair<Index, Index>> stars(30);
    std::ranges::generate(
        stars, [&] { return std::pair<Index, Index>{dice.between(0, 127), dice.between(0, 127)}; });
    EXPECT_LT(worst_bias([](Index y, Index x) { return std::hypot(y - 60, x - 70) < 30; }), 0.011);
    EXPECT_LT(worst_bias([&](Index y, Index x) {
                  return std::ranges::any_of(
                      stars, [&](auto star) { return std::hypot(y - star.first, x - star.second) < 2.3; });
              }),
              0.015);
    EXPECT_LT(worst_bias([&](Index, Index) { return dice.between(0, 199) == 0; }), 0.002);
}

TEST_F(Study, AMaskFileAndNanMeanTheSameAndWhatLiesUnderItDoesNotMatter) {
    Tensor image = gaussian_fields(1, 32, 1);
    write_mask(32, [](Index y, Index) { return y < 4; });
    const auto result = [&](float hidden, const std::string& options) {
        std::ranges::fill(image.values<float>().first(128), hidden);
        folder.write("a.npy", image);
        EXPECT_EQ(run("run a.npy -s resize:size=24 -s scatter:average=global -o out.npy " + options), 0)
            << errors();
        return read_file(folder / "out.npy");
    };
    const std::string expected = result(1e6F, "--mask mask.npy");
    EXPECT_EQ(json("out.json")["mask"], "mask.npy");
    EXPECT_EQ(result(std::nanf(""), "--mask mask.npy"), expected);
    EXPECT_EQ(result(INFINITY, "--non-finite mask"), expected);
    EXPECT_EQ(errors(), "");
    EXPECT_NE(result(std::nanf(""), "--non-finite mean"), expected);
    for (const char* const command : {"run a.npy -s scatter:average=global --non-finite mean -o out.npy",
                                      "features a.npy -s scatter --non-finite zero -o t.csv"}) {
        EXPECT_EQ(run(command), 0);
        EXPECT_THAT(errors(), HasSubstr("means over them are biased")) << command;
    }
    folder.write("small.npy", random_tensor({8, 8}, DType::Float32, 1));
    for (const auto& [command, cause] :
         {std::pair{"run a.npy --mask small.npy -o out.npy", "a mask needs the image's size"},
          {"run a.npy --mask mask.npy -s net -o out.npy", "cannot honour a mask"},
          {"features a.npy --mask mask.npy -s scatter -s pool:kernel=2 -o t.csv", "cannot honour a mask"},
          {"run a.npy -s scatter -s pool:size=1 --non-finite mask -o out.npy", "cannot honour a mask"},
          {"run a.npy --mask mask.npy -o mask.npy", "also an input"},
          {"export small.npy -s covariance -o maps", "has no maps"}}) {
        EXPECT_EQ(run(command), 2) << command;
        EXPECT_THAT(errors(), HasSubstr(cause));
    }
}

TEST_F(Study, APoolBeforeMaskedMeansGivesItsIndices) {
    folder.write("a.npy", gaussian_fields(1, 32, 1));
    write_mask(32, [](Index y, Index) { return y < 4; });
    const std::string pool = "run a.npy --mask mask.npy -s pool:mode=max,kernel=2 -o out.npy ";
    ASSERT_EQ(run(pool + "--indices alone.npy"), 0) << errors();
    ASSERT_EQ(run(pool + "-s scatter:J=1,average=global --indices first.npy"), 0) << errors();
    EXPECT_EQ(read_file(folder / "first.npy"), read_file(folder / "alone.npy"));
}

TEST_F(Study, FeaturesTakesStacksAndFilesAndItsTablesOpenAsDataSets) {
    write_populations(3);
    write_mask(32, [](Index y, Index) { return y < 4; });
    ASSERT_EQ(run("features smooth.npy -s covariance:J=1,L=1 -o one.csv"), 0) << errors();
    EXPECT_THAT(read_file(folder / "one.csv"),
                testing::StartsWith("file,label,c0_mean_over_std,c0_P00_j0_l0,"));
    EXPECT_THAT(json("one.json")["labels"], ElementsAre("smooth", "smooth", "smooth"));
    const DataSet direct = data_set({"smooth.npy", "sparse.npy"}, "scatter:L=2", Reduction::Log, "mask.npy");
    for (const std::string table : {"t.csv", "t.npy"}) {
        ASSERT_EQ(
            run("features smooth.npy sparse.npy -s scatter:L=2 --mask mask.npy --reduce log -o " + table), 0)
            << errors();
        EXPECT_THAT(json("t.json")["settings"]["steps"][0].get<std::string>(), HasSubstr("average=global"));
        const DataSet read = DataSet::read(folder / table, 1e9, {});
        EXPECT_EQ(read.values, direct.values);
        EXPECT_THAT(read.classes, ElementsAre("smooth", "sparse"));
        EXPECT_EQ(read.description.source(4).page, 1);
    }
    folder.write("t.csv", read_file(folder / "t.csv") + "\n");
    EXPECT_THAT(refusal_of([&] { DataSet::read(folder / "t.csv", 1e9, {}); }),
                HasSubstr("not as features wrote it"));
}

TEST_F(Study, EveryReductionGivesTheSameSummaries) {
    write_populations(2);
    const IsotropicSummary expected = data_set({"sparse.npy"}, "scatter:L=2", Reduction::Mean).summary(1, 0);
    for (const Reduction reduction : {Reduction::Log, Reduction::Isotropic, Reduction::None}) {
        const IsotropicSummary found = data_set({"sparse.npy"}, "scatter:L=2", reduction).summary(1, 0);
        EXPECT_NEAR(found.s1[1], expected.s1[1], 1e-6);
        EXPECT_NEAR(found.pairs[0].s21, expected.pairs[0].s21, 1e-6);
        EXPECT_NEAR(found.pairs[0].s22, expected.pairs[0].s22, 1e-5);
    }
}

TEST_F(Study, TheGaussianBaselineKeepsThePowerAndLosesTheSparsity) {
    const Tensor sparse = log_normal_fields(1, 64, 1);
    const Tensor baseline = gaussian_surrogate(sparse, true, 1, {});
    const std::vector<double> before = values_of(run_steps(sparse, {"covariance:J=1,L=1,border=periodic"}));
    const std::vector<double> after = values_of(run_steps(baseline, {"covariance:J=1,L=1,border=periodic"}));
    EXPECT_NEAR(after[0], before[0], 1e-4);
    EXPECT_NEAR(after[1], before[1], 1e-4);
    EXPECT_NEAR(2 * after[2] - after[1], std::log(std::numbers::pi / 4), 0.05);  // As for a Rayleigh modulus.
    EXPECT_LT(2 * before[2] - before[1], 2 * after[2] - after[1] - 0.2);
}

TEST_F(Study, TheBaselineOfAMaskedImageKeepsThePowerOfWhatIsLeft) {
    const auto variance = [](const Tensor& image) {
        std::vector<double> values = values_of(image);
        std::erase_if(values, [](double value) { return std::isnan(value); });
        const auto count = static_cast<double>(values.size());
        const double mean = std::reduce(values.begin(), values.end()) / count;
        return std::inner_product(values.begin(), values.end(), values.begin(), 0.0) / count - mean * mean;
    };
    Tensor image = random_tensor({1, 1, 96, 96}, DType::Float32, 1);
    std::ranges::fill(image.values<float>().first(32UL * 96), NAN);
    EXPECT_NEAR(variance(gaussian_surrogate(image, true, 2, {})) / variance(image), 1, 0.1);
}

TEST_F(Study, ScoreSweepsAndWritesEachRun) {
    write_populations();
    ASSERT_EQ(run("score smooth.npy sparse.npy -s scatter:L=2 --reduce log --sweep J=1,2,9 --sweep "
                  "size=16,32 --folds 4 -o s.json"),
              0)
        << errors();
    const nlohmann::json scores = json("s.json");
    ASSERT_EQ(scores["runs"].size(), 4U);
    EXPECT_EQ(scores["skipped"].size(), 2U);
    const nlohmann::json& last = scores["runs"][3];
    EXPECT_THAT(last["steps"].get<std::vector<std::string>>(),
                ElementsAre(HasSubstr("size=32"), HasSubstr("J=2")));
    EXPECT_EQ(last["accuracy"], 1);
    EXPECT_EQ(last["confusion"], nlohmann::json::parse("[[20, 0], [0, 20]]"));
    EXPECT_EQ(last["features"], 9);
    EXPECT_EQ(last["fold_accuracies"].size(), 4U);
    EXPECT_GT(last["ms_per_image"], 0);
    for (const auto& [options, cause] :
         {std::pair{"sparse.npy --folds 21", "'smooth' has 20 images, too few for 21 folds"},
          {"", "only 'smooth'"},
          {"sparse.npy --sweep batch=2", "cannot sweep 'batch'"},
          {"sparse.npy --sweep J=9", "J=9"}}) {
        EXPECT_EQ(run(fmt::format("score -s scatter smooth.npy {}", options)), 2);
        EXPECT_THAT(errors(), HasSubstr(cause));
    }
}

TEST_F(Study, LabelsThatSayNothingScoreAtChanceWithFewFeaturesOrMany) {
    for (const std::uint32_t group : {0, 1, 2, 3}) {
        folder.write(fmt::format("{}.npy", group), random_tensor({100, 1, 16, 16}, DType::Float32, group));
    }
    for (const Reduction reduction : {Reduction::Mean, Reduction::None}) {
        const DataSet data = data_set({"0.npy", "1.npy", "2.npy", "3.npy"}, "scatter", reduction);
        EXPECT_NEAR(Score(data, 5, {}, {}).accuracy, 0.25, 0.07) << data.columns();
    }
    write_populations(4);
    EXPECT_EQ(Score(data_set({"smooth.npy", "sparse.npy"}, "scatter", Reduction::None), 2, {}, {}).accuracy,
              1);
}

TEST_F(Study, PrincipalComponentsAreUncorrelatedAndHoldTheirShares) {
    write_populations();
    const DataSet data = data_set({"smooth.npy", "sparse.npy"}, "scatter", Reduction::Log);
    const Projection projection(data, {});
    std::array<Tally, 3> tallies;
    for (const auto& [x, y] : projection.points) {
        tallies[0].add(x);
        tallies[1].add(y);
        tallies[2].add(x * y);
    }
    for (const int axis : {0, 1}) {
        EXPECT_NEAR(std::pow(tallies[axis].deviation(), 2) / static_cast<double>(data.columns()),
                    projection.shares[axis], 1e-4);
    }
    EXPECT_NEAR(tallies[2].mean(), 0, 1e-2);
    EXPECT_GT(projection.shares[0], 0.5);
    EXPECT_GT(separation(data, 0, 0, 1)[0], 5);  // Only the log-normal fields have a mean.
}

TEST_F(Study, EveryCommandTakesAFitsImageAndAnInvertedMaskAndRecordsThem) {
    folder.write("a.fits", fits_with_bad_row());
    const std::string reading =
        " 'a.fits[SCI]' --mask 'a.fits[2]' --invert-mask -s scatter:J=1,L=2,average=global ";
    for (const auto& [command, output, description] : {std::tuple{"run", "-o r.npy", "r.json"},
                                                       {"export", "-o maps", "maps/manifest.json"},
                                                       {"synthesize", "--iterations 1 -o s.npy", "s.json"}}) {
        ASSERT_EQ(run(command + reading + output), 0) << errors();
        EXPECT_EQ(json(description)["inputs"][0], "a.fits[SCI]");
        EXPECT_EQ(json(description)["mask"], "a.fits[2]");
        EXPECT_EQ(json(description)["invert_mask"], true);
    }
    EXPECT_NEAR(read_npy(folder / "r.npy", DType::Float32).values<float>()[0], 0.2, 1e-4);
    EXPECT_EQ(run("bench" + reading + "--rounds 1"), 0) << errors();
    ASSERT_EQ(run("features" + reading + "-o t.csv"), 0) << errors();
    EXPECT_EQ(json("t.json")["settings"]["mask_image"], "[2]");
    EXPECT_EQ(json("t.json")["settings"]["invert_mask"], true);
    EXPECT_EQ(run("run a.fits --invert-mask -o r.npy"), 2);
    folder.write("b.npy", fits_with_bad_row());
    EXPECT_EQ(run("run 'b.npy[1]' -o b.npy"), 2);
    EXPECT_THAT(errors(), HasSubstr("also an input"));
}

}  // namespace
}  // namespace scatterscope::test
