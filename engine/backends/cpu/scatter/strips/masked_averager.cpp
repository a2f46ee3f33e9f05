#include "engine/backends/cpu/scatter/strips/masked_averager.h"

#include <algorithm>

#include "engine/core/timing.h"

namespace scatterscope::cpu {
namespace {

Index region_floats(const ScatterGeometry& geometry, const Layer& layer, Index lanes) {
    return round_up(geometry.rows.length(layer.level), 2 * lanes) * geometry.columns.length(layer.level);
}

}  // namespace

MaskedAverager::MaskedAverager(const StripTables& tables, Workspace& memory)
    : tables_(tables), spread_(memory.take<float>(pair_floats(tables.geometry.cascade.layers.front()))) {
    for (const Layer& layer : tables.geometry.cascade.layers) {
        if (layer.order <= 1) {
            regions_.push_back(
                {&layer, memory.take<float>(region_floats(tables.geometry, layer, tables.kernels.lanes))});
        }
    }
}

Index MaskedAverager::floats(const ScatterGeometry& geometry, Index lanes) {
    Index total = 2 * lanes * geometry.columns.padded;
    for (const Layer& layer : geometry.cascade.layers) {
        total += layer.order <= 1 ? region_floats(geometry, layer, lanes) : 0;
    }
    return total;
}

void MaskedAverager::take(const float* flags) {
    const Index width = 2 * tables_.kernels.lanes;
    for (Region& region : regions_) {
        const Index pair = pair_floats(*region.layer);
        std::fill_n(region.inside, region_floats(tables_.geometry, *region.layer, width / 2), 0.0F);
        region.count = 0;
        tables_.geometry.for_each_averaged(*region.layer, flags, [&](Index y, Index x) {
            region.inside[y / width * pair + x * width + y % width] = 1;
            ++region.count;
        });
    }
}

void MaskedAverager::add(const Layer& layer, Index index, const float* pair) {
    const Index size = pair_floats(layer);
    const float* const inside = regions_[layer.scale + 1].inside + index * size;
    // Separate sums can be added side by side, and a pair holds an even number of floats.
    std::array<double, 2> sums{index > 0 ? sum_ : 0, 0};
    for (Index at = 0; at < size; at += 2) {
        sums[0] += inside[at] * pair[at];
        sums[1] += inside[at + 1] * pair[at + 1];
    }
    sum_ = sums[0] + sums[1];
    end_phase(Phase::LowPass);
}

float MaskedAverager::mean(const Layer& layer) const {
    return static_cast<float>(sum_ / regions_[layer.scale + 1].count);
}

StripRows MaskedAverager::spread_pair(const Layer& layer, Index index, float gradient) {
    const Region& region = regions_[layer.scale + 1];
    const Index size = pair_floats(layer);
    const auto share = static_cast<float>(region.count > 0 ? gradient / region.count : 0);
    std::ranges::transform(std::span(region.inside + index * size, size), spread_,
                           [share](float inside) { return share * inside; });
    end_phase(Phase::LowPass);
    return {spread_, tables_.natural(tables_.levels[layer.level].columns)};
}

Index MaskedAverager::pair_floats(const Layer& layer) const {
    return row_offset(tables_.levels[layer.level].columns, tables_.kernels.lanes);
}

}  // namespace scatterscope::cpu
