#pragma once

#include "engine/rivals/cudnn/descriptors.h"
#include "engine/rivals/network.h"

namespace scatterscope::cudnn {

/// What every layer of one plan shares.
struct Setup {
    cuda::Session& session;
    Library library;
    Index batch;
    Layout layout;
    bool tf32;
    std::size_t workspace_bytes;
    void* workspace;
};

/// A layer's values and their gradient, which is null without a backward pass.
struct Activations {
    float* values = nullptr;
    float* gradient = nullptr;
};

/// A convolution or a dense layer, with its bias and ReLU. A dense layer is a 1×1 convolution of its
/// flattened input.
class Convolution {
public:
    /// Searches for the fastest algorithms, which overwrites the arrays.
    Convolution(const Setup& setup, const Network& network, const NetLayer& layer, const Activations& input,
                const Activations& output);

    /// `shortcut` is null unless the layer adds one.
    void forward(const float* input, const float* shortcut, float* output) const;

    /// With `adds`, the input's gradient is added to. The output's is left as it is before the ReLU.
    void backward(const Activations& input, const Activations& output, bool adds) const;

    /// Of the weights, with channels first, and then of the biases. It waits for the device.
    [[nodiscard]] std::vector<float> weight_gradients() const;

private:
    template <class Algorithm>
    struct Choice {
        ConvolutionDescriptor descriptor;
        Algorithm algorithm{};
    };

    template <class Performance, class Algorithm, class Find, class Measure>
    void choose(Choice<Algorithm>& choice, Find find, Measure measure);

    const Setup& setup_;
    const NetLayer& layer_;
    Shape weight_shape_;
    TensorDescriptor input_;
    TensorDescriptor output_;
    TensorDescriptor bias_;
    FilterDescriptor filter_;
    ActivationDescriptor relu_;
    const float* weights_;
    const float* biases_;
    float* weight_gradient_ = nullptr;
    float* bias_gradient_ = nullptr;
    Choice<cudnnConvolutionFwdAlgo_t> forward_;
    Choice<cudnnConvolutionBwdDataAlgo_t> for_data_;
    Choice<cudnnConvolutionBwdFilterAlgo_t> for_weights_;
};

}  // namespace scatterscope::cudnn
