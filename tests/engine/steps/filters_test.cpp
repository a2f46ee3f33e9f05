#include <numbers>

#include "engine/steps/scatter/filters.h"

#include <gtest/gtest.h>

#include <map>

#include "engine/core/fftw.h"
#include "engine/steps/scatter/cascade.h"
#include "tests/support/arrays.h"

namespace scatterscope::test {
namespace {

Buffer<std::complex<double>> spectrum_of_five_periods(const Gabor& gabor, Index rows, Index columns) {
    Buffer<std::complex<double>> values(rows * columns);
    std::ranges::fill(values.span(), 0);
    for (Index u = -2 * rows; u < 3 * rows; ++u) {
        for (Index v = -2 * columns; v < 3 * columns; ++v) {
            values[wrap(u, rows) * columns + wrap(v, columns)] +=
                gabor.at(static_cast<double>(u), static_cast<double>(v));
        }
    }
    FftwPlan<double>(rows, columns, FftDirection::Forward).execute(values.data());
    return values;
}

Tensor spectrum_by_definition(const Gabor& gabor, Index rows, Index columns) {
    const auto wave = spectrum_of_five_periods(gabor, rows, columns);
    const auto envelope = spectrum_of_five_periods(gabor.envelope(), rows, columns);
    Tensor spectrum({rows, columns}, DType::Float64);
    for (Index at = 0; at < wave.size(); ++at) {
        spectrum.values<double>()[at] = (wave[at] - wave[0] / envelope[0] * envelope[at]).real();
    }
    return spectrum;
}

TEST(Filters, EqualTheirDefinitionWhetherOrNotTheyOutreachTheFivePeriods) {
    Dice dice(1);
    for (int round = 0; round < 40; ++round) {
        const Index rows = dice.between(8, 70);
        const Index columns = dice.between(8, 70);
        const Index orientations = dice.between(1, round % 2 == 0 ? 12 : 64);
        const Gabor gabor =
            FilterBank{4, orientations}.gabor(dice.between(0, 3), dice.between(0, orientations - 1));
        Tensor fast({rows, columns}, DType::Float64);
        const Tensor defined = spectrum_by_definition(gabor, rows, columns);
        const SpectrumGrid filled = wavelet_spectrum(gabor, {rows, columns, fast.values<double>()}, {});
        EXPECT_TRUE(values_match(fast, defined, 1e-11)) << "round " << round;
        EXPECT_NEAR(fast.values<double>()[0], 0, 1e-12);

        // It is filled again, over what the last wavelet left.
        const Gabor next = FilterBank{4, orientations}.gabor(dice.between(0, 3), 0);
        const SpectrumGrid again = wavelet_spectrum(next, filled, {}, negligible_in<float>.reach);
        const Tensor wanted = spectrum_by_definition(next, rows, columns);
        for (Index at = 0; at < wanted.size(); ++at) {
            ASSERT_NEAR(again.values[at], wanted.values<double>()[at], negligible_in<float>.gain)
                << "round " << round;
            ASSERT_TRUE(again.values[at] == 0 ||
                        (again.may_fill_row(at / columns) && again.may_fill_column(at % columns)));
        }
    }
}

TEST(Filters, OfAnyAllowedShapeEqualTheirDefinition) {
    Dice dice(2);
    for (const double sigma : {0.2, 0.55, 1.3, 10.0}) {
        for (const double slant : {0.01, 0.4, 1.0, 10.0}) {
            const Index rows = dice.between(8, 50);
            const Index columns = dice.between(8, 50);
            const FilterBank bank{3, 5, sigma, static_cast<double>(dice.between(1, 100)) / 100, slant};
            const Gabor gabor = bank.gabor(dice.between(0, 1), dice.between(0, 4));
            Tensor fast({rows, columns}, DType::Float64);
            std::ignore = wavelet_spectrum(gabor, {rows, columns, fast.values<double>()}, {});
            EXPECT_TRUE(values_match(fast, spectrum_by_definition(gabor, rows, columns), 1e-10))
                << sigma << ", " << slant;
        }
    }
}

TEST(Filters, TakeTheirShapeFromTheStepButTheLowPassDoesNot) {
    const FilterBank bank = transform_of(parse_steps({"scatter:J=3,L=5,sigma=1.5,xi=0.5"})).cascade.bank;
    EXPECT_EQ(bank.gabor(2, 0).sigma, 6);
    EXPECT_EQ(bank.gabor(2, 0).xi, std::numbers::pi / 8);
    EXPECT_EQ(bank.gabor(2, 0).slant, 0.8);
    EXPECT_EQ(bank.wavelength(2), 16);
    EXPECT_EQ(bank.low_pass().sigma, 3.2);
    EXPECT_EQ(transform_of(parse_steps({"scatter:slant=0.3"})).cascade.bank.gabor(0, 0).slant, 0.3);
}

TEST(Paths, ComeInKymatiosOrder) {
    const std::vector<Path> paths = PathOrder{{4, 3}, 2}.list();
    ASSERT_EQ(paths.size(), 1 + 12 + 54);
    EXPECT_EQ(paths[0].name(), "S0");
    EXPECT_EQ(paths[4].name(), "S1_j1_l0");
    EXPECT_EQ(paths[16].name(), "S2_j0_l0_j2_l0");
    EXPECT_EQ(paths[22].name(), "S2_j0_l1_j1_l0");
    EXPECT_EQ(paths.back().name(), "S2_j2_l2_j3_l2");
}

/// Names each signal after the wavelets that the walk has taken it through.
struct Namer {
    [[nodiscard]] Index width() const { return most; }

    void propagate(const SignalGroup& group) {
        const Layer& layer = *group.layer;
        for (Index signal = group.first; signal < group.first + group.count; ++signal) {
            Path path;
            if (layer.order > 0) {
                path = found.at(cascade.parent(layer).maps[signal / layer.wavelets.count]);
                path.wavelets.push_back(bank.wavelet(layer.wavelets.first + signal % layer.wavelets.count));
            }
            EXPECT_TRUE(found.emplace(layer.maps[signal], path).second);
        }
    }

    const Cascade& cascade;
    FilterBank bank;
    Index most;
    std::map<Index, Path> found;
};

TEST(Cascade, ReachesEachPathOnceAtAnyOrderAndWidth) {
    for (const Index order : {0, 1, 2, 3, 6}) {
        const PathOrder paths{{4, 3}, order};
        const Cascade cascade = paths.cascade(0);
        for (const Index width : {1, 2, 1000}) {
            Namer namer{cascade, paths.bank, width};
            cascade.forward(namer, cascade.root());
            const auto values = std::views::values(namer.found);
            EXPECT_EQ(std::vector(values.begin(), values.end()), paths.list());
            EXPECT_EQ(namer.found.rbegin()->first + 1, paths.count());
        }
    }
}

/// The level of each of Kymatio's wavelets in 1-D, for J octaves of Q.
Shape levels_of_a_signals_bank(int octaves, int each) {
    const double ratio = std::pow(2, 1.0 / each);
    const double narrowest = 0.1 / std::pow(2, octaves);
    double centre = std::max(0.35, 1 / (1 + std::pow(ratio, 3)));
    double width = centre * (ratio - 1) / ((ratio + 1) * std::sqrt(std::numbers::ln2));
    Shape levels;
    const auto add = [&](double xi, double sigma) {
        levels.push_back(std::lround(std::floor(-std::log2(std::min(xi + 5 * sigma, 0.5)))) - 1);
    };
    add(centre, width);
    while (width > ratio * narrowest) {
        centre /= ratio;
        width /= ratio;
        add(centre, width);
    }
    for (int q = 1; q < each; ++q) {
        add(centre * (1 - 1.0 * q / each), narrowest);
    }
    return levels;
}

struct PathCollector {
    static Index width() { return 5; }

    void propagate(const SignalGroup& group) {
        for (Index signal = group.first; signal < group.first + group.count; ++signal) {
            EXPECT_TRUE(layers.emplace(group.layer->maps[signal], group.layer).second);
        }
    }

    std::map<Index, const Layer*> layers;
};

TEST(Cascade, DescribesTheScatteringOfSignalsWithTheSameWalk) {
    const std::vector banks{levels_of_a_signals_bank(8, 12), levels_of_a_signals_bank(8, 1)};
    constexpr Index coarsest = 6;
    const Cascade cascade(banks, coarsest, 1);
    PathCollector walked;
    cascade.forward(walked, cascade.root());
    ASSERT_EQ(banks[0].size(), 76U);
    ASSERT_EQ(walked.layers.size(), 1U + 76 + 260);
    Index next = 1 + 76;
    for (Index first = 0; first < 76; ++first) {
        const Index level = std::max<Index>(std::min(banks[0][first], coarsest) - 1, 0);
        EXPECT_EQ(cascade.paths[1 + first].wavelet, first);
        EXPECT_EQ(walked.layers[1 + first]->level, level);
        for (Index second = 0; second < std::ssize(banks[1]); ++second) {
            if (banks[1][second] > banks[0][first]) {
                EXPECT_EQ(cascade.paths[next].shorter, 1 + first);
                EXPECT_EQ(cascade.paths[next].wavelet, second);
                EXPECT_EQ(walked.layers[next++]->level,
                          std::max(std::min(banks[1][second], coarsest) - 1, level));
            }
        }
    }
}

}  // namespace
}  // namespace scatterscope::test
