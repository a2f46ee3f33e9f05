#include <map>
#include <numeric>

#include "engine/backends/mask_plans.h"
#include "engine/steps/covariance/covariance_step.h"
#include "engine/steps/covariance/periodic_component.h"
#include "tests/engine/backends/statistics_fixture.h"
#include "tests/support/every_target.h"
#include "tests/support/fields.h"

namespace scatterscope::test {
namespace {

using testing::HasSubstr;

/// The manual's formulas for a periodic image, as plain means over the pixels that are far enough from its
/// holes.
class CovarianceByDefinition {
public:
    CovarianceByDefinition(const Tensor& filled, const std::vector<Index>& holes, const FilterBank& bank)
        : filled_(filled), holes_(holes), bank_(bank) {}

    [[nodiscard]] double entry(const Path& path) const {
        const std::vector<Wavelet>& w = path.wavelets;
        const Index f = path.channels.empty() ? 0 : path.channels.front();
        const Index g = path.channels.empty() ? 0 : path.channels.back();
        std::complex<double> value;
        if (path.part.empty()) {
            return std::log(path.statistic == "P00" ? power(f, w[0]) : strength(f, w[0]));
        }
        if (w.size() == 1) {
            value = mean(transform(f, w[0]), transform(g, w[0]), w[0]) /
                    std::sqrt(power(f, w[0]) * power(g, w[0]));
        } else if (w.size() == 2) {
            value = mean(transform(f, w[1]), modulus(g, w[0], strength(g, w[0])), w[1]) /
                    std::sqrt(power(g, w[0]) * power(f, w[1]));
        } else {
            value = mean(convolved(modulus(f, w[0]), filled_.rows(), bank_, w[2]),
                         convolved(modulus(g, w[1]), filled_.rows(), bank_, w[2]), w[2]) /
                    std::sqrt(power(f, w[0]) * power(g, w[1]));
        }
        return path.part == "im" ? value.imag() : value.real();
    }

private:
    [[nodiscard]] Field transform(Index channel, const Wavelet& wavelet) const {
        const std::span<const double> plane = filled_.plane<double>(channel);
        return convolved({plane.begin(), plane.end()}, filled_.rows(), bank_, wavelet);
    }

    [[nodiscard]] Field modulus(Index channel, const Wavelet& wavelet, double less = 0) const {
        Field field = transform(channel, wavelet);
        std::ranges::transform(field, field.begin(), [less](auto value) { return std::abs(value) - less; });
        return field;
    }

    [[nodiscard]] double power(Index channel, const Wavelet& wavelet) const {
        return mean(modulus(channel, wavelet), modulus(channel, wavelet), wavelet).real();
    }

    [[nodiscard]] double strength(Index channel, const Wavelet& wavelet) const {
        const Field field = modulus(channel, wavelet);
        return mean(field, Field(field.size(), 1), wavelet).real();
    }

    [[nodiscard]] bool usable(Index pixel, const Wavelet& wavelet) const {
        const double sigma = 0.8 * std::exp2(wavelet.j);
        const auto bell = [sigma](Index offset, Index period) {
            const auto nearest = static_cast<double>(std::min(wrap(offset, period), wrap(-offset, period)));
            return std::exp(-0.5 * std::pow(nearest / sigma, 2)) / (sigma * std::sqrt(2 * std::numbers::pi));
        };
        const Index columns = filled_.columns();
        double share = 0;
        for (const Index hole : holes_) {
            share += bell(pixel / columns - hole / columns, filled_.rows()) * bell(pixel - hole, columns);
        }
        return share < 0.05;
    }

    [[nodiscard]] std::complex<double> mean(const Field& first, const Field& second,
                                            const Wavelet& last) const {
        std::complex<double> sum;
        double count = 0;
        for (Index pixel = 0; pixel < std::ssize(first); ++pixel) {
            const double weight = usable(pixel, last) ? 1 : 0;
            sum += weight * first[pixel] * conj(second[pixel]);
            count += weight;
        }
        return sum / count;
    }

    const Tensor& filled_;
    const std::vector<Index>& holes_;
    FilterBank bank_;
};

Tensor filled_periodically(const Tensor& images) {
    const MaskSteps::Entry& fill = mask_steps().fill;
    const PlanKey key{&fill.definition, Settings::parse(fill.definition.parameters, "periodic=true"),
                      images.shape(), images.dtype()};
    Tensor missing = copy_of(images);
    std::ranges::for_each(missing.values<double>(), [](double& value) { value = std::isnan(value) ? 1 : 0; });
    Tensor filled = copy_of(images);
    const Index bytes = std::ssize(images.bytes());
    const auto plan = find_backend("reference").implementation(fill.definition).plan(key, 1, {});
    host_runner(*plan, {.count = 1, .input_bytes = bytes, .output_bytes = bytes, .mask_bytes = bytes})
        ->forward({images.data(), filled.data(), nullptr, missing.data()}, {}, nullptr);
    return filled;
}

TEST(Covariance, EachNamedEntryIsItsDefinitionInSpace) {
    for (const auto& [channels, settings] :
         {std::pair<Index, std::string>{1, "L=3"}, {2, "L=2,cross=true"}}) {
        for (const std::vector<Index>& holes : {std::vector<Index>(), {0, 1, 14, 15, 75}}) {
            const std::string step = "covariance:border=periodic," + settings;
            Tensor input = random_tensor({1, channels, 11, 14}, DType::Float64, 1);
            Tensor missing_in_all = copy_of(input);
            for (const Index hole : holes) {
                input.values<double>()[hole % channels * 11 * 14 + hole] = NAN;
                missing_in_all.values<double>()[hole] =
                    missing_in_all.values<double>()[(channels - 1) * 11 * 14 + hole] = NAN;
            }
            const Tensor filled = filled_periodically(missing_in_all);
            const CovarianceLayout layout(parse_step(step).settings, channels);
            const CovarianceByDefinition expected(filled, holes, layout.bank);
            const std::vector<double> found = values_of(compute({step}, input, "reference", !holes.empty()));
            const std::vector<Path> entries = layout.entries();
            ASSERT_EQ(found.size(), entries.size());
            for (std::size_t at = 0; at < entries.size(); ++at) {
                if (entries[at].order() > 0) {
                    EXPECT_NEAR(found[at], expected.entry(entries[at]), 1e-8) << entries[at].name();
                }
            }
        }
    }
}

TEST(Covariance, CrossedChannelsComeFirstAloneAndThenInPairs) {
    const Tensor input = random_tensor({2, 3, 9, 12}, DType::Float64, 1);
    const Result result = Executor().compute(
        {.steps = parse_steps({"covariance:L=3,cross=true"}), .dtype = DType::Float64}, input, {});
    const std::vector<double> alone = values_of(compute({"covariance:L=3"}, input, "cpu", false));
    const Index own = std::ssize(alone) / 6;
    const Index of_pair = Index{2} * (6 + 2 * (27 + 108));
    ASSERT_EQ(result.values.shape(), (Shape{2, 1, 3 * own + 3 * of_pair, 1, 1}));
    for (Index at = 0; at < 3 * own; ++at) {
        EXPECT_NEAR(result.values.values<double>()[result.values.size() / 2 + at], alone[3 * own + at],
                    1e-12);
    }
    const auto name = [&](Index at) { return result.signature.paths[at].name(); };
    EXPECT_EQ(name(own), "mean_over_std_c1");
    EXPECT_EQ(name(13 + 9 + 5), "C01_c0_j0_l1_j1_l2_re");
    EXPECT_EQ(name(3 * own + 6), "C00_c0_c1_j0_l0_im");
    EXPECT_EQ(name(3 * own + 12 + 54), "C01_c1_c0_j0_l0_j0_l0_re");
    EXPECT_EQ(name(3 * own + 3 * of_pair - 1), "C11_c2_c1_j1_l2_j1_l2_j1_l2_im");
    EXPECT_THAT(refusal_of([] { trace(parse_steps({"covariance:cross=true"}), {2, 1, 8, 8}); }),
                HasSubstr("has only one"));
    EXPECT_THAT(refusal_of([] { trace(parse_steps({"covariance:cross=true"}), {1, 100'000, 8, 8}); }),
                HasSubstr("across 100000 channels"));
}

TEST(Covariance, UnrelatedFieldsHaveNoCoherenceAndEqualOnesAllOfIt) {
    const auto coherences = [](const Tensor& fields) {
        const Result result = Executor().compute(
            {.steps = parse_steps({"covariance:J=2,isotropic=true,cross=true,border=periodic"})}, fields, {});
        std::vector<double> found;
        for (Index at = 0; const Path& path : result.signature.paths) {
            found.insert(found.end(), path.statistic == "C00" ? 1 : 0, result.values.values<float>()[at++]);
        }
        return found;
    };
    Tensor fields = random_tensor({1, 2, 64, 64}, DType::Float32, 1);
    EXPECT_THAT(coherences(fields), testing::Each(testing::DoubleNear(0, 0.06)));
    std::ranges::transform(fields.plane<float>(0), fields.values<float>().begin() + fields.size() / 2,
                           [](float value) { return 5 - 3 * value; });
    EXPECT_THAT(coherences(fields),
                testing::ElementsAre(testing::DoubleNear(-1, 1e-5), testing::DoubleNear(-1, 1e-5)));
}

TEST(Covariance, AHoleOfASixthHardlyMovesIt) {
    // The field must be alike everywhere, or the hole would hide some of its statistics.
    Tensor field = random_tensor({1, 1, 257, 257}, DType::Float32, 3);
    std::ranges::for_each(field.values<float>(), [](float& value) { value = std::pow(value, 8.0F); });
    field = run_steps(field, {"pool:mode=avg,kernel=2,stride=1"});
    const std::vector<double> whole = values_of(compute({"covariance:J=3"}, field, "cpu", false));
    for (Index at = 0; at < field.size(); ++at) {
        field.values<float>()[at] =
            std::hypot(at / 256 - 120, at % 256 - 140) < 59 ? NAN : field.values<float>()[at];
    }
    const std::vector<double> found = values_of(compute({"covariance:J=3"}, field, "cpu", true));
    double error = 0;
    double norm = 0;
    for (std::size_t at = 25; at < whole.size(); ++at) {
        error += std::pow(found[at] - whole[at], 2);
        norm += std::pow(whole[at], 2);
    }
    EXPECT_LT(std::sqrt(error / norm), 0.15);
    for (std::size_t at = 1; at <= 12; ++at) {
        EXPECT_NEAR(found[at], whole[at], 0.1) << at;
    }
}

TEST(Covariance, IsotropicEntriesAverageOverTheFirstAngle) {
    EXPECT_EQ(CovarianceLayout(parse_step("covariance:J=5").settings).entries().size(), 5001U);
    EXPECT_EQ(CovarianceLayout(parse_step("covariance:J=5,isotropic=true").settings).entries().size(), 631U);
    const Tensor input = random_tensor({1, 1, 8, 8}, DType::Float64, 1);
    const auto named = [&](const std::string& step) {
        std::map<std::string, double> values;
        const std::vector<double> found = values_of(compute({step}, input, "reference", false));
        for (const Path& entry : CovarianceLayout(parse_step(step).settings).entries()) {
            values.emplace(entry.name(), found[values.size()]);
        }
        return values;
    };
    const auto all = named("covariance:L=3");
    const auto averaged = named("covariance:L=3,isotropic=true");
    EXPECT_NEAR(3 * averaged.at("C11_j0_j1_dl1_j1_dl2_re"),
                all.at("C11_j0_l0_j1_l1_j1_l2_re") + all.at("C11_j0_l1_j1_l2_j1_l0_re") +
                    all.at("C11_j0_l2_j1_l0_j1_l1_re"),
                1e-12);
    EXPECT_NEAR(3 * std::exp(averaged.at("S1_j1")),
                std::exp(all.at("S1_j1_l0")) + std::exp(all.at("S1_j1_l1")) + std::exp(all.at("S1_j1_l2")),
                1e-12);
}

TEST(Covariance, ASmoothBorderTakesThePeriodicComponent) {
    const Index rows = 9;
    const Index columns = 12;
    const Tensor input = random_tensor({1, 1, rows, columns}, DType::Float64, 1);
    const Tensor component = periodic_component(input, {});
    // By definition, its Laplacian around the edges is the image's without the neighbours beyond them.
    const auto laplacian = [&](const Tensor& image, Index y, Index x, bool wraps) {
        double sum = 0;
        for (const auto& [row, column] : {std::pair(y - 1, x), {y + 1, x}, {y, x - 1}, {y, x + 1}}) {
            const Index at = wrap(row, rows) * columns + wrap(column, columns);
            if (wraps || (row == wrap(row, rows) && column == wrap(column, columns))) {
                sum += image.values<double>()[at] - image.values<double>()[y * columns + x];
            }
        }
        return sum;
    };
    for (Index at = 0; at < input.size(); ++at) {
        EXPECT_NEAR(laplacian(component, at / columns, at % columns, true),
                    laplacian(input, at / columns, at % columns, false), 1e-12);
    }
    const std::vector<double> found = values_of(compute({"covariance"}, input, "reference", false));
    const std::vector<double> expected =
        values_of(compute({"covariance:border=periodic"}, component, "reference", false));
    for (std::size_t at = 1; at < found.size(); ++at) {
        EXPECT_NEAR(found[at], expected[at], 1e-10);
    }
    EXPECT_EQ(found[0], values_of(compute({"covariance:border=periodic"}, input, "reference", false))[0]);
}

TEST(Covariance, TheEdgesOfACropAreNotStructure) {
    Tensor crop = gaussian_fields(1, 64, 1);
    const std::vector<double> whole = values_of(run_steps(crop, {"covariance:J=3,border=periodic"}));
    // A slope, as larger scales leave on a crop, is nothing to a wavelet.
    for (Index at = 0; at < crop.size(); ++at) {
        crop.values<float>()[at] += 0.2F * static_cast<float>(at % 64);
    }
    const std::vector<double> found = values_of(run_steps(crop, {"covariance:J=3"}));
    for (std::size_t entry = 1; entry <= 12; ++entry) {
        EXPECT_NEAR(found[entry], whole[entry], 0.1) << entry;
    }
    EXPECT_GT(values_of(run_steps(crop, {"covariance:J=3,border=periodic"}))[4] - whole[4], 1);
}

using CovarianceOnEveryBackend = EveryBackend;
SCATTERSCOPE_ON_EVERY_BACKEND(CovarianceOnEveryBackend);

TEST_P(CovarianceOnEveryBackend, TheCovarianceOfStripesIsFinite) {
    Tensor stripes({1, 1, 16, 24});
    for (Index at = 0; at < stripes.size(); ++at) {
        stripes.values<float>()[at] = at % 2 == 0 ? 1 : 0;
    }
    for (const char* const step : {"covariance:J=3,border=periodic", "covariance:J=3,isotropic=true"}) {
        const Tensor entries = compute({step}, stripes, GetParam(), false);
        const auto finite = [](double value) { return std::isfinite(value); };
        EXPECT_TRUE(std::ranges::all_of(values_of(entries), finite));
        EXPECT_TRUE(
            std::ranges::all_of(values_of(compute({step}, stripes, GetParam(), false, &entries)), finite));
        EXPECT_TRUE(values_match(
            entries, compute({step}, stripes.converted(DType::Float64), "reference", false), 0.02));
    }
    const std::vector<double> entries =
        values_of(compute({"covariance:J=3,border=periodic"}, stripes, GetParam(), false));
    EXPECT_NEAR(entries[12], std::log(1e-12 * 0.25), 0.01);
}

TEST_P(CovarianceOnEveryBackend, WithAMaskOrAcrossChannelsItIsTheReferenceInEitherLayout) {
    const Tensor input = holed({2, 2, 20, 18}, DType::Float32);
    for (const char* const step : {"covariance:L=2", "covariance:L=2,cross=true,isotropic=true"}) {
        expect_as_the_reference({step}, input, GetParam(), true);
        const Request interleaved{.steps = parse_steps({step}),
                                  .backend = GetParam(),
                                  .layout = Layout::ChannelsLast,
                                  .masked = true};
        EXPECT_TRUE(values_match(Executor().compute(interleaved, input, {}).values,
                                 compute({step}, input, GetParam(), true), 1e-5));
    }
}

TEST_P(CovarianceOnEveryBackend, AScaleWithNoUsablePixelIsNanAndSpoilsNoGradient) {
    Tensor input = random_tensor({1, 1, 16, 16}, DType::Float32, 1);
    std::ranges::fill(input.values<float>().first(128), NAN);
    const Texts steps{"covariance:J=3,L=2"};
    const Tensor entries = compute(steps, input, GetParam(), true);
    for (Index at = 0; const Path& path : CovarianceLayout(parse_step(steps[0]).settings).entries()) {
        EXPECT_EQ(std::isnan(entries.values<float>()[at++]), path.order() > 0 && path.wavelets.back().j == 2)
            << path.name();
    }
    EXPECT_NEAR(entries.values<float>()[0],
                compute({"covariance"}, copy_of_region(input, {{0, 1}, {8, 8}, {0, 16}}), "cpu", false)
                    .values<float>()[0],
                1e-5);
    const Tensor weights = random_tensor(entries.shape(), DType::Float32, 2);
    const std::vector<double> gradient = values_of(compute(steps, input, GetParam(), true, &weights));
    EXPECT_THAT(std::span(gradient).first(128), testing::Each(0));
    EXPECT_TRUE(std::ranges::all_of(std::span(gradient).last(128),
                                    [](double value) { return std::isnormal(value); }));
}

using CovarianceOnEveryTarget = EveryTarget;
SCATTERSCOPE_ON_EVERY_TARGET(CovarianceOnEveryTarget);

TEST_P(CovarianceOnEveryTarget, RandomSizesAndSettingsGiveTheReference) {
    Dice dice(7);
    for (int trial = 0; trial < 6; ++trial) {
        const Index scales = dice.between(1, 3);
        const Shape shape{1, 2, dice.between(power_of_two(scales), 41),
                          dice.between(power_of_two(scales), 41)};
        expect_as_the_reference(
            {"covariance:J=" + std::to_string(scales) + ",L=" + dice.one_of({"1", "2", "3"}) +
             ",cross=" + dice.one_of({"true", "false"}) + ",border=" + dice.one_of({"smooth", "periodic"})},
            random_tensor(shape, DType::Float32, trial), "cpu", false);
    }
}

}  // namespace
}  // namespace scatterscope::test
