#pragma once

#include <set>

#include "engine/pipeline/request.h"
#include "engine/synthesis/channel_basis.h"

namespace scatterscope {

/// Paths that a synthesis ignores: those of these orders, and those with a wavelet of these scales.
struct Omission {
    [[nodiscard]] bool covers(const Path& path) const;

    std::set<Index> orders;
    std::set<Index> scales;

    bool operator==(const Omission&) const = default;
};

/// Refuses steps that cannot be matched, before any input is read. `size` is empty unless one was asked for.
void require_synthesizable(const Request& request, const Shape& size);

/// What a synthesis aims at: the mean output of a pipeline over some images.
struct SynthesisTarget {
    /// Refuses inputs that are constant, or whose outputs differ in shape.
    SynthesisTarget(const Request& whole, const std::vector<Tensor>& inputs, const Omission& omission,
                    const Job& job);

    /// A first `resize` only sets the size of the originals, so this has the steps after it.
    Request request;
    bool texture;   ///< Whether the steps give statistics of the whole image, and not local maps.
    bool periodic;  ///< Whether they take the originals as periodic.
    std::vector<Tensor> originals;  ///< At that size, with any holes filled.

    /// The pipeline sees these components. Only a texture of several channels has others than its channels.
    ChannelBasis basis;
    std::vector<Tensor> components;  ///< Of the originals.
    ChannelMoments moments;          ///< Of the components.

    /// Differences of local maps are divided by the deviation, so that no square leaves float32's range.
    Distance distance;

    /// Takes the distance back to the data's units.
    [[nodiscard]] double loss_unit() const {
        return texture || !keeps_units(request.steps) ? 1 : moments.deviation() * moments.deviation();
    }
};

}  // namespace scatterscope
