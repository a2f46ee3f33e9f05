#include <numeric>

#include "engine/backends/cpu/processor.h"
#include "engine/io/input.h"
#include "engine/io/npy.h"
#include "tests/app/cli_fixture.h"

namespace scatterscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST_F(Cli, RunWritesTheEnginesBytesAndADescriptionThatRepeatsThem) {
    std::filesystem::copy(photograph, folder / "cat.png");
    ASSERT_EQ(run("run -s resize:size=40x56,mode=cubic cat.png -s scatter -s pool:kernel=2 -o cat.npy"), 0)
        << errors();
    const auto description = json("cat.json");
    EXPECT_EQ(description["format"], "scatterscope-array");
    EXPECT_EQ(description["version"], 1);
    EXPECT_EQ(description["inputs"][0], "cat.png");
    EXPECT_EQ(description["shape"].get<Shape>(), (Shape{1, 3, 81, 5, 7}));
    EXPECT_EQ(description["paths"][42],
              R"({"name": "S2_j0_l3_j1_l1", "order": 2, "j": [0, 1], "l": [3, 1], "degrees": [0, 45]})"_json);
    EXPECT_TRUE(same_bits(read_npy(folder / "cat.npy", DType::Float32),
                          run_steps(read_input(photograph, {}), description["steps"])));
}

TEST_F(Cli, RunStacksSeveralInputsOrSaysWhyItCannot) {
    folder.write("a.npy", tensor_of({1, 1, 1, 2}, {1, 3}));
    folder.write("b.npy", tensor_of({2, 1, 1, 1}, {5, 7}));
    ASSERT_EQ(
        run("run a.npy b.npy -s resize:size=1,mode=area -o both.npy --backend reference --dtype float64"), 0)
        << errors();
    EXPECT_THAT(read_file(folder / "both.npy"), HasSubstr("<f8"));
    EXPECT_THAT(values_of(read_npy(folder / "both.npy", DType::Float64)), ElementsAre(2, 5, 7));
    EXPECT_EQ(run("run a.npy b.npy -o both.npy"), 2);
    EXPECT_THAT(errors(),
                testing::AllOf(HasSubstr("b.npy"), HasSubstr("resize"), HasSubstr("--colour grey")));
}

TEST_F(Cli, TheMemoryLimitHoldsForTheGradientsFileToo) {
    folder.write("a.npy", tensor_of({1, 1, 1, 2}, {1, 3}));
    folder.write("g.npy", random_tensor({1, 1, 1000, 1000}, DType::Float32, 1));
    EXPECT_EQ(run("run a.npy -s pool:kernel=1x2 --grad g.npy --memory-limit 1MB -o back.npy"), 2);
    EXPECT_THAT(errors(), testing::AllOf(HasSubstr("g.npy"), HasSubstr("over the memory limit of 1 MB")));
}

TEST_F(Cli, TheMemoryLimitHoldsForTheProcessOverImagesOfManySizes) {
    for (Index image = 0; image < 24; ++image) {
        folder.write("in" + std::to_string(image) + ".npy",
                     random_tensor({1, 1, 300 + 8 * image, 500 - 4 * image}, DType::Float32, image));
    }
    // First the filters would pile up, and then the results.
    for (const std::string steps : {"-s scatter -s pool:size=1", "-s resize:size=800"}) {
        ASSERT_EQ(run("run in*.npy " + steps + " --threads 2 --memory-limit 70MB -o out.npy"), 0) << errors();
        EXPECT_LT(peak_bytes, 1.25 * 70e6) << steps;
    }
    EXPECT_EQ(run("run in*.npy -s resize:size=256 -s scatter --threads 2 --memory-limit 35MB -o out.npy"), 2);
    EXPECT_THAT(errors(), testing::AllOf(HasSubstr("with the results before it"), HasSubstr("fewer inputs")));
}

TEST_F(Cli, RunAndBenchTakeTheGradientOfScattering) {
    folder.write("in.npy", random_tensor({1, 1, 16, 16}, DType::Float32, 1));
    ASSERT_EQ(run("run in.npy -s scatter:L=2 -o maps.npy"), 0) << errors();
    ASSERT_EQ(run("run in.npy -s scatter:L=2 --grad maps.npy -o back.npy"), 0) << errors();
    const auto dot = [&](const char* a, const char* b) {
        const std::vector<double> first = values_of(read_npy(folder / a, DType::Float32));
        return std::inner_product(first.begin(), first.end(),
                                  values_of(read_npy(folder / b, DType::Float32)).begin(), 0.0);
    };
    EXPECT_NEAR(dot("back.npy", "in.npy"), dot("maps.npy", "maps.npy"), 1e-4);
    EXPECT_EQ(json("back.json")["shape"], nlohmann::json({1, 1, 16, 16}));
    EXPECT_THAT(json("back.json")["paths"], testing::IsEmpty());

    ASSERT_EQ(run("bench in.npy -s scatter:L=2 --backward --rounds 1 -o profile.json"), 0) << errors();
    const nlohmann::json timed = json("profile.json")["runs"][0];
    EXPECT_THAT(timed["stages"].dump(),
                testing::AllOf(HasSubstr("low-pass backward"), HasSubstr("\"low-pass\"")));
    EXPECT_LT(timed["reference_difference"], 1e-5);
}

TEST_F(Cli, RunWritesIndicesAndGradientsForStackedInputs) {
    folder.write("a.npy", tensor_of({1, 1, 1, 2}, {1, 3}));
    folder.write("b.npy", tensor_of({1, 1, 1, 2}, {7, 5}));
    folder.write("g.npy", tensor_of({2, 1, 1, 1}, {10, 20}));
    ASSERT_EQ(
        run("run a.npy b.npy -s pool:kernel=1x2 --layout nhwc --grad g.npy --indices i.npy -o back.npy"), 0)
        << errors();
    EXPECT_THAT(values_of(read_npy(folder / "back.npy", DType::Float32)), ElementsAre(0, 10, 20, 0));
    EXPECT_THAT(read_file(folder / "i.npy"), HasSubstr("<i8"));
    EXPECT_THAT(values_of(read_npy(folder / "i.npy", DType::Float32)), ElementsAre(1, 0));
    EXPECT_EQ(json("back.json")["grad"], "g.npy");
    EXPECT_EQ(run("run a.npy -s pool:kernel=1x2 --grad g.npy -o back.npy"), 2);
    EXPECT_EQ(run("run a.npy b.npy a.npy -s pool:kernel=1x2 --grad g.npy -o back.npy"), 2);
}

TEST_F(Cli, BenchTimesLayoutsIndicesAndTheBackwardPass) {
    ASSERT_EQ(run("bench --shape 1x2x8x8 -s pool:kernel=2 --layout nchw,nhwc --with-indices --backward "
                  "--rounds 1 -o p.json"),
              0)
        << errors();
    const auto last = json("p.json")["runs"][1];
    EXPECT_EQ(last["layout"], "nhwc");
    EXPECT_EQ(last["backward"], true);
    EXPECT_EQ(last["with_indices"], true);
    EXPECT_THAT(last["stages"].dump(), HasSubstr("pool backward"));
}

TEST_F(Cli, ARefusalExitsWithTwoNamesItsCauseAndWritesNothing) {
    folder.write("in.npy", random_tensor({16, 16}, DType::Float32, 1));
    folder.write("out.npy", "earlier");
    folder.write("notes.txt", "no image");
    const std::vector<std::pair<std::string, std::string>> cases{
        {"run in.npy -s scatter:J=5 -o out.npy", "J=5 is too large"},
        {"run in.npy -s scatter:J=0 -o out.npy", "J must be"},
        {"run in.npy -s scatter -s pool:kernel=5 -o out.npy", "kernel=5 is larger than the 4x4 map"},
        {"run notes.txt -o out.npy", "'notes.txt': it is not an image"},
        {"run in.npy --backend cuda -o out.npy", "unavailable"},
        {"run in.npy --backend cpu --backend reference -o out.npy", "--backend"},
        {"run in.npy --threads 0 -o out.npy", "--threads"},
        {"run in.npy --colour blue -o out.npy", "--colour"},
        {"run in.npy", "--output"},
        {"run in.npy -o in.npy", "it is also an input"},
        {"run in.npy -o notes.txt", "end its name in .npy"},
        {"run in.npy -s resize:size=8,8 -o out.npy", "joined by x"},
        {"run in.npy -s scatter --memory-limit 20kB -o out.npy", "over the memory limit of 20 kB"},
        {"run in.npy -s scatter --memory-limit 0.02MB -o out.npy", "over the memory limit of 20 kB"},
        {"run in.npy -s scatter:J=2,L=256 --memory-limit 50MB -o out.npy", "list of paths"},
        {"run in.npy -s scatter --memory-limit nan -o out.npy", "--memory-limit"},
        {"run in.npy -o absent/out.npy", "there is no folder 'absent'"},
        {"bench --shape 1x1x8x8 -s fft --backward", "fft has no backward pass"},
        {"run in.npy -s pool:kernel=2 --grad in.npy -o out.npy",
         "--grad is 16x16, but it must be shaped as the output, 1x1x8x8"},
        {"run in.npy -s resize:size=4 --indices i.npy -o out.npy", "indices come from max pooling"},
        {"run in.npy -s pool:kernel=2 --indices ./out.npy -o out.npy", "name two files"},
        {"run in.npy --layout hwc -o out.npy", "--layout"},
        {"export in.npy -s scatter:J=9 -o maps", "J=9"},
        {"export in.npy -s scatter -o notes.txt", "a file is in the way"},
        {"bench -s scatter", "--shape"},
        {"bench --shape 3x32 -s scatter", "--shape must be"},
        {"bench --shape 9999x9999x999x999 -s scatter -o p.json", "over the memory limit"},
        {"bench --shape 1x1x8x8 -s scatter --rounds 0", "--rounds"},
        {"bench --shape 1x1x8x8 -s scatter --backend cuda -o p.json", "unavailable"},
        {"run in.npy -s fft -o out.npy", "fft is for timing only"},
        {"export in.npy -s fft -o maps", "fft is for timing only"},
        {"bench --shape 1x1x8x8 -s fft -s pool:kernel=2", "fft is timed alone"},
        {"run in.npy --device 1 -o out.npy", "device 1 applies only to the cuda back end"},
        {"run in.npy --device -1 -o out.npy", "--device"},
        {"selftest --backend cuda", "unavailable"},
        {"export in.npy -s net -o maps", "net gives no maps"},
        {"run in.npy -s net --grad in.npy -o out.npy", "its own loss"},
        {"scatter", "scatter"},
        {"", "a command is needed"},
    };
    for (const auto& [arguments, message] : cases) {
        EXPECT_EQ(run(arguments), 2) << arguments;
        EXPECT_THAT(errors(), HasSubstr(message)) << arguments;
    }
    EXPECT_THAT(folder.names(), ElementsAre("in.npy", "notes.txt", "out.npy"));
    EXPECT_EQ(read_file(folder / "out.npy"), "earlier");
}

TEST_F(Cli, AFailedWriteExitsWithOneAndKeepsTheEarlierFile) {
    folder.write("in.npy", random_tensor({64, 64}, DType::Float32, 1));
    folder.write("out.npy", "earlier");
    EXPECT_EQ(run("run in.npy -o out.npy", "ulimit -f 4 &&"), 1);
    EXPECT_THAT(errors(), HasSubstr("cannot write 'out.npy'"));
    EXPECT_THAT(folder.names(), ElementsAre("in.npy", "out.npy"));
    EXPECT_EQ(read_file(folder / "out.npy"), "earlier");
}

TEST_F(Cli, ANameThatIsNotUtf8StillGivesValidJson) {
    folder.write("caf\xE9.npy", random_tensor({4, 4}, DType::Float32, 1));
    ASSERT_EQ(run("run caf*.npy -o out.npy"), 0) << errors();
    EXPECT_EQ(json("out.json")["inputs"][0], R"(caf\xE9.npy)");
}

TEST_F(Cli, ExportWritesMapsAMosaicAndAManifest) {
    std::filesystem::copy(photograph, folder / "cat.png");
    ASSERT_EQ(run("export cat.png --colour grey -s scatter:J=1,L=2 --format tiff -o maps"), 0) << errors();
    EXPECT_THAT(folder.names("maps"), ElementsAre("c0_S0.tiff", "c0_S1_j0_l0.tiff", "c0_S1_j0_l1.tiff",
                                                  "manifest.json", "mosaic.png"));
    EXPECT_EQ(json("maps/manifest.json")["colour"], "grey");
    EXPECT_EQ(errors(), "");
    ASSERT_EQ(run("export cat.png --colour grey -s scatter:J=1,L=1 --format tiff -o maps"), 0);
    EXPECT_THAT(errors(), HasSubstr("1 maps from an earlier export"));
}

TEST_F(Cli, BenchWritesAProfileWithARunForEachConfiguration) {
    ASSERT_EQ(run("bench --shape 2x1x16x16 -s scatter --backend cpu,reference,cuda --threads 1,2 --warmup 0 "
                  "--rounds 4 -o p.json"),
              0)
        << errors();
    const auto profile = json("p.json");
    EXPECT_EQ(profile["format"], "scatterscope-profile");
    EXPECT_EQ(profile["version"], 2);
    EXPECT_GE(profile["machine"]["cores"], 1);
    ASSERT_EQ(profile["runs"].size(), 6U);
    const auto& timed = profile["runs"][3];
    EXPECT_EQ(timed["backend"], "reference");
    EXPECT_EQ(timed["threads"], 2);
    EXPECT_EQ(timed["samples_ms"].size(), 4U);
    for (const char* const key : {"device", "shape", "steps", "layout", "dtype", "backward", "with_indices",
                                  "setup_ms", "first_ms", "compute_samples_ms", "flops", "stages"}) {
        EXPECT_TRUE(timed.contains(key)) << key;
    }
    EXPECT_TRUE(profile["runs"][5].contains("skipped"));
    EXPECT_FALSE(profile["runs"][5].contains("samples_ms"));
}

TEST_F(Cli, DevicesSaysWhatRunsAndWhyTheRestDoesNot) {
    const std::string narrowest = cpu::supported_simd().back();
    ASSERT_EQ(run("devices", "SCATTERSCOPE_SIMD=" + narrowest), 0);
    EXPECT_THAT(output(), testing::ContainsRegex("cpu +available.*" + narrowest +
                                                 ".*reference +available.*cuda +unavailable: [a-z]"));
    ASSERT_EQ(run("devices", "SCATTERSCOPE_SIMD=mmx"), 0);
    EXPECT_THAT(output(), HasSubstr("unavailable: SCATTERSCOPE_SIMD must be"));
}

TEST_F(Cli, SelftestPrintsTheLargestErrorOfEachPass) {
    ASSERT_EQ(run("selftest --backend cpu"), 0) << output();
    EXPECT_THAT(output(),
                testing::ContainsRegex("fft .*pool backward .*resize .*scatter .* passed, 0 failed"));
}

TEST_F(Cli, BenchTimesAnFftByTheUsualCount) {
    ASSERT_EQ(run("bench --shape 2x3x4x8 -s fft --backend cpu,reference --rounds 1 -o p.json"), 0)
        << errors();
    EXPECT_EQ(json("p.json")["runs"][0]["flops"], 6 * 5 * 32 * 5);
}

TEST_F(Cli, HelpListsEveryParameter) {
    ASSERT_EQ(run("run --help"), 0);
    for (const StepDefinition* definition : step_definitions()) {
        for (const Parameter& parameter : definition->parameters) {
            EXPECT_THAT(output(),
                        testing::AllOf(HasSubstr("    " + parameter.key), HasSubstr(parameter.help)));
        }
    }
}

}  // namespace
}  // namespace scatterscope::test
