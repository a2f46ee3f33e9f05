#include "engine/steps/scatter/cascade.h"

#include <algorithm>

namespace scatterscope {
namespace {

void add_children(std::vector<Layer>& layers, Index parent, const std::vector<Shape>& banks, Index coarsest,
                  Index oversampling) {
    const Index order = layers[parent].order + 1;
    if (order > std::ssize(banks)) {
        return;
    }
    const Shape& scales = banks[order - 1];
    for (auto first = std::ranges::upper_bound(scales, layers[parent].scale); first != scales.end();) {
        const auto end = std::ranges::upper_bound(scales, *first);
        const Index number = std::ssize(layers);
        layers.push_back({.number = number,
                          .parent = parent,
                          .order = order,
                          .scale = *first,
                          .level = std::max(std::min(*first, coarsest) - oversampling, layers[parent].level),
                          .wavelets = {first - scales.begin(), end - first},
                          .signal_count = layers[parent].signal_count * (end - first)});
        layers[parent].children.push_back(number);
        add_children(layers, number, banks, coarsest, oversampling);
        first = end;
    }
}

}  // namespace

Cascade::Cascade(const std::vector<Shape>& banks, Index coarsest, Index oversampling)
    : layers{{.maps = {0}}}, paths(1) {
    add_children(layers, 0, banks, coarsest, oversampling);
    std::vector<Index> layer_of{0};
    for (Index shorter = 0; shorter < std::ssize(paths); ++shorter) {
        for (const Index child : layers[layer_of[shorter]].children) {
            for (Index wavelet = layers[child].wavelets.first; wavelet < layers[child].wavelets.end();
                 ++wavelet) {
                layers[child].maps.push_back(std::ssize(paths));
                paths.push_back({shorter, wavelet});
                layer_of.push_back(child);
            }
        }
    }
}

std::vector<SignalGroup> Cascade::branches(const SignalGroup& group, Index width) const {
    std::vector<SignalGroup> all;
    for (const Index child : group.layer->children) {
        const Index each = layers[child].wavelets.count;
        const Index end = (group.first + group.count) * each;
        for (Index first = group.first * each; first < end; first += all.back().count) {
            all.push_back({&layers[child], first, std::min(width, end - first)});
        }
    }
    return all;
}

bool Cascade::is_last_child(const Layer& layer, Index signal) const {
    return parent(layer).children.back() == layer.number && (signal + 1) % layer.wavelets.count == 0;
}

}  // namespace scatterscope
