#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/backends/plan.h"
#include "engine/core/stage.h"

namespace scatterscope::cuda {
class Session;
}

namespace scatterscope {

struct NetLayer {
    enum class Kind : std::uint8_t { Input, Convolution, Dense, MaxPool, AveragePool, Join, Softmax };

    Kind kind = Kind::Input;
    std::string name;
    std::vector<Index> inputs;  ///< Earlier layers. Only a join has several, and it stacks their channels.
    Index channels = 0;         ///< Of its output.
    Shape plane;                ///< Its output's rows and columns.
    Shape kernel{1, 1};         ///< A dense layer's is the plane of its input.
    Index stride = 1;
    Index padding = 0;
    bool relu = false;
    std::optional<Index> shortcut;  ///< An earlier layer, which a convolution adds before its ReLU.

    [[nodiscard]] bool has_weights() const { return kind == Kind::Convolution || kind == Kind::Dense; }
    [[nodiscard]] Shape shape(Index batch) const { return {batch, channels, plane[0], plane[1]}; }
    [[nodiscard]] Index area() const { return plane[0] * plane[1]; }
};

/// A convolutional network, as data that every back end reads. It starts with its input, and ends in a
/// softmax unless it was stopped early.
struct Network {
    std::vector<NetLayer> layers;
    std::uint32_t seed = 0;

    [[nodiscard]] bool classifies() const { return layers.back().kind == NetLayer::Kind::Softmax; }

    /// Outputs, inputs, rows and columns.
    [[nodiscard]] Shape weight_shape(const NetLayer& layer) const;

    // Seeded, and scaled so that activations neither grow nor fade with depth.
    [[nodiscard]] std::vector<float> weights(const NetLayer& layer) const;
    [[nodiscard]] std::vector<float> biases(const NetLayer& layer) const;

    /// The class that the loss takes for an image's true one.
    [[nodiscard]] Index label(Index image) const { return (image + seed) % layers.back().channels; }

    [[nodiscard]] Index parameter_count() const;

    // For one image.
    [[nodiscard]] Index multiply_adds(const NetLayer& layer) const;
    [[nodiscard]] Index multiply_adds() const;
    [[nodiscard]] Index activation_count() const;
};

/// The model that a `net` step names, for images of this shape. Only a ResNet fits itself to them.
Network network_of(const Settings& settings, const Shape& input);

bool is_resnet(const Settings& settings);

/// A layer's stage in a profile, with no time yet.
Stage stage_of(const Network& network, const NetLayer& layer, Index batch, Pass pass);

/// The weights, and the activations of a batch, with their gradients if there is a backward pass.
double network_bytes(const PlanKey& key);

/// A network's loss spans its batch, so its plan takes the whole batch as one item. Its library keeps the
/// activations, so unlike other plans it serves one caller at a time.
///
/// Its backward pass is a whole training step: it goes forward, and then back from its own loss, to the
/// weights as well as the input. Only one that was stopped early, and so has no loss, reads the output's
/// gradient.
class NetworkPlan : public Plan {
public:
    /// From the last backward pass: those of each layer's weights and then its biases, in one list.
    [[nodiscard]] virtual std::vector<float> weight_gradients() const = 0;
};

}  // namespace scatterscope

// The one entry point of the oneDNN module, and that of the cuDNN module.
extern "C" void scatterscope_plan_network(const scatterscope::PlanKey& key, int threads,
                                          const scatterscope::Job& job,
                                          std::unique_ptr<scatterscope::Plan>& plan);
extern "C" void scatterscope_plan_device_network(std::unique_ptr<scatterscope::cuda::Session> session,
                                                 const scatterscope::PlanKey& key,
                                                 const scatterscope::Job& job,
                                                 std::unique_ptr<scatterscope::Plan>& plan);
