#include "tests/support/volume_files.h"
#include "tests/app/cli_fixture.h"

namespace scatterscope::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class VolumeFiles : public Cli {
protected:
    /// Noise of 8 voxels a side, whose strength is `contrast`.
    void add_scan(const std::string& name, std::array<float, 3> sides, Index contrast = 100) {
        NiftiFile file{.lengths = {8, 8, 8}, .sides = sides};
        for (int voxel = 0; voxel < 512; ++voxel) {
            file.data += little(dice_.between(0, contrast), 2);
        }
        create_directories((folder / name).parent_path());
        folder.write(name, file.bytes());
    }

    void add_series(const std::string& name, const std::vector<double>& heights) {
        create_directories(folder / name);
        for (const double height : heights) {
            folder.write(fmt::format("{}/{}", name, height), dicom_slice(height, dice_.between(0, 1000)));
        }
    }

    const std::string step = " -s scatter3d:J=1,L=1 ";

private:
    Dice dice_{1};
};

TEST_F(VolumeFiles, NoCommandTakesOtherVoxelsAsCubes) {
    add_scan("in/a/one.nii", {1, 1, 2});
    add_scan("in/b/two.nii", {1, 1, 2});
    for (const char* const command :
         {"run in/a/one.nii -o o.npy", "bench in/a/one.nii --rounds 1", "features in -o t.csv", "score in",
          "train in -o m.json", "synthesize in/a/one.nii -o s.npy"}) {
        EXPECT_EQ(run(command + step), 2) << command;
        EXPECT_THAT(errors() + output(),
                    AllOf(HasSubstr("2 × 1 × 1 mm"), HasSubstr("--voxel-size 1mm or 2mm"),
                          HasSubstr("--stored-voxels cubes")))
            << command;
    }
}

TEST_F(VolumeFiles, EachRemedyWorksAndIsRecorded) {
    add_scan("a.nii", {1, 1, 2});
    ASSERT_EQ(run("run a.nii -o plain.npy"), 0);
    EXPECT_THAT(output(), HasSubstr("voxels of 2x1x1mm"));
    EXPECT_EQ(json("plain.json")["dimensions"][2]["spacing"], 2);
    EXPECT_EQ(json("plain.json")["dimensions"][2]["unit"], "mm");

    ASSERT_EQ(run("run a.nii --stored-voxels cubes -o cubes.npy" + step), 0) << errors();
    ASSERT_EQ(run("run plain.npy -o array.npy" + step), 0);
    EXPECT_EQ(read_file(folder / "cubes.npy"), read_file(folder / "array.npy"));
    EXPECT_EQ(json("cubes.json")["stored_voxels"], "cubes");

    ASSERT_EQ(run("run a.nii --voxel-size 1 -o fine.npy" + step), 0) << errors();
    EXPECT_EQ(json("fine.json")["voxel_size"], "1mm");
    EXPECT_EQ(json("fine.json")["dimensions"][3]["spacing"], 16);
    EXPECT_EQ(run("run a.nii -s resize:size=16x8x8,dims=3 -o resized.npy" + step), 0) << errors();
    EXPECT_EQ(run("run a.nii --voxel-size 1 -s resize:size=8x8x8,dims=3 -o resized.npy" + step), 2);
    EXPECT_THAT(errors(), HasSubstr("after the earlier steps"));
}

TEST_F(VolumeFiles, VoxelsOfTwoSizesAreNotMixed) {
    add_scan("in/a.nii", {1, 1, 1});
    add_scan("in/b.nii", {2, 2, 2});
    for (const char* const command : {"run in/a.nii in/b.nii -o o.npy", "features in -o t.csv",
                                      "synthesize in/a.nii in/b.nii -o s.npy"}) {
        EXPECT_EQ(run(command + step), 2) << command;
        EXPECT_THAT(errors(), AllOf(HasSubstr("voxels of 2 × 2 × 2 mm"), HasSubstr("--voxel-size 2mm")))
            << command;
    }
    ASSERT_EQ(run("features in --voxel-size 2mm -o t.csv" + step), 0) << errors();
    EXPECT_EQ(json("t.json")["settings"]["voxel_size"], "2mm");
    for (const char* const name : {"in/c.nii", "in/d.nii", "in/e.nii"}) {
        add_scan(name, {1, 1, 1});
    }
    EXPECT_NE(run("features in -o most.csv" + step), 0);
    EXPECT_THAT(errors(), AllOf(HasSubstr("skipped"), HasSubstr("b.nii': it has voxels of 2 × 2 × 2 mm")));
    EXPECT_EQ(json("most.json")["files"].size(), 4);
    EXPECT_EQ(json("most.json")["settings"]["voxel_size"], "1mm");
}

TEST_F(VolumeFiles, AModelResamplesToTheVoxelsOfItsTraining) {
    for (int number = 0; number < 6; ++number) {
        add_scan(fmt::format("in/faint/{}.nii", number), {2, 2, 2}, 100);
        add_scan(fmt::format("in/strong/{}.nii", number), {2, 2, 2}, 1000);
    }
    ASSERT_EQ(run("train in -o m.json" + step), 0) << errors();
    EXPECT_EQ(json("m.json")["reading"]["voxel_size"], "2mm");
    add_scan("new.nii", {1, 1, 2}, 1000);
    ASSERT_EQ(run("predict m.json new.nii -o file.csv"), 0) << errors();
    ASSERT_EQ(run("run new.nii --voxel-size 2mm -o new.npy"), 0);
    ASSERT_EQ(run("predict m.json new.npy --voxel-size 2000um -o array.csv"), 0) << errors();
    const auto answer = [&](const char* name) {
        const std::string table = read_file(folder / name);
        return table.substr(table.find(',', table.find("new.")));
    };
    EXPECT_EQ(answer("file.csv"), answer("array.csv"));
    EXPECT_EQ(run("predict m.json new.nii --voxel-size 1mm -o other.csv"), 2);
    EXPECT_THAT(errors(), HasSubstr("the model takes voxels of 2 × 2 × 2 mm"));
}

TEST_F(VolumeFiles, ASeriesIsOneVolumeAndItsSlicesAreStillImages) {
    const std::vector<double> heights{0, 0.5, 1, 1.5};
    add_series("in/ill/one", heights);
    add_series("in/well/two", heights);
    ASSERT_EQ(run("run in/ill/one/ -o o.npy" + step), 0) << errors();
    EXPECT_THAT(output(), HasSubstr("voxels of 0.5mm"));
    ASSERT_EQ(run("features in/ill/one/ -o alone.csv" + step), 0) << errors();
    EXPECT_THAT(json("alone.json")["files"], ElementsAre("one"));
    ASSERT_EQ(run("features in -s scatter:J=1 -o slices.csv"), 0) << errors();
    EXPECT_EQ(json("slices.json")["files"].size(), 8);

    add_series("in/well/three", {0, 0.5, 1.5, 2});
    EXPECT_NE(run("features in -o t.csv" + step), 0);
    EXPECT_THAT(errors(), HasSubstr("three': a slice is missing between '0.5' and '1.5'"));
    EXPECT_THAT(json("t.json")["files"], ElementsAre("ill/one", "well/two"));
    EXPECT_THAT(json("t.json")["labels"], ElementsAre("ill", "well"));
}

}  // namespace
}  // namespace scatterscope::test
