#pragma once

// All that differs between oneDNN 2.6 and 3.x, which dropped the operation descriptors and reordered
// arguments.

#include <oneapi/dnnl/dnnl.hpp>

namespace scatterscope::onednn {

#if DNNL_VERSION_MAJOR >= 3

using PoolingForward = dnnl::pooling_forward;
using PoolingBackward = dnnl::pooling_backward;
using SoftmaxForward = dnnl::softmax_forward;

template <class Operation, class... Arguments>
Operation::primitive_desc describe(const dnnl::engine& engine, const dnnl::primitive_attr& attributes,
                                   const Arguments&... arguments) {
    return typename Operation::primitive_desc(engine, arguments..., attributes);
}

template <class Operation, class Forward, class... Arguments>
Operation::primitive_desc describe_backward(const dnnl::engine& engine, const Forward& forward,
                                            const Arguments&... arguments) {
    return typename Operation::primitive_desc(engine, arguments..., forward);
}

inline dnnl::eltwise_backward::primitive_desc describe_relu_backward(const dnnl::engine& engine,
                                                                     const dnnl::memory::desc& data) {
    constexpr auto relu = dnnl::algorithm::eltwise_relu_use_dst_for_bwd;
    const auto forward = describe<dnnl::eltwise_forward>(engine, {}, dnnl::prop_kind::forward_training, relu,
                                                         data, data, 0.0F, 0.0F);
    return describe_backward<dnnl::eltwise_backward>(engine, forward, relu, data, data, data, 0.0F, 0.0F);
}

inline dnnl::concat::primitive_desc describe_join(const dnnl::engine& engine,
                                                  const std::vector<dnnl::memory::desc>& parts) {
    return {engine, 1, parts};
}

inline void append_relu(dnnl::post_ops& operations) {
    operations.append_eltwise(dnnl::algorithm::eltwise_relu, 0, 0);
}

inline dnnl::memory::dims dims_of(const dnnl::memory::desc& description) {
    return description.get_dims();
}

#else

using PoolingForward = dnnl::pooling_v2_forward;
using PoolingBackward = dnnl::pooling_v2_backward;
using SoftmaxForward = dnnl::softmax_v2_forward;

template <class Operation, class... Arguments>
Operation::primitive_desc describe(const dnnl::engine& engine, const dnnl::primitive_attr& attributes,
                                   const Arguments&... arguments) {
    return {typename Operation::desc(arguments...), attributes, engine};
}

template <class Operation, class Forward, class... Arguments>
Operation::primitive_desc describe_backward(const dnnl::engine& engine, const Forward& forward,
                                            const Arguments&... arguments) {
    return {typename Operation::desc(arguments...), engine, forward};
}

inline dnnl::eltwise_backward::primitive_desc describe_relu_backward(const dnnl::engine& engine,
                                                                     const dnnl::memory::desc& data) {
    constexpr auto relu = dnnl::algorithm::eltwise_relu_use_dst_for_bwd;
    const auto forward = describe<dnnl::eltwise_forward>(engine, {}, dnnl::prop_kind::forward_training, relu,
                                                         data, 0.0F, 0.0F);
    return describe_backward<dnnl::eltwise_backward>(engine, forward, relu, data, data, 0.0F, 0.0F);
}

inline dnnl::concat::primitive_desc describe_join(const dnnl::engine& engine,
                                                  const std::vector<dnnl::memory::desc>& parts) {
    return {1, parts, engine};
}

inline void append_relu(dnnl::post_ops& operations) {
    operations.append_eltwise(1, dnnl::algorithm::eltwise_relu, 0, 0);
}

inline dnnl::memory::dims dims_of(const dnnl::memory::desc& description) {
    return description.dims();
}

#endif

}  // namespace scatterscope::onednn
