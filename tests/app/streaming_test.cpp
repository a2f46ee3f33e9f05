#include <cmath>
#include <fstream>

#include "engine/io/input.h"
#include "engine/io/npy.h"
#include "tests/app/cli_fixture.h"

namespace scatterscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Streaming : public Cli {
protected:
    [[nodiscard]] Tensor written() const { return read_npy(folder / "out.npy", DType::Float32); }
};

TEST_F(Streaming, AnArrayAndAResultOverTheMemoryLimitGoThrough) {
    // This process must stay small until it has started the command, whose peak would include it.
    {
        std::ofstream file(folder / "in.npy", std::ios::binary);
        file << npy_header_for({4500, 4000}, DType::Float32);
        for (int band = 0; band < 45; ++band) {
            const Tensor rows = random_tensor({100, 4000}, DType::Float32, band);
            file.write(static_cast<const char*>(rows.data()), std::ssize(rows.bytes()));
        }
    }
    const std::string rest = " --threads 2 --memory-limit 30MB -o out.npy";
    EXPECT_EQ(run("run in.npy -s scatter:J=1,L=3" + rest), 2);
    EXPECT_THAT(errors(), HasSubstr("tile=auto"));
    ASSERT_EQ(run("run in.npy -s scatter:J=1,L=3,tile=auto" + rest), 0) << errors();
    // The input and the result are 72 MB each. The program itself and its heap come on top of the limit.
    EXPECT_LT(peak_bytes, 60e6);
    EXPECT_TRUE(
        same_bits(written(), run_steps(read_input(folder / "in.npy", {}), {"scatter:J=1,L=3,tile=auto"})));
}

TEST_F(Streaming, SeveralFilesStackWithTheDescriptionOfAnyOtherResult) {
    folder.write("a.npy", random_tensor({2, 2, 150, 333}, DType::Float32, 1));
    folder.write("b.npy", random_tensor({1, 2, 150, 333}, DType::Float32, 2));
    for (const std::string step : {"scatter:L=2,tile=64", "scatter:L=2,tile=64,average=global"}) {
        // A step that changes nothing keeps it from streaming.
        ASSERT_EQ(run("run a.npy b.npy -s " + step + " -s pool:kernel=1 -o plain.npy"), 0) << errors();
        ASSERT_EQ(run("run a.npy b.npy -s " + step + " --memory-limit 4MB --threads 2 -o out.npy"), 0)
            << errors();
        EXPECT_TRUE(values_match(written(), read_npy(folder / "plain.npy", DType::Float32), 1e-6));
        nlohmann::json plain = json("plain.json");
        const nlohmann::json streamed = json("out.json");
        for (const auto& [key, value] : plain.items()) {
            EXPECT_TRUE(streamed.contains(key)) << key;
        }
        EXPECT_EQ(streamed["shape"], plain["shape"]);
        EXPECT_EQ(streamed["paths"], plain["paths"]);
    }
}

TEST_F(Streaming, AFaultLateInTheFileLeavesTheOldResult) {
    Tensor input = random_tensor({1, 1, 900, 200}, DType::Float32, 1);
    input.values<float>()[700 * 200 + 7] = NAN;
    folder.write("in.npy", input);
    folder.write("out.npy", "old");
    const std::string command = "run in.npy -s scatter:L=2,tile=64 --memory-limit 4MB --threads 2 -o out.npy";
    EXPECT_EQ(run(command), 2);
    EXPECT_THAT(errors(), HasSubstr("row 700, column 7"));
    EXPECT_EQ(read_file(folder / "out.npy"), "old");
    EXPECT_THAT(folder.names(), ElementsAre("in.npy", "out.npy"));

    ASSERT_EQ(run(command + " --non-finite zero"), 0) << errors();
    input.values<float>()[700 * 200 + 7] = 0;
    EXPECT_TRUE(values_match(written(), run_steps(input, {"scatter:L=2,tile=64"}), 1e-6));
}

TEST_F(Streaming, APhotographOfAnyFormatIsTiledToo) {
    ASSERT_EQ(run(std::string("run ") + photograph + " -s scatter:L=2,tile=128 -o out.npy"), 0) << errors();
    EXPECT_TRUE(same_bits(written(), run_steps(read_input(photograph, {}), {"scatter:L=2,tile=128"})));
}

}  // namespace
}  // namespace scatterscope::test
