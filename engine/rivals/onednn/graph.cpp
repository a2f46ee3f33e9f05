#include "engine/rivals/onednn/graph.h"

#include <algorithm>
#include <tuple>

namespace scatterscope::onednn {
namespace {

using Kind = NetLayer::Kind;
using Dims = dnnl::memory::dims;

Dims both(Index length) {
    return {length, length};
}

dnnl::primitive_attr attributes_of(const NetLayer& layer) {
    dnnl::post_ops operations;
    if (layer.shortcut) {
        operations.append_sum();
    }
    if (layer.relu) {
        append_relu(operations);
    }
    dnnl::primitive_attr attributes;
    attributes.set_post_ops(operations);
    return attributes;
}

}  // namespace

Graph::Graph(const PlanKey& key, const Job& job)
    : network(network_of(key.settings, key.input)),
      batch_(key.input[0]),
      channels_last_(key.layout == Layout::ChannelsLast),
      purpose_(key.backward ? dnnl::prop_kind::forward_training : dnnl::prop_kind::forward_inference),
      gradients_(network.layers.size()) {
    const Memory::desc outside = floats(key.input, channels_last_ ? Tag::nhwc : Tag::nchw);
    input = values_.emplace_back(outside, engine, nullptr);
    input_gradient = Memory(outside, engine, nullptr);
    std::vector<BackwardBuilder> builders(1);
    for (const NetLayer& layer : std::span(network.layers).subspan(1)) {
        job.check();
        forward.begin(stage_of(network, layer, batch_, Pass::Forward));
        builders.push_back(add_layer(layer));
    }
    if (!network.classifies()) {
        const Memory::desc maps =
            floats(network.layers.back().shape(batch_), channels_last_ ? Tag::nhwc : Tag::nchw);
        output = forward.arranged(values_.back(), maps);
        gradients_.back() = output_gradient = Memory(maps, engine);
    }
    for (std::size_t index = builders.size() - 1; key.backward && index > 0; --index) {
        job.check();
        backward.begin(stage_of(network, network.layers[index], batch_, Pass::Backward));
        builders[index](gradients_[index]);
    }
    if (key.backward) {
        backward.copy(gradients_.front(), input_gradient);
    }
}

Graph::BackwardBuilder Graph::add_layer(const NetLayer& layer) {
    switch (layer.kind) {
        case Kind::Convolution:
            return add_weighted<dnnl::convolution_forward, dnnl::convolution_backward_data,
                                dnnl::convolution_backward_weights>(
                layer, std::tuple(dnnl::algorithm::convolution_direct),
                std::tuple(both(layer.stride), both(layer.padding), both(layer.padding)));
        case Kind::Dense:
            return add_weighted<dnnl::inner_product_forward, dnnl::inner_product_backward_data,
                                dnnl::inner_product_backward_weights>(layer, std::tuple(), std::tuple());
        case Kind::Join:
            return add_join(layer);
        case Kind::Softmax:
            return add_softmax(layer);
        default:
            return add_pool(layer);
    }
}

template <class Forward, class BackwardData, class BackwardWeights, class Algorithm, class Geometry>
Graph::BackwardBuilder Graph::add_weighted(const NetLayer& layer, const Algorithm& algorithm,
                                           const Geometry& geometry) {
    const Memory below = values_[layer.inputs.front()];
    const Dims input_shape = dims_of(below.get_desc());
    Dims weight_shape = network.weight_shape(layer);
    weight_shape.resize(input_shape.size());
    const Memory::desc source = free_layout(input_shape);
    const Memory::desc any_weights = floats(weight_shape, Tag::any);
    const Memory::desc bias = floats({layer.channels}, Tag::a);
    const Memory::desc target =
        free_layout(layer.kind == Kind::Dense ? Dims{batch_, layer.channels} : layer.shape(batch_));
    const auto arguments = [=](const auto&... layouts) {
        return std::tuple_cat(algorithm, std::tuple(layouts...), geometry);
    };

    const auto plan = std::apply(
        [&](const auto&... all) { return describe<Forward>(engine, attributes_of(layer), purpose_, all...); },
        arguments(source, any_weights, bias, target));
    const Memory weights = forward.arranged_now(
        stored(network.weights(layer), floats(weight_shape, weight_shape.size() == 4 ? Tag::abcd : Tag::ab)),
        plan.weights_desc());
    const Memory read = forward.arranged(below, plan.src_desc());
    const Memory result = values_.emplace_back(room_for(layer, plan.dst_desc()));
    forward.add(Forward(plan), {{DNNL_ARG_SRC, read},
                                {DNNL_ARG_WEIGHTS, weights},
                                {DNNL_ARG_BIAS, stored(network.biases(layer), bias)},
                                {DNNL_ARG_DST, result}});

    return [=, this, &layer](Memory gradient) {
        if (layer.relu) {
            gradient = backward.arranged(gradient, result.get_desc());
            backward.add(
                dnnl::eltwise_backward(describe_relu_backward(engine, result.get_desc())),
                {{DNNL_ARG_DST, result}, {DNNL_ARG_DIFF_DST, gradient}, {DNNL_ARG_DIFF_SRC, gradient}});
        }
        const auto for_weights = std::apply(
            [&](const auto&... all) { return describe_backward<BackwardWeights>(engine, plan, all...); },
            arguments(source, any_weights, bias, target));
        const Memory bias_gradient = weight_gradients.emplace_back(bias, engine);
        backward.add(
            BackwardWeights(for_weights),
            {{DNNL_ARG_SRC, backward.arranged(read, for_weights.src_desc())},
             {DNNL_ARG_DIFF_DST, backward.arranged(gradient, for_weights.diff_dst_desc())},
             {DNNL_ARG_DIFF_WEIGHTS, weight_gradients.emplace_back(for_weights.diff_weights_desc(), engine)},
             {DNNL_ARG_DIFF_BIAS, bias_gradient}});
        // Any other layout pads an image's three channels to a whole vector, and computes them all.
        const bool is_image = layer.inputs.front() == 0;
        const auto for_data = std::apply(
            [&](const auto&... all) { return describe_backward<BackwardData>(engine, plan, all...); },
            is_image ? arguments(floats(input_shape, Tag::nchw), any_weights,
                                 floats(layer.shape(batch_), Tag::nchw))
                     : arguments(source, any_weights, target));
        const Memory passed(for_data.diff_src_desc(), engine);
        backward.add(BackwardData(for_data),
                     {{DNNL_ARG_DIFF_DST, backward.arranged(gradient, for_data.diff_dst_desc())},
                      {DNNL_ARG_WEIGHTS, backward.arranged_now(weights, for_data.weights_desc())},
                      {DNNL_ARG_DIFF_SRC, passed}});
        pass_back(layer.inputs.front(), passed);
        if (layer.shortcut) {
            pass_back(*layer.shortcut, gradient);
        }
    };
}

dnnl::memory Graph::room_for(const NetLayer& layer, const Memory::desc& layout) {
    if (!layer.shortcut) {
        return {layout, engine};
    }
    // Only a backward pass reads the shortcut after this.
    const Memory& shortcut = values_[*layer.shortcut];
    if (purpose_ == dnnl::prop_kind::forward_inference) {
        return forward.arranged(shortcut, layout);
    }
    Memory copy(layout, engine);
    forward.copy(shortcut, copy);
    return copy;
}

Graph::BackwardBuilder Graph::add_pool(const NetLayer& layer) {
    Memory below = values_[layer.inputs.front()];
    // Some convolutions leave plain planes, which oneDNN pools without SIMD.
    if (const Dims shape = dims_of(below.get_desc()); below.get_desc() == floats(shape, Tag::nchw)) {
        below = forward.arranged(below, floats(shape, Tag::nhwc));
    }
    const auto algorithm = layer.kind == Kind::MaxPool ? dnnl::algorithm::pooling_max
                                                       : dnnl::algorithm::pooling_avg_exclude_padding;
    const Dims no_dilation = both(0);
    const auto plan = describe<PoolingForward>(
        engine, {}, purpose_, algorithm, below.get_desc(), floats(layer.shape(batch_), Tag::any),
        both(layer.stride), layer.kernel, no_dilation, both(layer.padding), both(layer.padding));
    const Memory winners(plan.workspace_desc(), engine);
    forward.add(PoolingForward(plan), {{DNNL_ARG_SRC, below},
                                       {DNNL_ARG_DST, values_.emplace_back(plan.dst_desc(), engine)},
                                       {DNNL_ARG_WORKSPACE, winners}});
    return [=, this, &layer](const Memory& gradient) {
        const auto back = describe_backward<PoolingBackward>(
            engine, plan, algorithm, below.get_desc(), plan.dst_desc(), both(layer.stride), layer.kernel,
            no_dilation, both(layer.padding), both(layer.padding));
        const Memory passed(back.diff_src_desc(), engine);
        backward.add(PoolingBackward(back),
                     {{DNNL_ARG_DIFF_DST, backward.arranged(gradient, back.diff_dst_desc())},
                      {DNNL_ARG_WORKSPACE, winners},
                      {DNNL_ARG_DIFF_SRC, passed}});
        pass_back(layer.inputs.front(), passed);
    };
}

Graph::BackwardBuilder Graph::add_join(const NetLayer& layer) {
    std::vector<Memory::desc> layouts;
    Program::Arguments arguments;
    for (const Index part : layer.inputs) {
        arguments[DNNL_ARG_MULTIPLE_SRC + static_cast<int>(layouts.size())] = values_[part];
        layouts.push_back(values_[part].get_desc());
    }
    const auto plan = describe_join(engine, layouts);
    arguments[DNNL_ARG_DST] = values_.emplace_back(plan.dst_desc(), engine);
    forward.add(dnnl::concat(plan), arguments);
    return [this, &layer](const Memory& gradient) {
        // A blocked layout can be cut only between blocks.
        const bool whole_blocks = std::ranges::all_of(
            layer.inputs, [&](Index part) { return network.layers[part].channels % 16 == 0; });
        const Memory whole = owners_.emplace_back(
            whole_blocks ? gradient : backward.arranged(gradient, floats(layer.shape(batch_), Tag::nhwc)));
        Index first = 0;
        for (const Index part : layer.inputs) {
            const Memory passed(values_[part].get_desc(), engine);
            backward.copy(
                {whole.get_desc().submemory_desc(network.layers[part].shape(batch_), {0, first, 0, 0}),
                 engine, whole.get_data_handle()},
                passed);
            pass_back(part, passed);
            first += network.layers[part].channels;
        }
    };
}

/// Its backward pass is folded into the loss, which the caller computes.
Graph::BackwardBuilder Graph::add_softmax(const NetLayer& layer) {
    const Memory::desc plain = floats({batch_, layer.channels}, Tag::ab);
    output = values_.emplace_back(plain, engine);
    output_gradient = Memory(plain, engine);
    forward.add(
        SoftmaxForward(describe<SoftmaxForward>(engine, {}, dnnl::prop_kind::forward_inference,
                                                dnnl::algorithm::softmax_accurate, plain, plain, 1)),
        {{DNNL_ARG_SRC, forward.arranged(values_[layer.inputs.front()], plain)}, {DNNL_ARG_DST, output}});
    return [this, &layer](const Memory& /*gradient*/) { pass_back(layer.inputs.front(), output_gradient); };
}

void Graph::pass_back(Index layer, const Memory& gradient) {
    Memory& total = gradients_[layer];
    if (!total) {
        total = gradient;
        return;
    }
    const Memory::desc layout = total.get_desc();
    backward.add(
        dnnl::binary(describe<dnnl::binary>(engine, {}, dnnl::algorithm::binary_add, layout, layout, layout)),
        {{DNNL_ARG_SRC_0, total},
         {DNNL_ARG_SRC_1, backward.arranged(gradient, layout)},
         {DNNL_ARG_DST, total}});
}

dnnl::memory Graph::stored(const std::vector<float>& values, const Memory::desc& layout) const {
    Memory memory(layout, engine);
    std::ranges::copy(values, static_cast<float*>(memory.get_data_handle()));
    return memory;
}

dnnl::memory::desc Graph::free_layout(const Dims& shape) const {
    return floats(shape, channels_last_ && shape.size() == 4 ? Tag::nhwc : Tag::any);
}

}  // namespace scatterscope::onednn
