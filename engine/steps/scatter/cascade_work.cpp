#include "engine/steps/scatter/cascade_work.h"

#include <algorithm>
#include <cmath>

namespace scatterscope {

Shape CascadeWork::lengths(Index level) const {
    Shape all = padded;
    std::ranges::for_each(all, [level](Index& length) { length >>= level; });
    return all;
}

std::array<WorkCount, 3> CascadeWork::of(const Layer& layer) const {
    const auto signals = static_cast<double>(layer.signal_count);
    const auto points = [&](Index level) {
        return signals * static_cast<double>(element_count(lengths(level)));
    };
    const auto fft = [&](Index level) { return 5 * points(level) * std::log2(points(level) / signals); };
    const double own = points(layer.level);
    // A real value has 4 bytes, and a complex one 8. Filters are real.
    WorkCount filtering;
    WorkCount transforms{0, 4 * own};
    WorkCount averaging{own, 4 * own};
    if (layer.order > 0) {
        const double parent = points(cascade.parent(layer).level);
        filtering = {4 * parent, 12 * parent + 8 * own};
        transforms = {fft(layer.level) + 4 * own, 12 * own};
    }
    if (!layer.children.empty()) {
        transforms = {transforms.flops + fft(layer.level), transforms.bytes + 8 * own};
    }
    if (!global) {
        averaging = {(layer.children.empty() ? fft(layer.level) : 0) + 4 * own + fft(output_level),
                     4 * own + 4 * points(output_level)};
    }
    return {filtering, transforms, averaging};
}

double CascadeWork::flops() const {
    double total = 0;
    for (const Layer& layer : cascade.layers) {
        for (const WorkCount& work : of(layer)) {
            total += work.flops;
        }
    }
    return total;
}

}  // namespace scatterscope
