#include "engine/study/statistics.h"

#include <numbers>

namespace scatterscope {

Scaling::Scaling(const DataSet& data, std::span<const Index> rows) {
    std::vector<Tally> columns(data.columns());
    for (const Index row : rows) {
        auto column = columns.begin();
        for (const float value : data.row(row)) {
            column++->add(value);
        }
    }
    for (const Tally& column : columns) {
        means.push_back(column.count() > 0 ? column.mean() : 0);
        gains.push_back(column.deviation() > 0 ? 1 / column.deviation() : 0);
    }
}

std::vector<double> separation(const DataSet& data, Index channel, Index first_group, Index second_group) {
    std::vector<std::array<Tally, 2>> maps(data.description.shape[1]);
    for (Index row = 0; row < data.rows(); ++row) {
        if (const Index group = data.group_of[row]; group == first_group || group == second_group) {
            auto map = maps.begin();
            for (const double mean : data.means(row, channel)) {
                const bool logged = data.reduction == Reduction::Log && map != maps.begin();
                (*map++)[group == second_group ? 1 : 0].add(logged ? std::log(mean) : mean);
            }
        }
    }
    std::vector<double> gaps(maps.size());
    std::ranges::transform(maps, gaps.begin(), [](const std::array<Tally, 2>& pair) {
        return (pair[1].mean() - pair[0].mean()) /
               (std::hypot(pair[0].deviation(), pair[1].deviation()) / std::numbers::sqrt2);
    });
    return gaps;
}

}  // namespace scatterscope
