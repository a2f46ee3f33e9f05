#include "engine/steps/scatter/paths.h"

#include <fmt/format.h>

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
    for (const Wavelet& wavelet : wavelets) {
        name += fmt::format("_j{}", wavelet.j);
        if (!isotropic || &wavelet != wavelets.data()) {
            name += fmt::format("_{}l{}", isotropic ? "d" : "", wavelet.l);
        }
    }
    return part.empty() ? name : fmt::format("{}_{}", name, part);
}

std::vector<Path> PathOrder::list() const {
    std::vector<Path> paths(1);
    for (std::size_t parent = 0; parent < paths.size() && paths[parent].order() < order; ++parent) {
        const Index scale = parent == 0 ? 0 : paths[parent].wavelets.back().j + 1;
        for (Index next = scale * bank.orientations; next < bank.wavelet_count(); ++next) {
            Path longer = paths[parent];
            longer.wavelets.push_back(bank.wavelet(next));
            paths.push_back(std::move(longer));
        }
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
