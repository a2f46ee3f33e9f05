#include "engine/io/npy.h"
#include "tests/app/cli_fixture.h"

namespace scatterscope::test {
namespace {

using testing::HasSubstr;

class Volumes : public Cli {
protected:
    /// Noise that is smooth along `smooth_axes` of its axes: in threads for one, and in sheets for two.
    void write_foam(const std::string& name, Index side, Index smooth_axes, double unit = 1) {
        const Tensor coarse =
            random_tensor({1, 1, 3, smooth_axes > 1 ? 3 : side, side}, DType::Float32, ++seed_);
        Tensor volume = run_steps(coarse, {fmt::format("resize:dims=3,mode=linear,size={}", side)});
        std::ranges::for_each(volume.values<float>(),
                              [&](float& value) { value = static_cast<float>(std::pow(value, 4) * unit); });
        create_directories((folder / name).parent_path());
        folder.write(name, volume);
    }

    void write_foams(int each) {
        for (int number = 0; number < each; ++number) {
            write_foam(fmt::format("foams/threads/{}.npy", number), 12 + number % 3, 1);
            write_foam(fmt::format("foams/sheets/{}.npy", number), 12 + number % 3, 2);
        }
    }

    [[nodiscard]] std::vector<double> array(const std::string& name) const {
        return values_of(read_npy(folder / name, DType::Float64));
    }

private:
    std::uint32_t seed_ = 0;
};

TEST_F(Volumes, AnArrayDescribesEachPathByItsScalesDegreeAndPower) {
    write_foam("foam.npy", 12, 1);
    ASSERT_EQ(run("run foam.npy -s scatter3d -o out.npy"), 0) << errors();
    EXPECT_EQ(json("out.json")["paths"].back(),
              nlohmann::json::parse(
                  R"({"name": "S2_j1_j2_l3_q2", "order": 2, "j": [1, 2], "l": [3, 3], "power": 2})"));
    EXPECT_NE(run("export foam.npy -s scatter3d -o maps"), 0);
    EXPECT_THAT(errors(), HasSubstr("has no maps"));
}

TEST_F(Volumes, LogarithmsFollowTheUnitsOfEachPowerUntilFloat32CannotHoldThem) {
    const auto logarithms = [&](double unit) {
        Tensor volume = random_tensor({1, 1, 16, 16, 16}, DType::Float32, 1);
        std::ranges::for_each(volume.values<float>(),
                              [&](float& value) { value *= static_cast<float>(unit); });
        folder.write("in.npy", volume);
        const int status = run("features in.npy -s scatter3d:powers=0.5x2 --reduce log -o table.npy");
        return status == 0 ? array("table.npy") : std::vector<double>();
    };
    const std::vector<double> plain = logarithms(1);
    const std::vector<double> faint = logarithms(1e-9);
    ASSERT_EQ(faint.size(), 50) << errors();
    for (std::size_t at = 0; at < faint.size(); ++at) {
        EXPECT_NEAR(faint[at] - plain[at], (at % 2 == 0 ? 0.5 : 2) * std::log(1e-9), 1e-3);
    }
    for (const double unit : {1e-24, 1e24}) {
        EXPECT_TRUE(logarithms(unit).empty());
        EXPECT_THAT(errors(), HasSubstr("--dtype float64"));
    }
}

TEST_F(Volumes, ASparseOneIsNotTakenForAFaintOne) {
    std::vector<double> values(512);
    values[77] = 1;
    folder.write("in.npy", tensor_of({1, 1, 8, 8, 8}, values));
    EXPECT_EQ(run("features in.npy -s scatter3d:powers=0.1x2 -o table.npy"), 0) << errors();
}

TEST_F(Volumes, AreScoredLearntAndPredicted) {
    write_foams(10);
    ASSERT_EQ(run("score foams -s scatter3d:J=1,L=2 --reduce log --sweep size=8,12 -o score.json"), 0)
        << errors();
    EXPECT_GT(json("score.json")["runs"].back()["accuracy"], 0.9);
    ASSERT_EQ(run("train foams -s scatter3d:J=1,L=2 --reduce log -o model.json"), 0) << errors();
    EXPECT_THAT(output() + errors(), HasSubstr("of volumes"));
    write_foam("new.npy", 13, 2);
    ASSERT_EQ(run("predict model.json new.npy -o found.csv"), 0) << errors();
    EXPECT_THAT(read_file(folder / "found.csv"), HasSubstr("new.npy,sheets"));
    ASSERT_EQ(run("train foams --anomaly -s scatter3d:J=1,L=2 -o usual.json"), 0) << errors();
    EXPECT_NE(run("features foams -s scatter3d --reduce isotropic -o table.csv"), 0);
    EXPECT_THAT(errors(), HasSubstr("does already"));
}

TEST_F(Volumes, ATextureOfAnySizeHasItsTargetsCoefficients) {
    write_foam("foam.npy", 16, 1, 1e-5);
    const std::string step = " -s scatter3d:J=1,L=2,border=periodic";
    ASSERT_EQ(run("synthesize foam.npy --size 14x16x20 --iterations 60 -o new.npy" + step), 0) << errors();
    EXPECT_EQ(read_npy(folder / "new.npy", DType::Float32).shape(), (Shape{1, 1, 14, 16, 20}));
    ASSERT_EQ(run("run foam.npy -o wanted.npy" + step) + run("run new.npy -o made.npy" + step), 0)
        << errors();
    const std::vector<double> made = array("made.npy");
    const std::vector<double> wanted = array("wanted.npy");
    for (std::size_t at = 3; at < wanted.size(); ++at) {
        EXPECT_NEAR(made[at] / wanted[at], 1, 0.05);
    }
    const auto [pit, peak] = std::ranges::minmax(array("new.npy"));
    EXPECT_GT(peak, -3 * pit);
    EXPECT_NE(run("synthesize foam.npy --size 14x16 -o new.npy" + step), 0);
    EXPECT_THAT(errors(), HasSubstr("its depth, rows and columns"));
    EXPECT_NE(run("synthesize foam.npy -o new.png" + step), 0);
    EXPECT_THAT(errors(), HasSubstr("this is a volume"));
}

TEST_F(Volumes, AreProfiledByOrderAndScale) {
    ASSERT_EQ(run("bench --shape 2x1x16x16x16 -s scatter3d --backend cpu,reference --rounds 2 --stages"), 0)
        << errors();
    EXPECT_THAT(output(), HasSubstr("means of powers"));
    EXPECT_THAT(output(), HasSubstr("order 2"));
    ASSERT_EQ(run("bench --shape 1x1x16x16x16 -s scatter3d --sweep size=8,9 --rounds 2"), 0) << errors();
    EXPECT_THAT(output(), HasSubstr("9×9×9"));
}

}  // namespace
}  // namespace scatterscope::test
