#pragma once

// The two ways in which a GPU scatters. Both take a whole layer of every plane at once, so launches grow with
// J² and not with the number of paths.

#include <numeric>
#include <vector>

#include "engine/backends/cuda/driver.h"
#include "engine/steps/scatter/geometry.h"

namespace scatterscope::cuda {

/// The planes of a call that are computed together.
struct PlaneGroup {
    [[nodiscard]] Index signals(const Layer& layer) const { return count * layer.signal_count; }

    Index count;
    Image image;
    const float* flags;      ///< Of a masked average.
    std::vector<Maps> maps;  ///< By layer. In a backward pass these are their gradients.
    float* padded_gradient;
    Stream stream;
};

class ScatterMethod : public Interface {
public:
    /// Which sample of the padded axis it holds at each position.
    [[nodiscard]] virtual Shape sample_order(const ScatterAxis& axis) const = 0;

    [[nodiscard]] virtual Index most_planes() const = 0;
    [[nodiscard]] virtual Index workspace_bytes(Pass pass, Index planes) const = 0;

    /// Forward it writes the maps, and backward the gradient of the padded planes.
    virtual void run(Pass pass, const PlaneGroup& planes, Workspace memory) const = 0;
};

inline Shape natural_order(Index length) {
    Shape order(length);
    std::iota(order.begin(), order.end(), 0);
    return order;
}

/// The wavelets of one filtering, on the host.
struct WaveletTable {
    std::vector<float> gains;          ///< [orientation][row][column], with the inverse FFT's normalisation.
    std::vector<std::uint8_t> needed;  ///< [row][column]: whether any gain matters there.
};

using WaveletTables = std::vector<WaveletTable>;

/// Why the fused kernels cannot take a transform, given a block's shared memory; empty when they can.
std::string obstacle_to_fusing(const ScatterGeometry& geometry, Index shared_limit);

// The session and the geometry must outlive a method.
std::unique_ptr<ScatterMethod> fused_method(Session& session, const ScatterGeometry& geometry,
                                            const WaveletTables& wavelets, Index shared_limit);
std::unique_ptr<ScatterMethod> cufft_method(Session& session, const ScatterGeometry& geometry,
                                            const WaveletTables& wavelets);

// For one plane, before any plan is made.
Index fused_workspace_estimate(const ScatterGeometry& geometry, Pass pass);
Index cufft_workspace_estimate(const ScatterGeometry& geometry, Pass pass);

/// Room for `planes` planes of whichever layer needs most, at `size(layer)` values a signal.
template <class Value, class Size>
Value* take_for_layers(Workspace& memory, const ScatterGeometry& geometry, Index planes, const Size& size) {
    Index most = 0;
    for (const Layer& layer : geometry.cascade.layers) {
        most = std::max<Index>(most, layer.signal_count * size(layer));
    }
    return memory.take<Value>(planes * most);
}

/// The same for each order. Unless they are `apart`, all orders share one array.
template <class Size>
std::vector<Complex*> take_for_orders(Workspace& memory, const ScatterGeometry& geometry, Index planes,
                                      bool apart, const Size& size) {
    std::vector<Complex*> arrays;
    for (Index order = 0; order <= geometry.paths.order; ++order) {
        const auto own = [&](const Layer& layer) { return !apart || layer.order == order ? size(layer) : 0; };
        arrays.push_back(apart || order == 0 ? take_for_layers<Complex>(memory, geometry, planes, own)
                                             : arrays.front());
    }
    return arrays;
}

/// Queues one pass over the whole cascade.
template <class Launcher>
void walk_cascade(const Cascade& cascade, Pass pass, const Launcher& launcher) {
    if (pass == Pass::Forward) {
        cascade.forward(launcher, cascade.root());
    } else {
        cascade.backward(launcher, cascade.root());
    }
}

/// The values in a signal's half spectrum, which only signals with children have.
inline Index half_spectrum_size(const ScatterGeometry& geometry, const Layer& layer) {
    return layer.children.empty()
               ? 0
               : geometry.rows.length(layer.level) * (geometry.columns.length(layer.level) / 2 + 1);
}

}  // namespace scatterscope::cuda
