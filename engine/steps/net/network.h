#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/core/shape.h"

namespace scatterscope {

struct Layer {
    enum class Kind : std::uint8_t { Input, Convolution, Dense, MaxPool, AveragePool, Join, Softmax };

    Kind kind = Kind::Input;
    std::string name;
    std::vector<Index> inputs;  ///< Earlier layers. Only a join has several, and it stacks their channels.
    Index channels = 0;         ///< Of its output, which is square.
    Index side = 0;
    Index kernel = 1;  ///< A dense layer's is the side of its input.
    Index stride = 1;
    Index padding = 0;
    bool relu = false;

    [[nodiscard]] bool has_weights() const { return kind == Kind::Convolution || kind == Kind::Dense; }
    [[nodiscard]] Shape shape(Index batch) const { return {batch, channels, side, side}; }
};

/// A convolutional network, as data that every back end reads. It starts with its input and ends in a
/// softmax.
struct Network {
    std::vector<Layer> layers;
    std::uint32_t seed = 0;

    /// Outputs, inputs, rows and columns.
    [[nodiscard]] Shape weight_shape(const Layer& layer) const;

    // Seeded, and scaled so that activations neither grow nor fade with depth.
    [[nodiscard]] std::vector<float> weights(const Layer& layer) const;
    [[nodiscard]] std::vector<float> biases(const Layer& layer) const;

    /// The class that the loss takes for an image's true one.
    [[nodiscard]] Index label(Index image) const { return (image + seed) % layers.back().channels; }

    [[nodiscard]] Index parameter_count() const;

    // For one image.
    [[nodiscard]] Index multiply_adds(const Layer& layer) const;
    [[nodiscard]] Index multiply_adds() const;
    [[nodiscard]] Index activation_count() const;
};

/// Adds layers one after another, each on the last unless told otherwise.
class NetworkBuilder {
public:
    explicit NetworkBuilder(Index side);

    NetworkBuilder& convolve(Index channels, Index kernel, Index stride, Index padding);

    /// Keeps the size.
    NetworkBuilder& convolve(Index channels, Index kernel) {
        return convolve(channels, kernel, 1, kernel / 2);
    }

    NetworkBuilder& max_pool(Index kernel, Index stride, Index padding = 0);
    NetworkBuilder& average_pool(Index kernel, Index stride);
    NetworkBuilder& dense(Index channels);

    /// Four branches, joined: 1×1; 1×1 then 3×3; 1×1 then 5×5; max pooling then 1×1.
    NetworkBuilder& inception(Index a, Index b1, Index b3, Index c1, Index c5, Index d);

    /// Ends with a dense layer that has no ReLU, and the softmax.
    Network classify(Index classes);

private:
    NetworkBuilder& add(Layer layer, const std::string& description);

    Network network_;
    Index top_ = 0;
};

}  // namespace scatterscope
