#include "engine/analysis/summaries.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace scatterscope {
namespace {

double energy(std::span<const float> values) {
    return std::accumulate(values.begin(), values.end(), 0.0,
                           [](double sum, double value) { return sum + value * value; });
}

}  // namespace

std::vector<double> spatial_means(const Tensor& maps, Index first, Index count, Index map_size) {
    std::vector<double> means(count);
    map_size = map_size > 0 ? map_size : maps.rows() * maps.columns();
    with_type(maps.dtype(), [&]<class T>(T) {
        for (Index map = 0; map < count; ++map) {
            const std::span<const T> values = maps.values<T>().subspan((first + map) * map_size, map_size);
            means[map] =
                std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
        }
    });
    return means;
}

std::vector<double> energy_by_order(std::span<const float> plane, std::span<const float> maps,
                                    const ScatterGeometry& geometry) {
    const double weight = static_cast<double>(power_of_two(2 * geometry.output_level)) / energy(plane);
    const auto start = [&](Index order) {
        return maps.begin() + geometry.paths.first_of_order(order) * geometry.map_size();
    };
    std::vector<double> shares;
    for (Index order = 0; order <= geometry.paths.order; ++order) {
        shares.push_back(weight * energy({start(order), start(order + 1)}));
    }
    return shares;
}

IsotropicSummary::IsotropicSummary(std::span<const double> means, const PathOrder& paths, DType dtype) {
    const Index angles = paths.bank.orientations;
    const double rounding = std::abs(means.front()) * (dtype == DType::Float32 ? 0x1p-23 : 0x1p-52);
    const bool constant = std::ranges::all_of(means.subspan(1), [&](double mean) { return mean < rounding; });
    const auto mean_over_angles = [&](auto term) {
        double sum = 0;
        for (Index l = 0; l < angles && !constant; ++l) {
            sum += term(l);
        }
        return sum / static_cast<double>(angles);
    };
    for (Index j1 = 0; paths.order >= 1 && j1 < paths.bank.scales; ++j1) {
        s1.push_back(mean_over_angles([&](Index l) { return means[paths.index({j1}, {l})]; }));
        for (Index j2 = j1 + 1; paths.order >= 2 && j2 < paths.bank.scales; ++j2) {
            const auto turned = [&](Index turn) {
                return mean_over_angles(
                    [&](Index l) { return means[paths.index({j1, j2}, {l, (l + turn) % angles})]; });
            };
            pairs.push_back({j1, j2, mean_over_angles(turned) / s1.back(),
                             angles % 2 == 0 ? turned(0) / turned(angles / 2)
                                             : std::numeric_limits<double>::quiet_NaN()});
        }
    }
}

}  // namespace scatterscope
