#pragma once

#include <functional>

#include "engine/rivals/network.h"
#include "engine/rivals/onednn/program.h"

namespace scatterscope::onednn {

/// A network as two programs and the memory between them. With channels first, oneDNN chooses each layer's
/// layout, which is usually blocked; with channels last, every layer keeps that.
class Graph {
public:
    Graph(const PlanKey& key, const Job& job);

    const Network network;
    const dnnl::engine engine{dnnl::engine::kind::cpu, 0};
    Program forward{engine};
    Program backward{engine};

    // These two are pointed at the caller's arrays for each run.
    dnnl::memory input;
    dnnl::memory input_gradient;

    // These two are laid out as the caller's. After a softmax, the gradient is that of the logits.
    dnnl::memory output;
    dnnl::memory output_gradient;

    /// Of each layer's weights and then its biases, backwards.
    std::vector<dnnl::memory> weight_gradients;

private:
    using Memory = dnnl::memory;

    /// Given the gradient of a layer's output, it adds that layer's part of the backward program.
    using BackwardBuilder = std::function<void(Memory)>;

    /// `geometry` is a convolution's strides and paddings, and `algorithm` is empty for a dense layer.
    template <class Forward, class BackwardData, class BackwardWeights, class Algorithm, class Geometry>
    BackwardBuilder add_weighted(const NetLayer& layer, const Algorithm& algorithm, const Geometry& geometry);

    BackwardBuilder add_layer(const NetLayer& layer);
    BackwardBuilder add_pool(const NetLayer& layer);
    BackwardBuilder add_join(const NetLayer& layer);
    BackwardBuilder add_softmax(const NetLayer& layer);

    /// For a layer's output. It holds the shortcut, if the layer adds to one.
    [[nodiscard]] Memory room_for(const NetLayer& layer, const Memory::desc& layout);

    /// Gradients from several readers add up.
    void pass_back(Index layer, const Memory& gradient);

    [[nodiscard]] Memory stored(const std::vector<float>& values, const Memory::desc& layout) const;
    [[nodiscard]] Memory::desc free_layout(const Memory::dims& shape) const;

    Index batch_;
    bool channels_last_;
    dnnl::prop_kind purpose_;
    std::vector<Memory> values_;
    std::vector<Memory> gradients_;
    std::vector<Memory> owners_;  ///< Of memory that the programs know only through views.
};

}  // namespace scatterscope::onednn
