#pragma once

#include <limits>
#include <memory>

#include "engine/backends/cuda/driver.h"
#include "engine/core/tensor_view.h"
#include "engine/rivals/cudnn/library.h"

namespace scatterscope::cudnn {

inline constexpr float zero = 0;
inline constexpr float one = 1;

/// A cuDNN object that is freed with its last copy.
template <class Handle, auto Create, auto Destroy>
class Shared {
public:
    Shared() {
        Handle made = nullptr;
        check(Create(&made), "setting up");
        handle_.reset(made, Destroy);
    }

    operator Handle() const { return handle_.get(); }

private:
    std::shared_ptr<std::remove_pointer_t<Handle>> handle_;
};

using Library = Shared<cudnnHandle_t, cudnnCreate, cudnnDestroy>;
using TensorDescriptor =
    Shared<cudnnTensorDescriptor_t, cudnnCreateTensorDescriptor, cudnnDestroyTensorDescriptor>;
using FilterDescriptor =
    Shared<cudnnFilterDescriptor_t, cudnnCreateFilterDescriptor, cudnnDestroyFilterDescriptor>;
using ConvolutionDescriptor =
    Shared<cudnnConvolutionDescriptor_t, cudnnCreateConvolutionDescriptor, cudnnDestroyConvolutionDescriptor>;
using PoolingDescriptor =
    Shared<cudnnPoolingDescriptor_t, cudnnCreatePoolingDescriptor, cudnnDestroyPoolingDescriptor>;
using ActivationDescriptor =
    Shared<cudnnActivationDescriptor_t, cudnnCreateActivationDescriptor, cudnnDestroyActivationDescriptor>;

/// cuDNN counts in 32 bits.
inline int narrow(Index number) {
    if (number > std::numeric_limits<int>::max()) {
        throw Refusal("a layer has over 2^31 values, which is more than cuDNN takes; lower the batch");
    }
    return static_cast<int>(number);
}

inline cudnnTensorFormat_t format_of(Layout layout) {
    return layout == Layout::ChannelsFirst ? CUDNN_TENSOR_NCHW : CUDNN_TENSOR_NHWC;
}

/// `shape` within an array of shape `whole`, which may have more channels.
inline TensorDescriptor describe(const Shape& shape, const Shape& whole, Layout layout) {
    narrow(element_count(whole));
    const Shape strides = dense_strides(whole, layout);
    TensorDescriptor tensor;
    check(cudnnSetTensor4dDescriptorEx(tensor, CUDNN_DATA_FLOAT, narrow(shape[0]), narrow(shape[1]),
                                       narrow(shape[2]), narrow(shape[3]), narrow(strides[0]),
                                       narrow(strides[1]), narrow(strides[2]), narrow(strides[3])),
          "describing an array");
    return tensor;
}

inline TensorDescriptor describe(const Shape& shape, Layout layout) {
    return describe(shape, shape, layout);
}

}  // namespace scatterscope::cudnn
