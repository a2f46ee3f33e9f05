#pragma once

// The scattering cascade: a tree of layers, and the two walks through it that every back end shares.
//
// The root's one signal is the padded input. A child has a signal |u∗ψ| for each signal u of its parent and
// each of its own wavelets ψ. Every signal gives one map, u∗φ.

#include <ranges>
#include <vector>

#include "engine/core/region.h"

namespace scatterscope {

/// The signals whose paths have the same scales. With n wavelets, signal s is signal s / n of its parent
/// through wavelet s % n of them.
struct Layer {
    Index number = 0;   ///< Its place in `Cascade::layers`, for a back end's own tables.
    Index parent = 0;   ///< The root's is itself.
    Index order = 0;    ///< The wavelets that its signals have been through.
    Index scale = -1;   ///< Of the last of them.
    Index level = 0;    ///< Its signals are subsampled by 2^level.
    Interval wavelets;  ///< In the bank of its order.
    Index signal_count = 1;
    std::vector<Index> maps;  ///< Each signal's place among a plane's maps.
    std::vector<Index> children;
};

/// Consecutive signals of a layer that a back end computes together.
struct SignalGroup {
    const Layer* layer;
    Index first;
    Index count;
};

/// A back end supplies `width`, the most signals that it takes at once, and what is done to them:
///
/// - `propagate` makes them from their parents, writes their maps, and keeps spectra for their children.
/// - `recompute` does the same without the maps, and also keeps what the modulus was taken of.
/// - `differentiate` takes the gradients of their maps, and from their children, back through the modulus.
/// - `add_to_parent` takes that back through the wavelets, and adds it to their parents' gradients.
struct Cascade {
    /// `banks` has, for each order from 1, the scale of each of its wavelets, in rising order. Along a path,
    /// scales only grow. A signal is subsampled as far as its scale and `coarsest` allow, less the
    /// oversampling.
    Cascade(const std::vector<Shape>& banks, Index coarsest, Index oversampling);

    template <class Backend>
    void forward(Backend& backend, const SignalGroup& group) const {
        backend.propagate(group);
        for (const SignalGroup& branch : branches(group, backend.width())) {
            forward(backend, branch);
        }
    }

    /// Depth first, so that only one path's signals are held at a time.
    template <class Backend>
    void backward(Backend& backend, const SignalGroup& group) const {
        backend.recompute(group);
        const std::vector<SignalGroup> all = branches(group, backend.width());
        for (const SignalGroup& branch : std::views::reverse(all)) {
            backward(backend, branch);
            backend.add_to_parent(branch);
        }
        backend.differentiate(group);
    }

    [[nodiscard]] SignalGroup root() const { return {layers.data(), 0, 1}; }
    [[nodiscard]] const Layer& parent(const Layer& layer) const { return layers[layer.parent]; }

    /// The children of `group`, finest scale first, in groups of at most `width`.
    [[nodiscard]] std::vector<SignalGroup> branches(const SignalGroup& group, Index width) const;

    /// Whether a backward pass reaches this signal before any other child of its parent.
    [[nodiscard]] bool is_last_child(const Layer& layer, Index signal) const;

    /// A path is a shorter one and then a wavelet.
    struct Extension {
        Index shorter;
        Index wavelet;
    };

    std::vector<Layer> layers;  ///< Parents come before their children.
    /// One for each map, in Kymatio's order: by the number of wavelets, and then by each wavelet in turn.
    std::vector<Extension> paths;
};

}  // namespace scatterscope
