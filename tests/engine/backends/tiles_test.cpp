
#include "tests/engine/backends/random_cases.h"
#include "tests/support/every_target.h"

namespace scatterscope::test {
namespace {

using testing::HasSubstr;

constexpr double allowed = 5e-4;

Index tile_count(const RandomCase& tiled) {
    return Tiling::of(parse_steps({tiled.step}).front(), tiled.shape).count();
}

/// Narrow, so that the stand-in for a GPU is quick, and each has several tiles.
std::vector<RandomCase> narrow_cases() {
    return {{{2, 1, 6, 131}, "scatter:J=1,L=3,tile=16"},
            {{1, 2, 190, 9}, "scatter:J=2,L=2,tile=32,border=zero", Layout::ChannelsLast},
            {{1, 1, 8, 200}, "scatter:J=2,L=2,tile=40,border=periodic,oversampling=1"},
            {{1, 1, 12, 208}, "scatter:J=2,L=2,tile=32,pre_pad=true,order=1"},
            {{1, 2, 7, 203}, "scatter:J=2,L=2,tile=32,average=global"}};
}

RandomCase whole(RandomCase tiled) {
    const std::size_t start = tiled.step.find("tile=");
    tiled.step.replace(start, tiled.step.find(',', start) - start, "tile=off");
    return tiled;
}

using Tiles = EveryBackend;
SCATTERSCOPE_ON_EVERY_BACKEND(Tiles);

TEST_P(Tiles, GiveTheWholeImagesMapsAndGradient) {
    for (const RandomCase& tiled : narrow_cases()) {
        SCOPED_TRACE(tiled.description());
        ASSERT_GT(tile_count(tiled), 2);
        Dice dice(3);
        const Tensor input = random_values(dice, tiled.shape);
        Tensor maps = tiled.solve(GetParam(), input).values;
        Tensor expected = whole(tiled).solve("cpu", input).values;
        if (maps.rows() * maps.columns() == 1) {  // The mean of such noise is nearly zero.
            EXPECT_TRUE(values_match(maps, expected, 1e-5));
        } else {
            EXPECT_LT(worst_error(maps, expected), allowed);
        }
        const Tensor weights = random_values(dice, tiled.output_shape());
        EXPECT_LT(worst_error(tiled.solve(GetParam(), input, false, &weights).values,
                              whole(tiled).solve("cpu", input, false, &weights).values),
                  1e-2);
    }
}

TEST(TiledScattering, ItsGradientIsTheSlopeOfItsOwnMaps) {
    for (const char* const step : {"scatter:J=2,L=2,tile=24", "scatter:J=1,L=2,tile=16,average=global"}) {
        Request request{.steps = parse_steps({step}), .backend = "reference", .dtype = DType::Float64};
        const Tensor input = random_tensor({1, 1, 117, 122}, DType::Float64, 1);
        ASSERT_GT(Tiling::of(request.steps.front(), input.shape()).count(), 3);
        const Tensor maps = Executor().compute(request, input, {}).values;
        const Tensor weights = random_tensor(maps.shape(), DType::Float64, 2);
        const TensorView view = weights;
        request.backward = true;
        // Scattering is homogeneous, so its slope along the input is its value.
        EXPECT_NEAR(dot(Executor().compute(request, input, {}, &view).values, input) / dot(weights, maps), 1,
                    1e-10);
    }
}

TEST(TiledScattering, AnImageThatFitsOneTileIsExact) {
    const Tensor input = random_tensor({1, 2, 50, 61}, DType::Float32, 1);
    EXPECT_TRUE(same_bits(run_steps(input, {"scatter:tile=auto"}), run_steps(input, {"scatter"})));
}

TEST(TiledScattering, ItsBitsDoNotDependOnTheThreads) {
    const Tensor input = random_tensor({1, 1, 150, 260}, DType::Float32, 1);
    const std::vector<std::string> steps{"scatter:L=4,tile=64", "pool:kernel=2"};
    EXPECT_TRUE(same_bits(run_steps(input, steps, "cpu", 1), run_steps(input, steps, "cpu", 3)));
}

TEST(TiledScattering, TilesHaveNoPrimeFactorOverFive) {
    Dice dice(5);
    for (int trial = 0; trial < 200; ++trial) {
        const std::string tile = dice.flip() ? "auto" : std::to_string(dice.between(16, 900));
        const Step step =
            parse_steps({"scatter:J=" + std::to_string(dice.between(1, 5)) + ",tile=" + tile})[0];
        Index rest = Tiling::of(step, {1, 1, dice.between(5000, 30000), 64}).rows.length();
        for (const Index prime : {2, 3, 5}) {
            while (rest % prime == 0) {
                rest /= prime;
            }
        }
        EXPECT_EQ(rest, 1) << step.text();
    }
}

TEST(TiledScattering, ARefusalForMemoryNamesTileWhichThenFits) {
    Request request{.steps = parse_steps({"scatter:J=4"}), .threads = 2};
    request.memory_limit = 2e9;
    const Shape shape{1, 1, 8000, 12000};
    EXPECT_THAT(refusal_of([&] { Outline(request, shape); }), HasSubstr("tile=auto"));
    request.steps = parse_steps({"scatter:J=4,tile=auto"});
    EXPECT_LT(Outline(request, shape).bytes, 2e9);
}

TEST(TiledScattering, ATileThatCannotWorkIsRefusedByItsKey) {
    for (const char* const step :
         {"scatter:tile=0", "scatter:tile=-64", "scatter:tile=big", "scatter:tile=6.5"}) {
        EXPECT_THAT(refusal_of([&] { parse_steps({step}); }), HasSubstr("tile")) << step;
    }
}

TEST(SetUp, ReportsItsProgress) {
    std::vector<double> reports;
    Executor().compute({.steps = parse_steps({"scatter:J=4,order=1"}), .threads = 1},
                       random_tensor({1, 1, 32, 32}, DType::Float32, 1),
                       {nullptr, [&](double fraction) { reports.push_back(fraction); }});
    EXPECT_TRUE(std::ranges::is_sorted(reports));
    EXPECT_GE(std::ranges::count_if(reports, [](double fraction) { return fraction > 0 && fraction < 0.3; }),
              8);
}

}  // namespace
}  // namespace scatterscope::test
