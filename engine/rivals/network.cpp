#include "engine/rivals/network.h"

#include <cmath>

namespace scatterscope {
namespace {

/// Uniform within ±`bound`, by SplitMix64, because the standard generators take seconds over 146 million
/// weights.
std::vector<float> uniform(Index count, double bound, std::uint64_t state) {
    std::vector<float> values(count);
    const auto scale = static_cast<float>(std::ldexp(bound, -31));
    for (float& value : values) {
        std::uint64_t bits = state += 0x9E3779B97F4A7C15;
        bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9;
        bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EB;
        value = scale * static_cast<float>(static_cast<std::int32_t>(bits >> 32U));
    }
    return values;
}

std::uint64_t stream_of(const Network& network, const NetLayer& layer) {
    return (std::uint64_t{network.seed} << 32U) + 2 * (&layer - network.layers.data());
}

}  // namespace

Shape Network::weight_shape(const NetLayer& layer) const {
    return {layer.channels, layers[layer.inputs.front()].channels, layer.kernel[0], layer.kernel[1]};
}

std::vector<float> Network::weights(const NetLayer& layer) const {
    const Index count = element_count(weight_shape(layer));
    // With a gain of 1, each residual block would double the variance.
    const double gain = layer.shortcut ? 0.25 : 1;
    return uniform(count,
                   gain * std::sqrt(6.0 * static_cast<double>(layer.channels) / static_cast<double>(count)),
                   stream_of(*this, layer));
}

std::vector<float> Network::biases(const NetLayer& layer) const {
    return uniform(layer.channels, 0.1, stream_of(*this, layer) + 1);
}

Index Network::parameter_count() const {
    Index total = 0;
    for (const NetLayer& layer : layers) {
        total += layer.has_weights() ? element_count(weight_shape(layer)) + layer.channels : 0;
    }
    return total;
}

Index Network::multiply_adds(const NetLayer& layer) const {
    return layer.has_weights() ? element_count(weight_shape(layer)) * layer.area() : 0;
}

Index Network::multiply_adds() const {
    Index total = 0;
    for (const NetLayer& layer : layers) {
        total += multiply_adds(layer);
    }
    return total;
}

Index Network::activation_count() const {
    Index total = 0;
    for (const NetLayer& layer : layers) {
        total += element_count(layer.shape(1));
    }
    return total;
}

Stage stage_of(const Network& network, const NetLayer& layer, Index batch, Pass pass) {
    Index values = element_count(layer.shape(batch));
    for (const Index source : layer.inputs) {
        values += element_count(network.layers[source].shape(batch));
    }
    values += layer.shortcut ? element_count(layer.shape(batch)) : 0;
    values += layer.has_weights() ? element_count(network.weight_shape(layer)) : 0;
    const double passes = pass == Pass::Backward ? 2 : 1;
    return {
        .key = {layer.name + suffix_of(pass)},
        .shape = layer.shape(batch),
        .flops = 2 * passes * static_cast<double>(network.multiply_adds(layer)) * static_cast<double>(batch),
        .bytes = passes * sizeof(float) * static_cast<double>(values)};
}

double network_bytes(const PlanKey& key) {
    const Network network = network_of(key.settings, key.input);
    // Weights are made in one layout and kept in another, and some activations have a second copy.
    return sizeof(float) * (static_cast<double>(network.parameter_count()) * (key.backward ? 3 : 2) +
                            static_cast<double>(network.activation_count()) *
                                static_cast<double>(key.input[0]) * (key.backward ? 3 : 1.3));
}

}  // namespace scatterscope
