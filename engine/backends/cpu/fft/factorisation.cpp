#include "engine/backends/cpu/fft/factorisation.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numeric>
#include <utility>

#include "engine/backends/cpu/fft/strip_fft.h"

namespace scatterscope::cpu {
namespace {

using float32::unrolled_radices;

constexpr double load_and_store_cost = 5;
constexpr double twiddle_cost = 3;

double looped_cost(Index radix) {
    return static_cast<double>(2 * round_up(radix / 2, looped_block(radix))) + 2 * load_and_store_cost;
}

double rader_cost(Index prime) {
    return 2 * Factorisation::cheapest(prime - 1).cost + twiddle_cost;
}

double butterfly_cost(Index radix) {
    if (radix > unrolled_radices.back()) {
        return std::min(looped_cost(radix), rader_cost(radix));
    }
    const bool splits = radix % 2 == 0 || radix == 15;
    return load_and_store_cost + (splits ? std::log2(radix) : static_cast<double>(radix - 2));
}

Index largest_prime_factor(Index number) {
    for (Index factor = 2; factor * factor <= number; ++factor) {
        while (number % factor == 0 && number > factor) {
            number /= factor;
        }
    }
    return number;
}

const Factorisation& cheapest_of(Index length, std::map<Index, Factorisation>& known) {
    if (length == 1 || known.contains(length)) {
        return known[length];
    }
    std::vector<Index> candidates{largest_prime_factor(length)};
    if (candidates.front() <= unrolled_radices.back()) {
        candidates.assign(unrolled_radices.begin() + 1, unrolled_radices.end());
    }
    Factorisation best{std::numeric_limits<double>::infinity(), {}};
    for (const Index radix : candidates) {
        if (length % radix != 0) {
            continue;
        }
        Factorisation option = cheapest_of(length / radix, known);
        option.cost += butterfly_cost(radix) + (std::gcd(radix, length / radix) > 1 ? twiddle_cost : 0);
        option.radices.push_back(radix);
        if (option.cost < best.cost) {
            best = std::move(option);
        }
    }
    return known[length] = best;
}

}  // namespace

Factorisation Factorisation::cheapest(Index length) {
    std::map<Index, Factorisation> known;
    Factorisation best = cheapest_of(length, known);
    // The last pass takes the modulus, whose square roots hide behind the heaviest butterflies.
    std::ranges::sort(best.radices, {}, [](Index radix) { return std::pair(butterfly_cost(radix), radix); });
    return best;
}

bool is_looped(Index prime) {
    return looped_cost(prime) <= rader_cost(prime);
}

Index looped_block(Index radix) {
    return std::ranges::min({Index{6}, Index{5}, Index{4}}, {},
                            [&](Index block) { return round_up(radix / 2, block); });
}

}  // namespace scatterscope::cpu
