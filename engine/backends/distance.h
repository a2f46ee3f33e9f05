#pragma once

#include "engine/backends/map_metric.h"
#include "engine/backends/plan.h"

namespace scatterscope {

/// The squared distance of a pipeline's output from a target, which synthesis minimises.
///
/// Its plan takes the whole output as one item. The forward pass writes `part_count` sums, each of a piece of
/// a map. The backward pass writes the gradient of their total, and reads no output gradient.
struct Distance {
    [[nodiscard]] Index map_size() const { return target.size() / std::ssize(metrics); }
    [[nodiscard]] Index part_count() const {
        return std::ssize(metrics) * ceil_div(map_size(), CompareMaps<float>::piece);
    }

    Tensor target;
    std::vector<MapMetric> metrics;  ///< One for each map.
};

std::unique_ptr<Plan> distance_on_host(const Distance& distance, int device);
std::unique_ptr<Plan> distance_on_device(const Distance& distance, int device);

}  // namespace scatterscope
