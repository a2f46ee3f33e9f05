#include "engine/render/map_export.h"

#include "engine/io/input.h"
#include "engine/io/json.h"
#include "tests/support/arrays.h"
#include "tests/support/files.h"

namespace scatterscope::test {
namespace {

using testing::ElementsAre;

Result scattered(const Shape& shape) {
    Executor executor;
    return executor.compute({parse_steps({"scatter:L=1"})}, random_tensor(shape, DType::Float32, 1), {});
}

TEST(MapExport, NamesEachMapByChannelAndPath) {
    const ScratchFolder folder;
    export_maps(scattered({1, 1, 16, 20}), {}, folder / "new/maps", MapFormat::ColourPng, {});
    EXPECT_THAT(folder.names("new/maps"),
                ElementsAre("c0_S0.png", "c0_S1_j0_l0.png", "c0_S1_j1_l0.png", "c0_S2_j0_l0_j1_l0.png",
                            "manifest.json", "mosaic.png"));
    EXPECT_EQ(read_input(folder / "new/maps/c0_S0.png", {}).shape(), (Shape{1, 3, 4, 5}));
    EXPECT_EQ(plane_name(scattered({2, 3, 8, 8}).signature, 21), "b1_c2_S1_j0_l0");
}

TEST(MapExport, TiffKeepsTheValuesAndPng16RestoresThemWithTheManifest) {
    const ScratchFolder folder;
    const Result result = scattered({1, 2, 16, 20});
    const auto last = result.values.plane<float>(7);
    const Tensor expected = tensor_of({1, 1, 4, 5}, {last.begin(), last.end()});
    export_maps(result, {}, folder / "tiff", MapFormat::FloatTiff, {});
    EXPECT_TRUE(same_bits(read_input(folder / "tiff/c1_S2_j0_l0_j1_l0.tiff", {}), expected));

    export_maps(result, {}, folder / "grey", MapFormat::GreyPng, {});
    const Json entry = Json::parse(read_file(folder / "grey/manifest.json"))["images"][7];
    std::vector<double> restored =
        values_of(read_input(folder / "grey" / entry["file"].get<std::string>(), {}));
    for (double& value : restored) {
        value = std::lerp(entry["min"].get<double>(), entry["max"].get<double>(), value);
    }
    EXPECT_TRUE(values_match(tensor_of(expected.shape(), restored), expected, 1e-6));
}

TEST(MapExport, AStoppedExportLeavesEverythingAsItWas) {
    ScratchFolder folder;
    export_maps(scattered({1, 1, 12, 12}), {}, folder / "", MapFormat::ColourPng, {});
    const std::vector<std::string> names = folder.names();
    const std::string earlier = read_file(folder / "c0_S0.png");
    for (const char* const target : {"", "new/maps"}) {
        std::atomic<bool> stop = false;
        const Job job(&stop, [&](double fraction) { stop = fraction >= 0.5; });
        EXPECT_THROW(export_maps(scattered({1, 1, 8, 8}), {}, folder / target, MapFormat::ColourPng, job),
                     Cancelled);
    }
    EXPECT_EQ(folder.names(), names);
    EXPECT_EQ(read_file(folder / "c0_S0.png"), earlier);
}

}  // namespace
}  // namespace scatterscope::test
