// Global averages, masks and the covariance.

#include <cmath>
#include <complex>
#include <map>
#include <numeric>

#include "engine/analysis/summaries.h"
#include "engine/core/fftw.h"
#include "engine/pipeline/executor.h"
#include "engine/steps/covariance/covariance_step.h"
#include "engine/steps/covariance/periodic_component.h"
#include "engine/steps/scatter/scatter_step.h"
#include "tests/support/arrays.h"
#include "tests/support/every_target.h"
#include "tests/support/fields.h"

namespace scatterscope::test {
namespace {

using testing::HasSubstr;
using Texts = std::vector<std::string>;
using Field = std::vector<std::complex<double>>;

Tensor compute(const Texts& steps, const Tensor& input, const std::string& backend, bool masked,
               const Tensor* gradient = nullptr, int threads = 2) {
    Request request{.backend = backend,
                    .threads = threads,
                    .dtype = input.dtype(),
                    .backward = gradient != nullptr,
                    .masked = masked};
    request.steps = parse_steps(steps);
    const TensorView view = gradient != nullptr ? *gradient : input;
    return Executor().compute(request, input, {}, request.backward ? &view : nullptr).values;
}

/// A block in the corner, and one more pixel that differs from plane to plane.
Tensor holed(const Shape& shape, DType dtype) {
    std::vector<double> values = values_of(random_tensor(shape, DType::Float32, 1));
    for (Index plane = 0; plane < shape[0] * shape[1]; ++plane) {
        for (const Index at : {Index{0}, Index{1}, shape[3], shape[3] + 1, 5 * shape[3] + plane}) {
            values[plane * shape[2] * shape[3] + at] = std::nan("");
        }
    }
    return tensor_of(shape, values, dtype);
}

Field transformed(const Field& field, Index rows, FftDirection direction) {
    Buffer<std::complex<double>> values(std::ssize(field));
    std::ranges::copy(field, values.data());
    FftwPlan<double>(rows, values.size() / rows, direction).execute(values.data());
    return {values.span().begin(), values.span().end()};
}

Field convolved(const Field& field, Index rows, const FilterBank& bank, const Wavelet& wavelet) {
    std::vector<double> gains(field.size());
    wavelet_spectrum(bank.gabor(wavelet.j, wavelet.l), {rows, std::ssize(field) / rows, gains}, {});
    Field spectrum = transformed(field, rows, FftDirection::Forward);
    std::ranges::transform(spectrum, gains, spectrum.begin(), [&](auto value, double gain) {
        return value * gain / static_cast<double>(field.size());
    });
    return transformed(spectrum, rows, FftDirection::Inverse);
}

std::complex<double> mean_product(const Field& first, const Field& second) {
    return std::inner_product(first.begin(), first.end(), second.begin(), std::complex<double>(), std::plus(),
                              [](auto a, auto b) { return a * conj(b); }) /
           static_cast<double>(first.size());
}

TEST(Covariance, EachNamedEntryIsItsDefinitionInSpace) {
    const Tensor input = random_tensor({1, 1, 9, 12}, DType::Float64, 1);
    const Field image(input.values<double>().begin(), input.values<double>().end());
    const CovarianceLayout layout(parse_step("covariance:J=2,L=3").settings);
    const auto filter = [&](const Field& field, const Wavelet& wavelet) {
        return convolved(field, 9, layout.bank, wavelet);
    };
    const auto modulus = [&](const Wavelet& wavelet) {
        Field field = filter(image, wavelet);
        std::ranges::transform(field, field.begin(), [](auto value) { return std::abs(value); });
        return field;
    };
    const auto power = [&](const Wavelet& wavelet) {
        return mean_product(modulus(wavelet), modulus(wavelet)).real();
    };
    const std::vector<double> found =
        values_of(compute({"covariance:J=2,L=3,border=periodic"}, input, "reference", false));
    const std::vector<Path> entries = layout.entries();
    ASSERT_EQ(found.size(), entries.size());
    for (std::size_t at = 1; at < entries.size(); ++at) {
        const std::vector<Wavelet>& w = entries[at].wavelets;
        std::complex<double> expected;
        if (w.size() == 1) {
            expected = std::log(entries[at].statistic == "P00"
                                    ? power(w[0])
                                    : mean_product(modulus(w[0]), Field(image.size(), 1)));
        } else {
            expected = mean_product(w.size() == 2 ? image : filter(modulus(w[0]), w[2]),
                                    filter(modulus(w.end()[-2]), w.back())) /
                       std::sqrt(power(w[0]) * power(w[1]));
        }
        EXPECT_NEAR(found[at], entries[at].part == "im" ? expected.imag() : expected.real(), 1e-8)
            << entries[at].name();
    }
    EXPECT_EQ(entries[13 + 9 + 5].name(), "C01_j0_l1_j1_l2_re");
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

TEST(Masks, MeansAfterScatteringLeaveTheHolesOut) {
    const Tensor input = holed({2, 1, 32, 32}, DType::Float32);
    const Texts pooled{"scatter:L=2", "pool:mode=avg,size=1"};
    const Texts global{"scatter:L=2,average=global"};
    const Tensor means = compute(global, input, "cpu", true);
    EXPECT_TRUE(same_bits(compute(pooled, input, "cpu", true), means));
    EXPECT_TRUE(
        same_bits(compute(pooled, input, "cpu", true, &means), compute(global, input, "cpu", true, &means)));
    EXPECT_EQ(compute({"scatter:L=2", "pool:kernel=2"}, input, "cpu", true).rows(), 4);
    for (const Texts& steps : {Texts{"scatter:L=2", "pool:size=1"},
                               {"scatter:L=2", "pool:mode=avg,kernel=8"},
                               {"scatter:J=1,L=2", "resize:mode=area,size=2"},
                               {"scatter:J=5,L=1"}}) {
        EXPECT_THAT(refusal_of([&] { compute(steps, input, "cpu", true); }), HasSubstr("filled holes"));
    }
}

TEST(GlobalAverage, IsTheMeanOfEachModulusOverTheImage) {
    const Tensor input = random_tensor({1, 1, 8, 12}, DType::Float64, 1);
    const Field image(input.values<double>().begin(), input.values<double>().end());
    const std::vector<double> found =
        values_of(compute({"scatter:L=2,border=periodic,average=global"}, input, "reference", false));
    const FilterBank bank{2, 2};
    const Field fine = convolved(image, 8, bank, bank.wavelet(1));
    EXPECT_NEAR(
        found[2],
        std::accumulate(fine.begin(), fine.end(), 0.0, [](double sum, auto z) { return sum + std::abs(z); }) /
            96,
        1e-12);
    EXPECT_NEAR(values_of(compute({"scatter:border=zero,average=global"}, input, "reference", false))[0],
                spatial_means(input, 0, 1)[0], 1e-12);
}

TEST(Statistics, GradientsAreThoseOfFiniteDifferences) {
    const Shape shape{1, 2, 20, 16};
    for (const auto& [steps, masked] : std::vector<std::pair<Texts, bool>>{
             {{"covariance:L=2"}, false},
             {{"covariance:L=3,isotropic=true"}, false},
             {{"scatter:L=2,average=global"}, false},
             {{"scatter:L=2"}, true},
             {{"resize:size=24,mode=cubic", "scatter:L=2,average=global"}, true}}) {
        const Tensor input = masked ? holed(shape, DType::Float64) : random_tensor(shape, DType::Float64, 1);
        const Tensor direction = random_tensor(shape, DType::Float64, 2);
        const Tensor weights =
            random_tensor(trace(parse_steps(steps), shape).back().shape(), DType::Float64, 3);
        const auto loss_at = [&, &texts = steps, masks = masked](double step) {
            std::vector<double> moved = values_of(input);
            std::ranges::transform(moved, direction.values<double>(), moved.begin(),
                                   [step](double x, double d) { return x + step * d; });
            return dot(compute(texts, tensor_of(shape, moved, DType::Float64), "reference", masks), weights);
        };
        const double slope = (loss_at(1e-7) - loss_at(-1e-7)) / 2e-7;
        EXPECT_NEAR(dot(compute(steps, input, "reference", masked, &weights), direction), slope,
                    1e-6 * (1 + std::abs(slope)))
            << steps.back();
    }
}

using StatisticsOnEveryBackend = EveryBackend;
SCATTERSCOPE_ON_EVERY_BACKEND(StatisticsOnEveryBackend);

void expect_as_the_reference(const Texts& steps, const Tensor& input, const std::string& backend,
                             bool masked) {
    const Tensor wide = input.converted(DType::Float64);
    const Tensor expected = compute(steps, wide, "reference", masked);
    const Tensor weights = random_tensor(expected.shape(), DType::Float32, 3);
    const Tensor wide_weights = weights.converted(DType::Float64);
    EXPECT_TRUE(values_match(compute(steps, input, backend, masked), expected, 2e-5)) << steps.back();
    EXPECT_TRUE(values_match(compute(steps, input, backend, masked, &weights),
                             compute(steps, wide, "reference", masked, &wide_weights), 1e-4))
        << steps.back();
}

TEST_P(StatisticsOnEveryBackend, MaskedMeansAndTheirGradientsAreTheReferences) {
    for (const char* const step :
         {"scatter:L=2,average=global", "scatter:L=2,border=periodic,oversampling=1,average=global",
          "scatter:J=1,L=3,pre_pad=true,average=global"}) {
        expect_as_the_reference({step}, holed({2, 2, 20, 36}, DType::Float32), GetParam(), true);
    }
}

TEST_P(StatisticsOnEveryBackend, AMaskFollowsTheStepsBeforeItsMeansInEitherLayout) {
    const Texts steps{"pool:kernel=2,stride=1", "resize:size=24x28", "scatter:L=2,average=global"};
    const Tensor input = holed({2, 3, 20, 24}, DType::Float32);
    expect_as_the_reference(steps, input, GetParam(), true);
    expect_as_the_reference({"scatter:L=2"}, input, GetParam(), true);
    const Request interleaved{
        .steps = parse_steps(steps), .backend = GetParam(), .layout = Layout::ChannelsLast, .masked = true};
    EXPECT_TRUE(values_match(Executor().compute(interleaved, input, {}).values,
                             compute(steps, input, GetParam(), true), 1e-5));
}

TEST_P(StatisticsOnEveryBackend, HolesAreFilledAlikeInAnyUnits) {
    const Tensor input = holed({1, 1, 20, 24}, DType::Float32);
    const Tensor expected = compute({}, input, GetParam(), true);
    for (const float unit : {0x1p-80F, 0x1p60F}) {
        Tensor scaled = copy_of(input);
        std::ranges::for_each(scaled.values<float>(), [unit](float& value) { value *= unit; });
        Tensor filled = compute({"resize:scale=1"}, scaled, GetParam(), true);
        std::ranges::for_each(filled.values<float>(), [unit](float& value) { value /= unit; });
        EXPECT_TRUE(values_match(filled, expected, 1e-6)) << unit;
    }
}

TEST_P(StatisticsOnEveryBackend, TheCovarianceOfStripesIsFinite) {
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

TEST_P(StatisticsOnEveryBackend, ASkyLevelChangesOnlyOrderZero) {
    constexpr double sky = 1e5;
    for (const auto& [shape, step] :
         std::vector<std::pair<Shape, std::string>>{{{2, 1, 21, 26}, "scatter:L=2"},
                                                    {{16, 1, 8, 8}, "scatter:L=2,border=periodic"},
                                                    {{1, 2, 12, 14}, "scatter:L=2,average=global"},
                                                    {{1, 1, 6, 131}, "scatter:J=1,L=2,tile=16"}}) {
        Tensor input = random_tensor(shape, DType::Float32, 1);
        // The first plane has none, and may share an FFT with one that has.
        const Index first = input.plane_count() > 1 ? shape[2] * shape[3] : 0;
        std::ranges::for_each(input.values<float>().subspan(first), [](float& value) { value += sky; });
        const Tensor wide = input.converted(DType::Float64);
        const Tensor expected = compute({step}, wide, "reference", false);
        EXPECT_LT(worst_error(compute({step}, input, GetParam(), false), expected), 1e-4) << step;
        const Tensor weights = random_tensor(expected.shape(), DType::Float32, 2);
        const Tensor wide_weights = weights.converted(DType::Float64);
        EXPECT_LT(worst_error(compute({step}, input, GetParam(), false, &weights),
                              compute({step}, wide, "reference", false, &wide_weights)),
                  1e-3)
            << step;
    }
}

TEST_P(StatisticsOnEveryBackend, WhereNothingIsLeftTheValueIsNanAndOnlyThere) {
    Tensor input = random_tensor({2, 1, 8, 8}, DType::Float32, 1);
    std::ranges::fill(input.values<float>().first(56), std::nanf(""));
    const std::vector<double> means =
        values_of(compute({"scatter:L=1,average=global"}, input, GetParam(), true));
    EXPECT_NEAR(means[0], std::accumulate(&input.values<float>()[56], &input.values<float>()[64], 0.0) / 8,
                1e-6);
    EXPECT_EQ(std::ranges::count_if(means, [](double mean) { return std::isnan(mean); }), 3);
    std::ranges::fill(input.values<float>().first(64), 0.1F);
    const std::vector<double> entries = values_of(compute({"covariance:J=1,L=2"}, input, GetParam(), false));
    EXPECT_EQ(
        std::ranges::find_if_not(entries, [](double entry) { return std::isnan(entry); }) - entries.begin(),
        std::ssize(entries) / 2);
    EXPECT_THAT(refusal_of([&] { compute({"covariance"}, input, GetParam(), true); }),
                HasSubstr("cannot honour a mask"));
}

using StatisticsOnEveryTarget = EveryTarget;
SCATTERSCOPE_ON_EVERY_TARGET(StatisticsOnEveryTarget);

TEST_P(StatisticsOnEveryTarget, AnySizeBatchAndNumberOfThreads) {
    for (const Shape& shape : {Shape{1, 1, 37, 19}, Shape{16, 1, 8, 9}}) {
        const Tensor input = random_tensor(shape, DType::Float32, 1);
        for (const char* const step : {"covariance:L=2", "scatter:L=3,average=global"}) {
            expect_as_the_reference({step}, input, "cpu", false);
            EXPECT_TRUE(same_bits(compute({step}, input, "cpu", false, nullptr, 1),
                                  compute({step}, input, "cpu", false, nullptr, 3)));
        }
    }
    expect_as_the_reference({"scatter:L=2,average=global"}, holed({1, 1, 37, 19}, DType::Float32), "cpu",
                            true);
}

}  // namespace
}  // namespace scatterscope::test
