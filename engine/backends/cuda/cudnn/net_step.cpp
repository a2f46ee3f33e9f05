#include "engine/steps/net/net_step.h"

#include <algorithm>
#include <map>

#include "engine/backends/cuda/cudnn/convolution.h"
#include "engine/backends/cuda/cudnn/entry.h"

namespace scatterscope::cuda::cudnn {
namespace {

using Kind = Layer::Kind;

class NetStep final : public DeviceStep {
public:
    NetStep(Session& session, const StepProblem& problem, const Job& job, LayerListener listener)
        : network_(network_of(problem.settings)),
          listener_(listener),
          context_{session,
                   {},
                   problem.input[0],
                   problem.layout,
                   problem.settings.get<bool>("tf32"),
                   static_cast<std::size_t>(problem.settings.get<Index>("workspace")) * 1'000'000,
                   nullptr} {
        check(cudnnSetStream(context_.library, static_cast<cudaStream_t>(session.compute_stream())),
              "setting up");
        context_.workspace = session.allocate(static_cast<Index>(context_.workspace_bytes));
        for (const Layer& layer : network_.layers) {
            job.check();
            plan_layer(layer, problem.backward);
        }
        const Index classes = network_.layers.back().channels;
        std::vector<float> labels(context_.batch * classes);
        for (Index image = 0; image < context_.batch; ++image) {
            labels[image * classes + network_.label(image)] = 1;
        }
        labels_ = store(session, labels);
    }

    void forward(const float* input, float* output, Index* /*indices*/) override {
        arrays_.front().values = const_cast<float*>(input);
        for (Index index = 1; index < std::ssize(arrays_); ++index) {
            forward_layer(index, output);
            listener_(stage_of(network_, network_.layers[index], context_.batch, false));
        }
    }

    /// The input still lies where its gradient goes, and only the first layer reads it. So each backward pass
    /// needs a forward pass of its own.
    void backward(const float* /*output_gradient*/, float* input_gradient,
                  const Index* /*indices*/) override {
        arrays_.front() = {input_gradient, input_gradient};
        std::vector<bool> reached(arrays_.size());
        for (Index index = std::ssize(arrays_) - 1; index > 0; --index) {
            const Layer& layer = network_.layers[index];
            backward_layer(index, reached[layer.inputs.front()]);
            reached[layer.inputs.front()] = true;
            listener_(stage_of(network_, layer, context_.batch, true));
        }
    }

    [[nodiscard]] std::vector<float> weight_gradients() const override {
        std::vector<float> all;
        for (const auto& [index, convolution] : convolutions_) {
            std::ranges::copy(convolution.weight_gradients(), std::back_inserter(all));
        }
        return all;
    }

private:
    /// Where a branch lies in the join that it ends in.
    struct Slice {
        TensorDescriptor descriptor;
        Index offset;
    };

    void plan_layer(const Layer& layer, bool backward) {
        const Index index = std::ssize(arrays_);
        const Shape shape = layer.shape(context_.batch);
        const auto cleared = [&] {
            auto* const array = allocate<float>(context_.session, element_count(shape));
            context_.session.clear(array, element_count(shape) * Index{sizeof(float)});
            return array;
        };
        descriptors_.push_back(describe(shape, context_.layout));
        arrays_.push_back({cleared(), backward ? cleared() : nullptr});
        if (layer.has_weights()) {
            convolutions_.try_emplace(index, context_, network_, layer, arrays_[layer.inputs.front()],
                                      arrays_.back());
        } else if (layer.kind == Kind::Join) {
            Index first = 0;
            for (const Index part : layer.inputs) {
                slices_.try_emplace(
                    part, Slice{describe(network_.layers[part].shape(context_.batch), shape, context_.layout),
                                first * dense_strides(shape, context_.layout)[1]});
                first += network_.layers[part].channels;
            }
        } else if (layer.kind == Kind::MaxPool || layer.kind == Kind::AveragePool) {
            const auto mode =
                layer.kind == Kind::MaxPool ? CUDNN_POOLING_MAX : CUDNN_POOLING_AVERAGE_COUNT_EXCLUDE_PADDING;
            check(cudnnSetPooling2dDescriptor(pools_[index], mode, CUDNN_PROPAGATE_NAN, narrow(layer.kernel),
                                              narrow(layer.kernel), narrow(layer.padding),
                                              narrow(layer.padding), narrow(layer.stride),
                                              narrow(layer.stride)),
                  "describing a pool");
        }
    }

    void forward_layer(Index index, float* output) const {
        const Layer& layer = network_.layers[index];
        const Library& library = context_.library;
        const Index below = layer.inputs.front();
        const TensorDescriptor& own = descriptors_[index];
        float* const values = arrays_[index].values;
        if (layer.has_weights()) {
            convolutions_.at(index).forward(arrays_[below].values, values);
        } else if (layer.kind == Kind::Join) {
            for (const Index part : layer.inputs) {
                const Slice& slice = slices_.at(part);
                check(cudnnTransformTensor(library, &one, descriptors_[part], arrays_[part].values, &zero,
                                           slice.descriptor, values + slice.offset),
                      "joining branches");
            }
        } else if (layer.kind == Kind::Softmax) {
            // The output's buffer does not last until the backward pass, so there are two copies.
            check(cudnnSoftmaxForward(library, CUDNN_SOFTMAX_ACCURATE, CUDNN_SOFTMAX_MODE_INSTANCE, &one, own,
                                      arrays_[below].values, &zero, own, values),
                  "taking the softmax");
            check(cudnnTransformTensor(library, &one, own, values, &zero, own, output), "taking the softmax");
        } else {
            check(cudnnPoolingForward(library, pools_.at(index), &one, descriptors_[below],
                                      arrays_[below].values, &zero, own, values),
                  "pooling");
        }
    }

    /// With `adds`, another reader of its input has already passed a gradient back.
    void backward_layer(Index index, bool adds) const {
        const Layer& layer = network_.layers[index];
        const Library& library = context_.library;
        const Activations& below = arrays_[layer.inputs.front()];
        const TensorDescriptor& own = descriptors_[index];
        const auto [values, gradient] = arrays_[index];
        if (layer.has_weights()) {
            convolutions_.at(index).backward(below, arrays_[index], adds);
        } else if (layer.kind == Kind::Join) {
            for (const Index part : layer.inputs) {
                const Slice& slice = slices_.at(part);
                check(cudnnTransformTensor(library, &one, slice.descriptor, gradient + slice.offset, &zero,
                                           descriptors_[part], arrays_[part].gradient),
                      "splitting a gradient");
            }
        } else if (layer.kind == Kind::Softmax) {
            // The mean cross-entropy's gradient at the logits is (p − one-hot) / batch.
            const float share = 1 / static_cast<float>(context_.batch);
            const float minus_share = -share;
            check(cudnnTransformTensor(library, &share, own, values, &zero, own, below.gradient),
                  "taking the loss");
            check(cudnnAddTensor(library, &minus_share, own, labels_, &one, own, below.gradient),
                  "taking the loss");
        } else {
            const TensorDescriptor& input = descriptors_[layer.inputs.front()];
            check(cudnnPoolingBackward(library, pools_.at(index), &one, own, values, own, gradient, input,
                                       below.values, adds ? &one : &zero, input, below.gradient),
                  "taking a pool's gradient");
        }
    }

    Network network_;
    LayerListener listener_;
    Context context_;
    const float* labels_ = nullptr;

    // All by layer.
    std::vector<TensorDescriptor> descriptors_;
    std::vector<Activations> arrays_;
    std::map<Index, Convolution> convolutions_;
    std::map<Index, PoolingDescriptor> pools_;
    std::map<Index, Slice> slices_;
};

}  // namespace
}  // namespace scatterscope::cuda::cudnn

void scatterscope_plan_device_network(scatterscope::cuda::Session& session,
                                      const scatterscope::StepProblem& problem, const scatterscope::Job& job,
                                      scatterscope::cuda::LayerListener listener,
                                      std::unique_ptr<scatterscope::cuda::DeviceStep>& step) {
    step = std::make_unique<scatterscope::cuda::cudnn::NetStep>(session, problem, job, listener);
}
