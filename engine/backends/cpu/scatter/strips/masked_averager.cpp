#include "engine/backends/cpu/scatter/strips/masked_averager.h"

#include <algorithm>

#include "engine/core/timing.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {
namespace {

Index region_reals(const ScatterGeometry& geometry, const Layer& layer, Index lanes) {
    return round_up(geometry.rows.length(layer.level), 2 * lanes) * geometry.columns.length(layer.level);
}

}  // namespace

MaskedAverager::MaskedAverager(const StripTables& tables, Workspace& memory)
    : tables_(tables), spread_(memory.take<Real>(pair_reals(tables.geometry.cascade.layers.front()))) {
    for (const Layer& layer : tables.geometry.cascade.layers) {
        if (layer.order <= 1) {
            regions_.push_back(
                {&layer, memory.take<Real>(region_reals(tables.geometry, layer, tables.kernels.lanes))});
        }
    }
}

Index MaskedAverager::reals(const ScatterGeometry& geometry, Index lanes) {
    Index total = 2 * lanes * geometry.columns.padded;
    for (const Layer& layer : geometry.cascade.layers) {
        total += layer.order <= 1 ? region_reals(geometry, layer, lanes) : 0;
    }
    return total;
}

void MaskedAverager::take(const Real* flags) {
    const Index width = 2 * tables_.kernels.lanes;
    for (Region& region : regions_) {
        const Index pair = pair_reals(*region.layer);
        std::fill_n(region.inside, region_reals(tables_.geometry, *region.layer, width / 2), Real{0});
        region.count = 0;
        tables_.geometry.for_each_averaged(*region.layer, flags, [&](Index y, Index x) {
            region.inside[y / width * pair + x * width + y % width] = 1;
            ++region.count;
        });
    }
}

void MaskedAverager::add(const Layer& layer, Index index, const Real* pair) {
    const Index size = pair_reals(layer);
    const Real* const inside = regions_[layer.scale + 1].inside + index * size;
    // Separate sums can be added side by side, and a pair holds an even number of reals.
    std::array<double, 2> sums{index > 0 ? sum_ : 0, 0};
    for (Index at = 0; at < size; at += 2) {
        sums[0] += inside[at] * pair[at];
        sums[1] += inside[at + 1] * pair[at + 1];
    }
    sum_ = sums[0] + sums[1];
    end_phase(Phase::LowPass);
}

Real MaskedAverager::mean(const Layer& layer) const {
    return static_cast<Real>(sum_ / regions_[layer.scale + 1].count);
}

StripRows MaskedAverager::spread_pair(const Layer& layer, Index index, Real gradient) {
    const Region& region = regions_[layer.scale + 1];
    const Index size = pair_reals(layer);
    const auto share = static_cast<Real>(region.count > 0 ? gradient / region.count : 0);
    std::ranges::transform(std::span(region.inside + index * size, size), spread_,
                           [share](Real inside) { return share * inside; });
    end_phase(Phase::LowPass);
    return {spread_, tables_.natural(tables_.levels[layer.level].columns)};
}

Index MaskedAverager::pair_reals(const Layer& layer) const {
    return row_offset(tables_.levels[layer.level].columns, tables_.kernels.lanes);
}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
