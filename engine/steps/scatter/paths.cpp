#include "engine/steps/scatter/paths.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

namespace scatterscope {
namespace {

/// The ways to choose `wavelets` more, at growing scales from `scale` up.
Index continuations(const FilterBank& bank, Index scale, Index wavelets) {
    Index ways = 1;
    for (Index chosen = 0; chosen < wavelets; ++chosen) {
        ways = ways * (bank.scales - scale - chosen) / (chosen + 1) * bank.orientations;
    }
    return ways;
}

}  // namespace

std::string Path::name() const {
    std::string name = statistic.empty() ? fmt::format("S{}", order()) : std::string(statistic);
    for (const Index channel : channels) {
        name += fmt::format("_c{}", channel);
    }
    for (const Wavelet& wavelet : wavelets) {
        if (wavelet.is_for_signals()) {
            name += fmt::format("_n{}", wavelet.n);
            continue;
        }
        name += fmt::format("_j{}", wavelet.j);
        if (power > 0 ? &wavelet == &wavelets.back() : !isotropic || &wavelet != wavelets.data()) {
            name += fmt::format("_{}l{}", isotropic ? "d" : "", wavelet.l);
        }
    }
    name += power > 0 ? fmt::format("_q{}", power) : "";
    return part.empty() ? name : fmt::format("{}_{}", name, part);
}

Cascade PathOrder::cascade(Index oversampling) const {
    Shape scales(bank.wavelet_count());
    std::ranges::generate(scales, [this, number = 0]() mutable { return number++ / bank.orientations; });
    return {std::vector(order, scales), bank.scales, oversampling};
}

std::vector<Path> PathOrder::list() const {
    const Cascade all = cascade(0);
    std::vector<Path> paths(1);
    for (const auto& [shorter, wavelet] : std::span(all.paths).subspan(1)) {
        paths.emplace_back(paths[shorter]).wavelets.push_back(bank.wavelet(wavelet));
    }
    return paths;
}

Index PathOrder::first_of_order(Index wavelets) const {
    Index count = 0;
    for (Index fewer = 0; fewer < wavelets; ++fewer) {
        count += continuations(bank, 0, fewer);
    }
    return count;
}

Index PathOrder::index(const Shape& scales, const Shape& orientations) const {
    const Index wavelets = std::ssize(scales);
    Index earlier = first_of_order(wavelets);
    for (Index at = 0, lowest = 0; at < wavelets; lowest = scales[at++] + 1) {
        const Index left = wavelets - at;
        earlier += continuations(bank, lowest, left) - continuations(bank, scales[at], left) +
                   orientations[at] * continuations(bank, scales[at] + 1, left - 1);
    }
    return earlier;
}

}  // namespace scatterscope
