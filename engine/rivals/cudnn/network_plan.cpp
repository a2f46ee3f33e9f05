#include <algorithm>
#include <map>

#include "engine/rivals/cudnn/convolution.h"

namespace scatterscope::cudnn {
namespace {

using Kind = NetLayer::Kind;

class CudnnPlan final : public NetworkPlan {
public:
    CudnnPlan(std::unique_ptr<cuda::Session> session, const PlanKey& key, const Job& job)
        : session_(std::move(session)),
          network_(network_of(key.settings, key.input)),
          setup_{*session_,
                 {},
                 key.input[0],
                 key.layout,
                 key.settings.get<bool>("tf32"),
                 static_cast<std::size_t>(key.settings.get<Index>("workspace")) * 1'000'000,
                 nullptr} {
        use_stream(session_->first_stream());
        setup_.workspace = session_->allocate(static_cast<Index>(setup_.workspace_bytes));
        for (const NetLayer& layer : network_.layers) {
            job.check();
            plan_layer(layer, key.backward);
        }
        const Index classes = network_.layers.back().channels;
        std::vector<float> labels(setup_.batch * classes);
        for (Index image = 0; image < setup_.batch; ++image) {
            labels[image * classes + network_.label(image)] = 1;
        }
        labels_ = session_->store(labels);
        session_->settle();  // The calls come on other streams.
    }

    [[nodiscard]] Index device_bytes() const override { return session_->allocated_bytes(); }

    void forward(const Forward& arrays, const Context& context) const override {
        classify(arrays.input, context);
        pass_on(std::ssize(arrays_) - 1, arrays_.back().values, arrays.output, false);
    }

    void backward(const Backward& arrays, const Context& context) const override {
        classify(arrays.input, context);
        arrays_.front().gradient = static_cast<float*>(arrays.input_gradient);
        if (!network_.classifies()) {
            pass_on(std::ssize(arrays_) - 1, arrays.output_gradient, arrays_.back().gradient, false);
        }
        std::vector<bool> reached(arrays_.size());
        for (Index index = std::ssize(arrays_) - 1; index > 0; --index) {
            const NetLayer& layer = network_.layers[index];
            backward_layer(index, reached[layer.inputs.front()]);
            reached[layer.inputs.front()] = true;
            if (layer.shortcut) {
                pass_on(index, arrays_[index].gradient, arrays_[*layer.shortcut].gradient,
                        reached[*layer.shortcut]);
                reached[*layer.shortcut] = true;
            }
            end_stage(context, layer, Pass::Backward);
        }
    }

    [[nodiscard]] std::vector<float> weight_gradients() const override {
        session_->activate();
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

    void use_stream(cuda::Stream stream) const {
        if (stream_ != stream) {
            check(cudnnSetStream(setup_.library, static_cast<cudaStream_t>(stream)), "choosing a stream");
            stream_ = stream;
        }
    }

    /// Copies or adds an array that is shaped as a layer's output.
    void pass_on(Index layer, const void* source, void* target, bool adds) const {
        check(cudnnTransformTensor(setup_.library, &one, descriptors_[layer], source, adds ? &one : &zero,
                                   descriptors_[layer], target),
              "copying an array");
    }

    void classify(const void* input, const Context& context) const {
        session_->activate();
        use_stream(context.stream);
        arrays_.front().values = static_cast<float*>(const_cast<void*>(input));
        for (Index index = 1; index < std::ssize(arrays_); ++index) {
            forward_layer(index);
            end_stage(context, network_.layers[index], Pass::Forward);
        }
    }

    void end_stage(const Context& context, const NetLayer& layer, Pass pass) const {
        if (context.timer != nullptr) {
            context.timer->end_stage(stage_of(network_, layer, setup_.batch, pass));
        }
    }

    void plan_layer(const NetLayer& layer, bool backward) {
        const Index index = std::ssize(arrays_);
        const Shape shape = layer.shape(setup_.batch);
        const auto cleared = [&] {
            auto* const array = setup_.session.allocate_array<float>(element_count(shape));
            setup_.session.clear(array, element_count(shape) * Index{sizeof(float)}, stream_);
            return array;
        };
        descriptors_.push_back(describe(shape, setup_.layout));
        arrays_.push_back({cleared(), backward ? cleared() : nullptr});
        if (layer.has_weights()) {
            convolutions_.try_emplace(index, setup_, network_, layer, arrays_[layer.inputs.front()],
                                      arrays_.back());
        } else if (layer.kind == Kind::Join) {
            Index first = 0;
            for (const Index part : layer.inputs) {
                slices_.try_emplace(
                    part, Slice{describe(network_.layers[part].shape(setup_.batch), shape, setup_.layout),
                                first * dense_strides(shape, setup_.layout)[1]});
                first += network_.layers[part].channels;
            }
        } else if (layer.kind == Kind::MaxPool || layer.kind == Kind::AveragePool) {
            const auto mode =
                layer.kind == Kind::MaxPool ? CUDNN_POOLING_MAX : CUDNN_POOLING_AVERAGE_COUNT_EXCLUDE_PADDING;
            check(cudnnSetPooling2dDescriptor(pools_[index], mode, CUDNN_PROPAGATE_NAN,
                                              narrow(layer.kernel[0]), narrow(layer.kernel[1]),
                                              narrow(layer.padding), narrow(layer.padding),
                                              narrow(layer.stride), narrow(layer.stride)),
                  "describing a pool");
        }
    }

    void forward_layer(Index index) const {
        const NetLayer& layer = network_.layers[index];
        const Library& library = setup_.library;
        const Index below = layer.inputs.front();
        const TensorDescriptor& own = descriptors_[index];
        float* const values = arrays_[index].values;
        if (layer.has_weights()) {
            convolutions_.at(index).forward(
                arrays_[below].values, layer.shortcut ? arrays_[*layer.shortcut].values : nullptr, values);
        } else if (layer.kind == Kind::Join) {
            for (const Index part : layer.inputs) {
                const Slice& slice = slices_.at(part);
                check(cudnnTransformTensor(library, &one, descriptors_[part], arrays_[part].values, &zero,
                                           slice.descriptor, values + slice.offset),
                      "joining branches");
            }
        } else if (layer.kind == Kind::Softmax) {
            check(cudnnSoftmaxForward(library, CUDNN_SOFTMAX_ACCURATE, CUDNN_SOFTMAX_MODE_INSTANCE, &one, own,
                                      arrays_[below].values, &zero, own, values),
                  "taking the softmax");
        } else {
            check(cudnnPoolingForward(library, pools_.at(index), &one, descriptors_[below],
                                      arrays_[below].values, &zero, own, values),
                  "pooling");
        }
    }

    /// With `adds`, another reader of its input has already passed a gradient back.
    void backward_layer(Index index, bool adds) const {
        const NetLayer& layer = network_.layers[index];
        const Library& library = setup_.library;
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
            const float share = 1 / static_cast<float>(setup_.batch);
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

    std::unique_ptr<cuda::Session> session_;
    Network network_;
    Setup setup_;
    const float* labels_ = nullptr;
    mutable cuda::Stream stream_ = nullptr;  ///< The library's.

    // All by layer.
    std::vector<TensorDescriptor> descriptors_;
    mutable std::vector<Activations> arrays_;  ///< The first are the caller's.
    std::map<Index, Convolution> convolutions_;
    std::map<Index, PoolingDescriptor> pools_;
    std::map<Index, Slice> slices_;
};

}  // namespace
}  // namespace scatterscope::cudnn

void scatterscope_plan_device_network(std::unique_ptr<scatterscope::cuda::Session> session,
                                      const scatterscope::PlanKey& key, const scatterscope::Job& job,
                                      std::unique_ptr<scatterscope::Plan>& plan) {
    scatterscope::cudnn::require_sub_libraries();
    plan = std::make_unique<scatterscope::cudnn::CudnnPlan>(std::move(session), key, job);
}
