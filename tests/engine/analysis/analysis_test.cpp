#include "engine/analysis/filter_responses.h"
#include "engine/analysis/gaussian_surrogate.h"
#include "engine/analysis/summaries.h"
#include "engine/analysis/test_images.h"
#include "engine/steps/scatter/scatter_step.h"
#include "tests/support/arrays.h"
#include "tests/support/fields.h"

namespace scatterscope::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;

TEST(Geometry, AGratingLightsTheMapAndTheWedgeOfItsAngle) {
    const PathOrder bank{{3, 8}, 1};
    const std::vector<DiskCell> cells = disk_cells(bank, 1);
    for (const Path& path : bank.list()) {
        for (const Wavelet& wavelet : path.wavelets) {
            const Tensor grating =
                Pattern{.side = 64, .degrees = wavelet.degrees, .wavelength = bank.bank.wavelength(wavelet.j)}
                    .draw();
            const std::vector<double> means =
                spatial_means(run_steps(grating, {"scatter:J=3,order=1"}), 1, 24);
            const Index brightest = std::ranges::max_element(means) - means.begin();
            EXPECT_EQ(1 + brightest, bank.index({wavelet.j}, {wavelet.l}));
            // The disk is the frequency plane, with π at its rim, and a wave runs across its stripes.
            const double across = (wavelet.degrees + 90) * std::numbers::pi / 180;
            for (const double radius :
                 {2 / bank.bank.wavelength(wavelet.j), -2 / bank.bank.wavelength(wavelet.j)}) {
                EXPECT_TRUE(cells[brightest].contains(radius * std::cos(across), radius * std::sin(across)))
                    << path.name();
            }
        }
    }
}

TEST(Geometry, AGratingAt45DegreesRisesToTheRight) {
    const Tensor grating = Pattern{.side = 8, .degrees = 45}.draw();
    EXPECT_NEAR(grating.values<float>()[3 * 8 + 5], 1, 1e-6);
}

TEST(Geometry, SecondOrderCellsTileTheirParentWithCoarserScalesInside) {
    const PathOrder paths{{3, 4}, 2};
    const std::vector<DiskCell> cells = disk_cells(paths, 2);
    Dice dice(1);
    for (int trial = 0; trial < 200; ++trial) {
        const double x = static_cast<double>(dice.between(-997, 997)) / 997.3;
        const double y = static_cast<double>(dice.between(-991, 991)) / 991.7;
        const double radius = std::hypot(x, y);
        EXPECT_EQ(std::ranges::count_if(cells, [&](const DiskCell& cell) { return cell.contains(x, y); }),
                  radius >= 0.25 && radius < 1 ? 1 : 0);
    }
    EXPECT_EQ(std::ranges::find(cells, paths.index({0, 2}, {0, 0}), &DiskCell::path)->outer, 0.75);
}

/// The centre of mass of a map along one axis, in the input's pixels.
double centre_of(const Tensor& maps, const Placement& placement, bool rows) {
    double mass = 0;
    double moment = 0;
    for (Index at = 0; at < maps.rows() * maps.columns(); ++at) {
        const Index sample = rows ? at / maps.columns() : at % maps.columns();
        mass += maps.values<float>()[at];
        moment += maps.values<float>()[at] * placement.at(static_cast<double>(sample));
    }
    return moment / mass;
}

TEST(Geometry, MapsArePlacedOnAnImpulseThroughEveryStep) {
    Tensor impulse = tensor_of({1, 1, 75, 90}, std::vector<double>(6750));
    impulse.values<float>()[37 * 90 + 46] = 1;
    const std::vector<std::vector<std::string>> pipelines{
        {"scatter:J=3,order=0,oversampling=1"},
        {"resize:scale=2", "scatter:oversampling=1"},
        {"resize:size=149x179,align_corners=true", "scatter:oversampling=1"},
        {"scatter:oversampling=2", "pool:mode=avg,kernel=4,stride=2,padding=1"},
        {"scatter:oversampling=2", "pool:mode=avg,size=25x45"},
        {"resize:scale=3,mode=nearest"}};
    for (const auto& steps : pipelines) {
        const Tensor maps = run_steps(impulse, steps);
        const auto [rows, columns] = trace(parse_steps(steps), impulse.shape()).back().placements();
        EXPECT_NEAR(centre_of(maps, rows, true), 37, 0.1) << steps.back();
        EXPECT_NEAR(centre_of(maps, columns, false), 46, 0.1) << steps.back();
    }
}

TEST(LittlewoodPaley, HasTheKnownBounds) {
    EXPECT_NEAR(LittlewoodPaley({3, 4}, {}).upper, 1.0001, 1e-4);
    EXPECT_NEAR(LittlewoodPaley({3, 8}, {}).upper, 1.0136, 1e-4);
    EXPECT_NEAR(LittlewoodPaley({3, 1}, {}).upper, 2.585, 1e-3);
    EXPECT_TRUE(LittlewoodPaley({3, 1}, {}).amplifies());
}

TEST(Modulus, AveragesToThePathsMap) {
    const Tensor image = random_tensor({1, 1, 16, 24}, DType::Float32, 1);
    const std::string options = ",L=4,border=periodic,oversampling=2";
    const ScatterGeometry geometry =
        scatter_geometry(parse_step("scatter:J=2" + options).settings, image.shape());
    const Tensor maps = run_steps(image, {"scatter:J=2" + options});
    for (const Index map : {0, 3, 6, 17}) {
        const Tensor modulus = path_modulus(image.values<float>(), geometry, geometry.paths.list()[map], {});
        const Tensor averaged = run_steps(modulus, {"scatter:J=2,order=0" + options});
        EXPECT_LT(relative_change(maps.plane<float>(map), averaged.values<float>()), 1e-5) << map;
    }
}

TEST(Modulus, IsTheSameOnASkyLevel) {
    Tensor bright = gaussian_fields(1, 32, 1);
    std::ranges::for_each(bright.values<float>(), [](float& value) { value += 1e5F; });
    Tensor plain = copy_of(bright);
    std::ranges::for_each(plain.values<float>(), [](float& value) { value -= 1e5F; });
    const ScatterGeometry geometry = scatter_geometry(parse_step("scatter").settings, plain.shape());
    const Path path = geometry.paths.list().back();
    EXPECT_LT(worst_error(path_modulus(bright.values<float>(), geometry, path, {}),
                          path_modulus(plain.values<float>(), geometry, path, {})),
              1e-4);
}

TEST(Summaries, FollowTheirFormulas) {
    const IsotropicSummary summary(std::vector<double>{9, 2, 6, 0, 0, 3, 1, 2, 6}, {{2, 2}, 2});
    EXPECT_THAT(summary.s1, ElementsAre(4, 0));
    EXPECT_EQ(summary.pairs.at(0).s21, 0.75);
    EXPECT_EQ(summary.pairs.at(0).s22, 3);
    EXPECT_TRUE(std::isnan(IsotropicSummary(std::vector<double>(9), {{2, 2}, 2}).pairs.at(0).s21));
}

TEST(Summaries, AFlatImageHasAllItsEnergyInOrderZero) {
    const Tensor flat = tensor_of({1, 1, 16, 16}, std::vector<double>(256, 3));
    for (const char* const step : {"scatter", "scatter:oversampling=1"}) {
        EXPECT_THAT(energy_by_order(flat.values<float>(), run_steps(flat, {step}).values<float>(),
                                    scatter_geometry(parse_step(step).settings, flat.shape())),
                    ElementsAre(DoubleNear(1, 1e-3), DoubleNear(0, 1e-9), DoubleNear(0, 1e-9)));
    }
}

TEST(Summaries, AConstantHasNoStrengthAndNoRatios) {
    const Tensor flat = tensor_of({1, 1, 37, 41}, std::vector<double>(1517, 0.3));
    const PathOrder paths{{2, 8}, 2};
    for (const char* const resize : {"resize:scale=1", "resize:size=29,mode=cubic,antialias=true"}) {
        const IsotropicSummary summary(spatial_means(run_steps(flat, {resize, "scatter"}), 0, paths.count()),
                                       paths);
        EXPECT_THAT(summary.s1, ElementsAre(0, 0)) << resize;
        EXPECT_TRUE(std::isnan(summary.pairs.at(0).s21));
    }
}

TEST(GaussianBaseline, TakesNoPowerFromTheEdgesOfACrop) {
    const Tensor field = gaussian_fields(1, 64, 1);
    Tensor crop = copy_of(field);
    for (Index at = 0; at < crop.size(); ++at) {
        crop.values<float>()[at] += 0.2F * static_cast<float>(at % 64);
    }
    const PathOrder paths{{2, 8}, 2};
    const auto finest = [&](const Tensor& image) {
        return IsotropicSummary(spatial_means(run_steps(image, {"scatter"}), 0, paths.count()), paths).s1[0];
    };
    EXPECT_NEAR(finest(gaussian_surrogate(crop, false, 1, {})) / finest(field), 1, 0.05);
    EXPECT_GT(finest(gaussian_surrogate(crop, true, 1, {})) / finest(field), 1.5);
}

TEST(Motion, ShiftsRightAndTurnsAnticlockwise) {
    const Tensor image = tensor_of({1, 1, 3, 3}, {1, 2, 3, 4, 5, 6, 7, 8, 9});
    const Motion shift{.shift = 1};
    EXPECT_THAT(values_of(moved(image, shift, shift.overlap(3, 3, 1), {})), ElementsAre(1, 2, 4, 5, 7, 8));
    const Motion turn{.degrees = 90};
    EXPECT_TRUE(values_match(moved(image, turn, turn.overlap(3, 3, 1), {}),
                             tensor_of({1, 1, 3, 3}, {3, 6, 9, 2, 5, 8, 1, 4, 7}), 1e-6));
}

TEST(Motion, TheOverlapHasNoMadeUpPixel) {
    // A ramp stays one under cubic interpolation, unless a sample comes from beyond an edge.
    Tensor ramp({1, 1, 60, 90});
    std::iota(ramp.values<float>().begin(), ramp.values<float>().end(), 0.0F);
    for (const Motion motion : {Motion{13, 0}, {-32, 0}, {0, 45}, {-9, 20}, {21, -7}}) {
        const Tensor kept = moved(ramp, motion, motion.overlap(60, 90, 4), {});
        const std::span<const float> values = kept.values<float>();
        EXPECT_EQ(kept.columns() % 4, 2);
        const Index middle = kept.rows() / 2 * kept.columns() + kept.columns() / 2;
        const double down = values[middle + kept.columns()] - values[middle];
        const double across = values[middle + 1] - values[middle];
        for (Index at = 0; at < kept.size(); ++at) {
            const Index rows = at / kept.columns() - kept.rows() / 2;
            const Index columns = at % kept.columns() - kept.columns() / 2;
            ASSERT_NEAR(
                values[at],
                values[middle] + down * static_cast<double>(rows) + across * static_cast<double>(columns),
                500)
                << motion.shift << " " << motion.degrees;
        }
    }
}

}  // namespace
}  // namespace scatterscope::test
