// A network in plain loops, with channels first. It is far too slow for the real ones.

#include <algorithm>
#include <cmath>

#include "engine/rivals/rivals.h"

namespace scatterscope {
namespace {

using Kind = NetLayer::Kind;
using Values = std::vector<double>;

/// Calls `visit(offset in a plane of the input, offset in the kernel)` under one output of a plane.
template <class Visit>
void for_each_tap(const NetLayer& layer, const Shape& input, Index output, Visit visit) {
    for (Index tap = 0; tap < element_count(layer.kernel); ++tap) {
        const Index y = output / layer.plane[1] * layer.stride - layer.padding + tap / layer.kernel[1];
        const Index x = output % layer.plane[1] * layer.stride - layer.padding + tap % layer.kernel[1];
        if (y >= 0 && y < input[0] && x >= 0 && x < input[1]) {
            visit(y * input[1] + x, tap);
        }
    }
}

/// One image's activations and their gradients.
class Activations {
public:
    Activations(const Network& network, Values input) : network_(network), values_{std::move(input)} {
        for (const NetLayer& layer : std::span(network.layers).subspan(1)) {
            Values output = layer.shortcut ? values_[*layer.shortcut] : Values(element_count(layer.shape(1)));
            const std::vector<float> biases =
                layer.has_weights() ? network.biases(layer) : std::vector<float>(layer.channels);
            for_each_term(layer, [&](Index at, Index source, Index from, double weight, Index /*number*/) {
                output[at] += weight * values_[source][from];
            });
            for (Index at = 0; at < std::ssize(output); ++at) {
                output[at] += biases[at / layer.area()];
                output[at] = layer.relu ? std::max(output[at], 0.0) : output[at];
            }
            values_.push_back(std::move(output));
        }
        if (network.classifies()) {
            apply_softmax(values_.back());
        }
    }

    [[nodiscard]] const Values& output() const { return values_.back(); }

    /// Of `share` times the cross-entropy, at the logits.
    [[nodiscard]] Values loss_gradient(Index label, double share) const {
        Values gradient = output();
        for (Index at = 0; at < std::ssize(gradient); ++at) {
            gradient[at] = share * (gradient[at] - (at == label ? 1 : 0));
        }
        return gradient;
    }

    /// Adds to `weight_gradients`, by layer, and returns the input's.
    Values backward(Values last_gradient, std::vector<Values>& weight_gradients) const {
        std::vector<Values> gradients;
        std::ranges::transform(values_, std::back_inserter(gradients),
                               [](const Values& values) { return Values(values.size()); });
        gradients.back() = std::move(last_gradient);
        for (Index index = std::ssize(values_) - 1; index > 0; --index) {
            const NetLayer& layer = network_.layers[index];
            Values& gradient = gradients[index];
            Values& own = weight_gradients[index];
            for (Index at = 0; layer.has_weights() && at < std::ssize(gradient); ++at) {
                gradient[at] = layer.relu && values_[index][at] <= 0 ? 0 : gradient[at];
                own.end()[at / layer.area() - layer.channels] += gradient[at];
                if (layer.shortcut) {
                    gradients[*layer.shortcut][at] += gradient[at];
                }
            }
            for_each_term(layer, [&](Index at, Index source, Index from, double weight, Index number) {
                gradients[source][from] += weight * gradient[at];
                if (layer.has_weights()) {
                    own[number] += values_[source][from] * gradient[at];
                }
            });
        }
        return gradients.front();
    }

private:
    static void apply_softmax(Values& values) {
        const double largest = std::ranges::max(values);
        double total = 0;
        for (double& value : values) {
            total += value = std::exp(value - largest);
        }
        std::ranges::transform(values, values.begin(), [total](double value) { return value / total; });
    }

    /// Before its bias, ReLU or softmax, every layer is a sum of terms: `visit(output, input layer, input,
    /// weight, the weight's number)`.
    template <class Visit>
    void for_each_term(const NetLayer& layer, Visit visit) const {
        if (layer.kind == Kind::Join || layer.kind == Kind::Softmax) {
            Index at = 0;
            for (const Index source : layer.inputs) {
                for (Index from = 0; from < std::ssize(values_[source]); ++from) {
                    visit(at++, source, from, 1, 0);
                }
            }
        } else if (layer.has_weights()) {
            for_each_weighted_term(layer, visit);
        } else {
            for_each_pooled_term(layer, visit);
        }
    }

    template <class Visit>
    void for_each_weighted_term(const NetLayer& layer, Visit visit) const {
        const NetLayer& below = network_.layers[layer.inputs.front()];
        const std::vector<float> weights = network_.weights(layer);
        const Index area = layer.area();
        for (Index at = 0; at < layer.channels * area; ++at) {
            for (Index channel = 0; channel < below.channels; ++channel) {
                for_each_tap(layer, below.plane, at % area, [&](Index from, Index tap) {
                    const Index number =
                        (at / area * below.channels + channel) * element_count(layer.kernel) + tap;
                    visit(at, layer.inputs.front(), channel * below.area() + from, weights[number], number);
                });
            }
        }
    }

    template <class Visit>
    void for_each_pooled_term(const NetLayer& layer, Visit visit) const {
        const Index source = layer.inputs.front();
        const NetLayer& below = network_.layers[source];
        const Index area = layer.area();
        for (Index at = 0; at < layer.channels * area; ++at) {
            std::vector<Index> window;
            for_each_tap(layer, below.plane, at % area, [&](Index from, Index /*tap*/) {
                window.push_back(at / area * below.area() + from);
            });
            if (layer.kind == Kind::MaxPool) {
                window = {std::ranges::max(window, {}, [&](Index from) { return values_[source][from]; })};
            }
            for (const Index from : window) {
                visit(at, source, from, 1 / static_cast<double>(window.size()), 0);
            }
        }
    }

    const Network& network_;
    std::vector<Values> values_;
};

template <class T>
class PlainPlan final : public NetworkPlan {
public:
    explicit PlainPlan(const PlanKey& key)
        : network_(network_of(key.settings, key.input)), batch_(key.input[0]) {}

    void forward(const Forward& arrays, const Context& context) const override {
        auto* next = static_cast<T*>(arrays.output);
        for (Index image = 0; image < batch_; ++image) {
            context.job.check();
            const Activations activations = activations_of(arrays.input, image);
            next = std::ranges::copy(activations.output(), next).out;
        }
    }

    void backward(const Backward& arrays, const Context& context) const override {
        weight_gradients_.clear();
        for (const NetLayer& layer : network_.layers) {
            weight_gradients_.emplace_back(
                layer.has_weights() ? element_count(network_.weight_shape(layer)) + layer.channels : 0);
        }
        auto* next = static_cast<T*>(arrays.input_gradient);
        for (Index image = 0; image < batch_; ++image) {
            context.job.check();
            const Activations activations = activations_of(arrays.input, image);
            const Values gradient = activations.backward(
                network_.classifies()
                    ? activations.loss_gradient(network_.label(image), 1 / static_cast<double>(batch_))
                    : image_of(arrays.output_gradient, network_.layers.back(), image),
                weight_gradients_);
            next = std::ranges::copy(gradient, next).out;
        }
    }

    [[nodiscard]] std::vector<float> weight_gradients() const override {
        std::vector<float> all;
        for (const Values& gradients : weight_gradients_) {
            all.insert(all.end(), gradients.begin(), gradients.end());
        }
        return all;
    }

private:
    [[nodiscard]] static Values image_of(const void* images, const NetLayer& layer, Index image) {
        const Index size = element_count(layer.shape(1));
        const T* const first = static_cast<const T*>(images) + image * size;
        return {first, first + size};
    }

    [[nodiscard]] Activations activations_of(const void* images, Index image) const {
        return {network_, image_of(images, network_.layers.front(), image)};
    }

    Network network_;
    Index batch_;
    mutable std::vector<Values> weight_gradients_;
};

}  // namespace

StepImplementation net_in_plain_loops() {
    return {[](const PlanKey& key, Index /*batch*/, int /*threads*/) {
                return MemoryEstimate{2 * network_bytes(key)};
            },
            make_typed_plan<PlainPlan>};
}

}  // namespace scatterscope
