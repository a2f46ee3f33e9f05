#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numbers>
#include <numeric>

#include "engine/backends/cpu/scatter/strips/wavelet_bank.h"
#include "engine/io/npy.h"
#include "tests/engine/backends/random_cases.h"
#include "tests/support/every_target.h"
#include "tests/support/files.h"

namespace scatterscope::test {
namespace {

using Scatter = EveryBackend;
SCATTERSCOPE_ON_EVERY_BACKEND(Scatter);

template <class Function>
Tensor image_of(Index rows, Index columns, Function function) {
    std::vector<double> values(rows * columns);
    for (Index at = 0; at < rows * columns; ++at) {
        values[at] = function(at / columns, at % columns);
    }
    return tensor_of({1, 1, rows, columns}, values);
}

TEST_P(Scatter, EqualsKymatio) {
    const std::filesystem::path folder = SCATTERSCOPE_SOURCE "/tests/fixtures/kymatio";
    const auto cases = nlohmann::json::parse(read_file(folder / "cases.json"));
    ASSERT_FALSE(cases.empty());
    for (const DType dtype : {DType::Float32, DType::Float64}) {
        if (dtype == DType::Float64 && !find_backend(GetParam()).float64) {
            continue;
        }
        for (const auto& each : cases) {
            const auto name = each["name"].get<std::string>();
            const Tensor maps = run_steps(read_npy(folder / (name + ".in.npy"), dtype),
                                          {each["step"].get<std::string>()}, GetParam());
            EXPECT_TRUE(maps_match(maps, read_npy(folder / (name + ".out.npy"), dtype))) << name;
        }
    }
}

TEST_P(Scatter, StripesLightTheMapLabelledWithTheirAngle) {
    const std::vector<Path> paths = PathOrder{{2, 8}, 1}.list();
    for (const double degrees : {0.0, 22.5, 45.0, 90.0, 135.0}) {
        const double angle = degrees * std::numbers::pi / 180;
        const Tensor stripes = image_of(48, 48, [&](Index y, Index x) {
            const double across =
                static_cast<double>(y) * std::cos(angle) + static_cast<double>(x) * std::sin(angle);
            return std::cos(2 * std::numbers::pi * across / FilterBank{2, 8}.wavelength(1));
        });
        const Tensor maps = run_steps(stripes, {"scatter:J=2,order=1", "pool:mode=avg,size=1"}, GetParam());
        const auto means = maps.values<float>();
        const Wavelet strongest = paths[std::ranges::max_element(means) - means.begin()].wavelets.at(0);
        EXPECT_EQ(strongest.degrees, degrees);
        EXPECT_EQ(strongest.j, 1);
    }
}

TEST_P(Scatter, AZeroBorderIsPaddingWithZeros) {
    const Tensor image = random_tensor({1, 1, 13, 18}, DType::Float32, 1);
    const Tensor padded = image_of(20, 24, [&](Index y, Index x) {
        return y >= 3 && y < 16 && x >= 3 && x < 21 ? image.values<float>()[(y - 3) * 18 + x - 3] : 0;
    });
    EXPECT_TRUE(maps_match(run_steps(image, {"scatter:border=zero"}, GetParam()),
                           run_steps(padded, {"scatter:pre_pad=true"}, GetParam())));
}

TEST_P(Scatter, WithFullOversamplingAPeriodicShiftShiftsTheMaps) {
    const Tensor image = random_tensor({1, 1, 12, 16}, DType::Float32, 2);
    const auto rolled = [](const Tensor& tensor) {
        Tensor copy = tensor.converted(DType::Float32);
        for (auto row = copy.values<float>().begin(); row != copy.values<float>().end();
             row += copy.columns()) {
            std::rotate(row, row + 3, row + copy.columns());
        }
        return copy;
    };
    const std::vector<std::string> step{"scatter:L=4,border=periodic,oversampling=2"};
    EXPECT_TRUE(
        maps_match(run_steps(rolled(image), step, GetParam()), rolled(run_steps(image, step, GetParam()))));
}

TEST_P(Scatter, ScalesWithDataOfAnyMagnitude) {
    const Tensor image = random_tensor({1, 1, 16, 16}, DType::Float32, 3);
    const auto times = [](const Tensor& tensor, double factor) {
        std::vector<double> values = values_of(tensor);
        std::ranges::for_each(values, [&](double& value) { value *= factor; });
        return tensor_of(tensor.shape(), values);
    };
    const Tensor maps = run_steps(image, {"scatter"}, GetParam());
    for (const double factor : {0.0, 1e-30, 1e-25, 1e25, 1e30}) {
        EXPECT_TRUE(maps_match(run_steps(times(image, factor), {"scatter"}, GetParam()), times(maps, factor)))
            << factor;
    }
}

TEST_P(Scatter, GivesTheSameBitsOnAnyNumberOfThreads) {
    const Tensor images = random_tensor({2, 2, 37, 50}, DType::Float32, 4);
    const Tensor alone = run_steps(images, {"scatter:J=3,L=4"}, GetParam(), 1);
    for (const int threads : {2, 3, 7}) {
        EXPECT_TRUE(same_bits(run_steps(images, {"scatter:J=3,L=4"}, GetParam(), threads), alone)) << threads;
    }
}

TEST_P(Scatter, ANaNSpoilsOnlyItsOwnPlane) {
    Tensor images = random_tensor({1, 3, 21, 35}, DType::Float32, 5);
    if (GetParam() ==
        "cuda") {  // Planes share FFTs there, so rounding follows the neighbours. A NaN's are zeros.
        std::ranges::fill(images.values<float>().first(Index{21} * 35), 0);
    }
    const Tensor clean = run_steps(images, {"scatter:L=2"}, GetParam(), 1);
    images.values<float>()[40] = std::nanf("");
    const Tensor spoilt = run_steps(images, {"scatter:L=2"}, GetParam(), 1);
    const Index first_plane = clean.size() / 3;
    EXPECT_TRUE(std::isnan(spoilt.values<float>()[first_plane - 1]));
    EXPECT_TRUE(std::ranges::equal(spoilt.values<float>().subspan(first_plane),
                                   clean.values<float>().subspan(first_plane)));
}

using ScatterKernels = EveryTarget;
SCATTERSCOPE_ON_EVERY_TARGET(ScatterKernels);

void expect_like_reference(const Shape& shape, const std::string& step) {
    const Tensor input = random_tensor(shape, DType::Float32, 6);
    EXPECT_TRUE(
        maps_match(run_steps(input, {step}), run_steps(input.converted(DType::Float64), {step}, "reference")))
        << format_shape(shape) << " " << step;
}

void expect_like_reference(const std::vector<RandomCase>& cases) {
    for (const RandomCase& each : cases) {
        expect_like_reference(each.shape, each.step);
    }
}

TEST_P(ScatterKernels, EqualTheReferenceOnRandomCases) {
    expect_like_reference(scattering_of_few_planes(50));
}

TEST_P(ScatterKernels, EqualTheReferenceOnBatchesOfSmallPlanes) {
    expect_like_reference(scattering_of_bundles(25));
    expect_like_reference({8, 2, 38, 94}, "scatter:J=1,L=3,border=periodic");
    expect_like_reference({8, 2, 2, 2}, "scatter:J=1,border=periodic");
}

TEST_P(ScatterKernels, PlanesInABundleDoNotAffectEachOther) {
    constexpr Index planes = 31;
    constexpr Index side = 12;
    Tensor batch = random_tensor({planes, 1, side, side}, DType::Float32, 8);
    const std::vector<std::string> step{"scatter:L=3"};
    const Tensor clean = run_steps(batch, step, "cpu", 1);
    EXPECT_TRUE(same_bits(run_steps(batch, step, "cpu", 3), clean));

    batch.values<float>()[0] = std::nanf("");
    std::ranges::for_each(batch.values<float>().subspan(side * side, side * side),
                          [](float& value) { value *= 0x1p100F; });
    const Tensor spoilt = run_steps(batch, step, "cpu", 1);
    const Index maps = clean.size() / planes;
    for (Index at = maps; at < clean.size(); ++at) {
        ASSERT_EQ(spoilt.values<float>()[at], clean.values<float>()[at] * (at < 2 * maps ? 0x1p100F : 1))
            << at;
    }
}

TEST_P(ScatterKernels, EqualTheReferenceWherePlanesAreLongOrHaveLargePrimes) {
    expect_like_reference({1, 1, 8, Index{4} * 97}, "scatter:J=2,L=3,border=periodic");
    expect_like_reference({1, 1, 1020, 9}, "scatter:J=2,L=2");
    expect_like_reference({1, 1, 150, 200}, "scatter:J=3,L=2");
    expect_like_reference({1, 1, 64, 64}, "scatter:J=6,L=2,border=periodic");
    expect_like_reference({1, 1, 2, 2}, "scatter:J=1,border=periodic");
}

// Very wide strips stand in for a plane that would take tens of gigabytes.
TEST(WaveletBank, RefusesBlocksBeyondItsOffsets) {
    const auto bank_of = [](Index rows) {
        std::vector<cpu::float32::SparseWavelet> wavelets(1);
        wavelets[0].blocks.resize(rows);
        std::iota(wavelets[0].blocks.begin(), wavelets[0].blocks.end(), 0);
        return cpu::float32::WaveletBank(std::move(wavelets),
                                         {.rows = rows, .columns = 1, .factor = 1, .lanes = power_of_two(16)},
                                         std::vector<cpu::float32::RowOffset>(rows));
    };
    constexpr Index fitting = power_of_two(15) - 1;
    EXPECT_EQ(bank_of(fitting).wavelets[0].blocks.back(), (fitting - 1) * power_of_two(17));
    EXPECT_THAT(refusal_of([&] { bank_of(fitting + 2); }), testing::HasSubstr("under 2^31 pixels"));
}

}  // namespace
}  // namespace scatterscope::test
