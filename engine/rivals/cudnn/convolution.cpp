#include "engine/rivals/cudnn/convolution.h"

#include <array>

#include "engine/core/tensor.h"

namespace scatterscope::cudnn {
namespace {

constexpr int most_algorithms = 16;

/// Filters are laid out as images are, with their outputs for a batch.
std::vector<float> rearranged(const std::vector<float>& weights, const Shape& shape, Layout from, Layout to) {
    const Tensor copy = copy_of({weights.data(), DType::Float32, shape, dense_strides(shape, from)}, to);
    return {copy.values<float>().begin(), copy.values<float>().end()};
}

std::vector<float> fetch(cuda::Session& session, const float* stored, Index count) {
    std::vector<float> table(count);
    session.fetch_table(table.data(), stored, count * Index{sizeof(float)});
    return table;
}

Shape input_shape(const Network& network, const NetLayer& layer, Index batch) {
    const NetLayer& below = network.layers[layer.inputs.front()];
    return layer.kind == NetLayer::Kind::Dense ? Shape{batch, element_count(below.shape(1)), 1, 1}
                                               : below.shape(batch);
}

}  // namespace

Convolution::Convolution(const Setup& setup, const Network& network, const NetLayer& layer,
                         const Activations& input, const Activations& output)
    : setup_(setup),
      layer_(layer),
      weight_shape_(network.weight_shape(layer)),
      input_(describe(input_shape(network, layer, setup.batch), setup.layout)),
      output_(describe(layer.shape(setup.batch), setup.layout)),
      bias_(describe({1, layer.channels, 1, 1}, setup.layout)),
      weights_(setup.session.store(
          rearranged(network.weights(layer), weight_shape_, Layout::ChannelsFirst, setup.layout))),
      biases_(setup.session.store(network.biases(layer))) {
    const int kernel = layer.kind == NetLayer::Kind::Dense ? 1 : narrow(layer.kernel[0]);
    check(
        cudnnSetFilter4dDescriptor(filter_, CUDNN_DATA_FLOAT, format_of(setup.layout), narrow(layer.channels),
                                   narrow(input_shape(network, layer, 1)[1]), kernel, kernel),
        "describing a filter");
    check(cudnnSetActivationDescriptor(relu_, CUDNN_ACTIVATION_RELU, CUDNN_PROPAGATE_NAN, 0),
          "describing a ReLU");
    const Library& library = setup.library;
    choose<cudnnConvolutionFwdAlgoPerf_t>(
        forward_,
        [&](auto convolution, int* count, auto* results) {
            return cudnnFindConvolutionForwardAlgorithmEx(
                library, input_, input.values, filter_, weights_, convolution, output_, output.values,
                most_algorithms, count, results, setup.workspace, setup.workspace_bytes);
        },
        [&](auto convolution, auto algorithm, std::size_t* bytes) {
            return cudnnGetConvolutionForwardWorkspaceSize(library, input_, filter_, convolution, output_,
                                                           algorithm, bytes);
        });
    if (output.gradient == nullptr) {
        return;
    }
    weight_gradient_ = setup.session.allocate_array<float>(element_count(weight_shape_));
    bias_gradient_ = setup.session.allocate_array<float>(layer.channels);
    choose<cudnnConvolutionBwdFilterAlgoPerf_t>(
        for_weights_,
        [&](auto convolution, int* count, auto* results) {
            return cudnnFindConvolutionBackwardFilterAlgorithmEx(
                library, input_, input.values, output_, output.gradient, convolution, filter_,
                weight_gradient_, most_algorithms, count, results, setup.workspace, setup.workspace_bytes);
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
                most_algorithms, count, results, setup.workspace, setup.workspace_bytes);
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
    check(cudnnSetConvolutionMathType(descriptor, setup_.tf32 ? CUDNN_DEFAULT_MATH : CUDNN_FMA_MATH), action);
    std::array<Performance, most_algorithms> results{};
    int count = 0;
    check(find(descriptor, &count, results.data()), action);
    // They come fastest first. The search may have used TF32 whatever it was told, so the math is set again.
    for (const Performance& result : std::span(results).first(count)) {
        const bool rounds = result.mathType == CUDNN_TENSOR_OP_MATH ||
                            result.mathType == CUDNN_TENSOR_OP_MATH_ALLOW_CONVERSION;
        if (result.status != CUDNN_STATUS_SUCCESS || (rounds && !setup_.tf32)) {
            continue;
        }
        check(cudnnSetConvolutionMathType(descriptor, setup_.tf32 ? result.mathType : CUDNN_FMA_MATH),
              action);
        if (std::size_t bytes = 0; measure(descriptor, result.algo, &bytes) == CUDNN_STATUS_SUCCESS &&
                                   bytes <= setup_.workspace_bytes) {
            choice.algorithm = result.algo;
            return;
        }
    }
    for (const Performance& result : std::span(results).first(count)) {
        if (result.status == CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED) {
            check(result.status, action);
        }
    }
    throw Refusal("cuDNN has no algorithm for layer " + layer_.name +
                      " within the workspace; raise the net step's workspace",
                  "workspace");
}

void Convolution::forward(const float* input, const float* shortcut, float* output) const {
    constexpr auto action = "convolving";
    const Library& library = setup_.library;
    check(cudnnConvolutionForward(library, &one, input_, input, filter_, weights_, forward_.descriptor,
                                  forward_.algorithm, setup_.workspace, setup_.workspace_bytes, &zero,
                                  output_, output),
          action);
    check(cudnnAddTensor(library, &one, bias_, biases_, &one, output_, output), action);
    if (shortcut != nullptr) {
        check(cudnnAddTensor(library, &one, output_, shortcut, &one, output_, output), action);
    }
    if (layer_.relu) {
        check(cudnnActivationForward(library, relu_, &one, output_, output, &zero, output_, output), action);
    }
}

void Convolution::backward(const Activations& input, const Activations& output, bool adds) const {
    constexpr auto action = "taking a convolution's gradients";
    const Library& library = setup_.library;
    if (layer_.relu) {
        // A ReLU's output is positive just where its input was, so it stands in for that.
        check(cudnnActivationBackward(library, relu_, &one, output_, output.values, output_, output.gradient,
                                      output_, output.values, &zero, output_, output.gradient),
              action);
    }
    check(cudnnConvolutionBackwardBias(library, &one, output_, output.gradient, &zero, bias_, bias_gradient_),
          action);
    check(cudnnConvolutionBackwardFilter(library, &one, input_, input.values, output_, output.gradient,
                                         for_weights_.descriptor, for_weights_.algorithm, setup_.workspace,
                                         setup_.workspace_bytes, &zero, filter_, weight_gradient_),
          action);
    check(cudnnConvolutionBackwardData(library, &one, filter_, weights_, output_, output.gradient,
                                       for_data_.descriptor, for_data_.algorithm, setup_.workspace,
                                       setup_.workspace_bytes, adds ? &one : &zero, input_, input.gradient),
          action);
}

std::vector<float> Convolution::weight_gradients() const {
    std::vector<float> all = rearranged(fetch(setup_.session, weight_gradient_, element_count(weight_shape_)),
                                        weight_shape_, setup_.layout, Layout::ChannelsFirst);
    const std::vector<float> biases = fetch(setup_.session, bias_gradient_, layer_.channels);
    all.insert(all.end(), biases.begin(), biases.end());
    return all;
}

}  // namespace scatterscope::cudnn
