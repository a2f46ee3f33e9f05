#pragma once

#include <array>
#include <numbers>

#include "engine/backends/cpu/precision.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {

struct UnitRoot {
    Real cosine;
    Real sine;
};

/// The cosine and sine of 2πk/N, by their series, because the standard ones are not constant expressions.
template <int N>
constexpr std::array<UnitRoot, N> unit_roots = [] {
    std::array<UnitRoot, N> roots{};
    for (int k = 0; k < N; ++k) {
        const long double angle = 2 * std::numbers::pi_v<long double> * (2 * k > N ? k - N : k) / N;
        std::array<long double, 4> by_power_of_i{};
        long double term = 1;
        for (int power = 0; power < 40; ++power) {
            by_power_of_i[power % 4] += term;
            term *= angle / (power + 1);
        }
        roots[k] = {static_cast<Real>(by_power_of_i[0] - by_power_of_i[2]),
                    static_cast<Real>(by_power_of_i[1] - by_power_of_i[3])};
    }
    return roots;
}();

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
