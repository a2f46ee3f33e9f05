#include "engine/backends/cuda/cudnn/convolution.h"

#include <array>

#include "engine/backends/cuda/device_step.h"
#include "engine/core/tensor.h"

namespace scatterscope::cuda::cudnn {
namespace {

constexpr int most_algorithms = 16;

/// Filters are laid out as images are, with their outputs for a batch.
std::vector<float> rearranged(const std::vector<float>& weights, const Shape& shape, Layout from, Layout to) {
    const Tensor copy = copy_of({weights.data(), DType::Float32, shape, dense_strides(shape, from)}, to);
    return {copy.values<float>().begin(), copy.values<float>().end()};
}

Shape input_shape(const Network& network, const Layer& layer, Index batch) {
    const Layer& below = network.layers[layer.inputs.front()];
    return layer.kind == Layer::Kind::Dense ? Shape{batch, element_count(below.shape(1)), 1, 1}
                                            : below.shape(batch);
}

}  // namespace

Convolution::Convolution(const Context& context, const Network& network, const Layer& layer,
                         const Activations& input, const Activations& output)
    : context_(context),
      layer_(layer),
      weight_shape_(network.weight_shape(layer)),
      input_(describe(input_shape(network, layer, context.batch), context.layout)),
      output_(describe(layer.shape(context.batch), context.layout)),
      bias_(describe({1, layer.channels, 1, 1}, context.layout)),
      weights_(store(context.session, rearranged(network.weights(layer), weight_shape_, Layout::ChannelsFirst,
                                                 context.layout))),
      biases_(store(context.session, network.biases(layer))) {
    const int kernel = layer.kind == Layer::Kind::Dense ? 1 : narrow(layer.kernel);
    check(cudnnSetFilter4dDescriptor(filter_, CUDNN_DATA_FLOAT, format_of(context.layout),
                                     narrow(layer.channels), narrow(input_shape(network, layer, 1)[1]),
                                     kernel, kernel),
          "describing a filter");
    check(cudnnSetActivationDescriptor(relu_, CUDNN_ACTIVATION_RELU, CUDNN_PROPAGATE_NAN, 0),
          "describing a ReLU");
    const Library& library = context.library;
    choose<cudnnConvolutionFwdAlgoPerf_t>(
        forward_,
        [&](auto convolution, int* count, auto* results) {
            return cudnnFindConvolutionForwardAlgorithmEx(
                library, input_, input.values, filter_, weights_, convolution, output_, output.values,
                most_algorithms, count, results, context.workspace, context.workspace_bytes);
        },
        [&](auto convolution, auto algorithm, std::size_t* bytes) {
            return cudnnGetConvolutionForwardWorkspaceSize(library, input_, filter_, convolution, output_,
                                                           algorithm, bytes);
        });
    if (output.gradient == nullptr) {
        return;
    }
    weight_gradient_ = allocate<float>(context.session, element_count(weight_shape_));
    bias_gradient_ = allocate<float>(context.session, layer.channels);
    choose<cudnnConvolutionBwdFilterAlgoPerf_t>(
        for_weights_,
        [&](auto convolution, int* count, auto* results) {
            return cudnnFindConvolutionBackwardFilterAlgorithmEx(
                library, input_, input.values, output_, output.gradient, convolution, filter_,
                weight_gradient_, most_algorithms, count, results, context.workspace,
                context.workspace_bytes);
        },
        [&](auto convolution, auto algorithm, std::size_t* bytes) {
            return cudnnGetConvolutionBackwardFilterWorkspaceSize(library, input_, output_, convolution,
                                                                  filter_, algorithm, bytes);
        });
    choose<cudnnConvolutionBwdDataAlgoPerf_t>(
        for_data_,
        [&](auto convolution, int* count, auto* results) {
            return cudnnFindConvolutionBackwardDataAlgorithmEx(
                library, filter_, weights_, output_, output.gradient, convolution, input_, input.gradient,
                most_algorithms, count, results, context.workspace, context.workspace_bytes);
        },
        [&](auto convolution, auto algorithm, std::size_t* bytes) {
            return cudnnGetConvolutionBackwardDataWorkspaceSize(library, filter_, output_, convolution,
                                                                input_, algorithm, bytes);
        });
}

template <class Performance, class Algorithm, class Find, class Measure>
void Convolution::choose(Choice<Algorithm>& choice, Find find, Measure measure) {
    constexpr auto action = "choosing an algorithm";
    cudnnConvolutionDescriptor_t descriptor = choice.descriptor;
    const int padding = narrow(layer_.padding);
    const int stride = narrow(layer_.stride);
    check(cudnnSetConvolution2dDescriptor(descriptor, padding, padding, stride, stride, 1, 1,
                                          CUDNN_CROSS_CORRELATION, CUDNN_DATA_FLOAT),
          action);
    check(cudnnSetConvolutionMathType(descriptor, context_.tf32 ? CUDNN_DEFAULT_MATH : CUDNN_FMA_MATH),
          action);
    std::array<Performance, most_algorithms> results{};
    int count = 0;
    check(find(descriptor, &count, results.data()), action);
    // They come fastest first. The search may have used TF32 whatever it was told, so the math is set again.
    for (const Performance& result : std::span(results).first(count)) {
        const bool rounds = result.mathType == CUDNN_TENSOR_OP_MATH ||
                            result.mathType == CUDNN_TENSOR_OP_MATH_ALLOW_CONVERSION;
        if (result.status != CUDNN_STATUS_SUCCESS || (rounds && !context_.tf32)) {
            continue;
        }
        check(cudnnSetConvolutionMathType(descriptor, context_.tf32 ? result.mathType : CUDNN_FMA_MATH),
              action);
        if (std::size_t bytes = 0; measure(descriptor, result.algo, &bytes) == CUDNN_STATUS_SUCCESS &&
                                   bytes <= context_.workspace_bytes) {
            choice.algorithm = result.algo;
            return;
        }
    }
    throw Refusal("cuDNN has no algorithm for layer " + layer_.name +
                      " within the workspace; raise the net step's workspace",
                  "workspace");
}

void Convolution::forward(const float* input, float* output) const {
    constexpr auto action = "convolving";
    const Library& library = context_.library;
    check(cudnnConvolutionForward(library, &one, input_, input, filter_, weights_, forward_.descriptor,
                                  forward_.algorithm, context_.workspace, context_.workspace_bytes, &zero,
                                  output_, output),
          action);
    check(cudnnAddTensor(library, &one, bias_, biases_, &one, output_, output), action);
    if (layer_.relu) {
        check(cudnnActivationForward(library, relu_, &one, output_, output, &zero, output_, output), action);
    }
}

void Convolution::backward(const Activations& input, const Activations& output, bool adds) const {
    constexpr auto action = "taking a convolution's gradients";
    const Library& library = context_.library;
    if (layer_.relu) {
        // A ReLU's output is positive just where its input was, so it stands in for that.
        check(cudnnActivationBackward(library, relu_, &one, output_, output.values, output_, output.gradient,
                                      output_, output.values, &zero, output_, output.gradient),
              action);
    }
    check(cudnnConvolutionBackwardBias(library, &one, output_, output.gradient, &zero, bias_, bias_gradient_),
          action);
    check(cudnnConvolutionBackwardFilter(library, &one, input_, input.values, output_, output.gradient,
                                         for_weights_.descriptor, for_weights_.algorithm, context_.workspace,
                                         context_.workspace_bytes, &zero, filter_, weight_gradient_),
          action);
    check(cudnnConvolutionBackwardData(library, &one, filter_, weights_, output_, output.gradient,
                                       for_data_.descriptor, for_data_.algorithm, context_.workspace,
                                       context_.workspace_bytes, adds ? &one : &zero, input_, input.gradient),
          action);
}

std::vector<float> Convolution::weight_gradients() const {
    std::vector<float> all =
        rearranged(fetch(context_.session, weight_gradient_, element_count(weight_shape_)), weight_shape_,
                   context_.layout, Layout::ChannelsFirst);
    const std::vector<float> biases = fetch(context_.session, bias_gradient_, layer_.channels);
    all.insert(all.end(), biases.begin(), biases.end());
    return all;
}

}  // namespace scatterscope::cuda::cudnn
