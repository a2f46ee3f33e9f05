#include "engine/steps/scatter/filters.h"

#include <gtest/gtest.h>

#include "engine/steps/scatter/paths.h"
#include "tests/support/arrays.h"

namespace scatterscope::test {
namespace {

TEST(Filters, TheClosedFormEqualsTheDefinition) {
    Dice dice(1);
    for (int round = 0; round < 40; ++round) {
        const Index rows = dice.between(8, 70);
        const Index columns = dice.between(8, 70);
        const Index orientations = dice.between(1, 12);
        const Gabor gabor =
            Gabor::of_wavelet(dice.between(0, 2), dice.between(0, orientations - 1), orientations);
        Tensor fast({rows, columns}, DType::Float64);
        Tensor defined({rows, columns}, DType::Float64);
        wavelet_spectrum(gabor, {rows, columns, fast.values<double>()}, {});
        wavelet_spectrum_by_definition(gabor, {rows, columns, defined.values<double>()}, {});
        EXPECT_TRUE(values_match(fast, defined, 1e-11)) << "round " << round;
        EXPECT_NEAR(fast.values<double>()[0], 0, 1e-12);
    }
}

TEST(Paths, EachIsAtTheIndexThatItsWaveletsGive) {
    const PathOrder order{4, 3, 2};
    const std::vector<Path> paths = order.list();
    ASSERT_EQ(std::ssize(paths), order.count());
    for (Index index = 1; index < order.count(); ++index) {
        const Wavelet& first = paths[index].wavelets.front();
        const Wavelet& last = paths[index].wavelets.back();
        EXPECT_EQ(paths[index].order() == 1 ? order.index(first.j, first.l)
                                            : order.index(first.j, first.l, last.j, last.l),
                  index);
    }
    EXPECT_EQ(paths.front().name(), "S0");
    EXPECT_EQ(paths.back().name(), "S2_j2_l2_j3_l2");
}

}  // namespace
}  // namespace scatterscope::test
