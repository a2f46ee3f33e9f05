#include <fmt/format.h>

#include <utility>

#include "engine/core/text.h"
#include "engine/rivals/network.h"

namespace scatterscope {
namespace {

using Kind = NetLayer::Kind;

/// Adds layers one after another, each on the last unless told otherwise.
class NetworkBuilder {
public:
    explicit NetworkBuilder(const Shape& plane)
        : network_{{{.name = "input", .channels = 3, .plane = plane}}} {}
    explicit NetworkBuilder(Index side) : NetworkBuilder(Shape{side, side}) {}

    NetworkBuilder& convolve(Index channels, Index kernel, Index stride, Index padding);

    /// Keeps the size.
    NetworkBuilder& convolve(Index channels, Index kernel) {
        return convolve(channels, kernel, 1, kernel / 2);
    }

    NetworkBuilder& max_pool(Index kernel, Index stride, Index padding = 0);
    NetworkBuilder& average_pool(Index kernel, Index stride);
    NetworkBuilder& average_all();
    NetworkBuilder& dense(Index channels);

    /// A ResNet's block: 3×3 twice or, as a bottleneck, 1×1, 3×3 and 1×1 to four times the width.
    NetworkBuilder& residual(Index width, Index stride, bool bottleneck);

    /// Four branches, joined: 1×1; 1×1 then 3×3; 1×1 then 5×5; max pooling then 1×1.
    NetworkBuilder& inception(Index a, Index b1, Index b3, Index c1, Index c5, Index d);

    /// Ends with a dense layer that has no ReLU, and the softmax.
    Network classify(Index classes);

    [[nodiscard]] const Network& so_far() const { return network_; }

private:
    NetworkBuilder& add(NetLayer layer, const std::string& description);

    Network network_;
    Index top_ = 0;
};

NetworkBuilder& NetworkBuilder::convolve(Index channels, Index kernel, Index stride, Index padding) {
    return add({.kind = Kind::Convolution,
                .channels = channels,
                .kernel = {kernel, kernel},
                .stride = stride,
                .padding = padding,
                .relu = true},
               fmt::format("conv {0}x{0}", kernel));
}

NetworkBuilder& NetworkBuilder::max_pool(Index kernel, Index stride, Index padding) {
    return add({.kind = Kind::MaxPool, .kernel = {kernel, kernel}, .stride = stride, .padding = padding},
               "max pool");
}

NetworkBuilder& NetworkBuilder::average_pool(Index kernel, Index stride) {
    return add({.kind = Kind::AveragePool, .kernel = {kernel, kernel}, .stride = stride}, "average pool");
}

NetworkBuilder& NetworkBuilder::average_all() {
    return add({.kind = Kind::AveragePool, .kernel = network_.layers[top_].plane}, "average pool");
}

NetworkBuilder& NetworkBuilder::residual(Index width, Index stride, bool bottleneck) {
    const Index fork = top_;
    const Index channels = bottleneck ? 4 * width : width;
    Index shortcut = fork;
    if (stride > 1 || channels != network_.layers[fork].channels) {
        convolve(channels, 1, stride, 0).network_.layers.back().relu = false;
        shortcut = std::exchange(top_, fork);
    }
    if (bottleneck) {
        convolve(width, 1);
    }
    convolve(width, 3, stride, 1).convolve(channels, bottleneck ? 1 : 3);
    network_.layers.back().shortcut = shortcut;
    return *this;
}

NetworkBuilder& NetworkBuilder::dense(Index channels) {
    return add(
        {.kind = Kind::Dense, .channels = channels, .kernel = network_.layers[top_].plane, .relu = true},
        "dense");
}

NetworkBuilder& NetworkBuilder::inception(Index a, Index b1, Index b3, Index c1, Index c5, Index d) {
    const Index fork = top_;
    std::vector<Index> ends;
    const auto end_branch = [&](const NetworkBuilder& /*branch*/) {
        ends.push_back(std::exchange(top_, fork));
    };
    end_branch(convolve(a, 1));
    end_branch(convolve(b1, 1).convolve(b3, 3));
    end_branch(convolve(c1, 1).convolve(c5, 5));
    end_branch(max_pool(3, 1, 1).convolve(d, 1));
    return add({.kind = Kind::Join, .inputs = ends, .channels = a + b3 + c5 + d}, "join");
}

Network NetworkBuilder::classify(Index classes) {
    dense(classes).network_.layers.back().relu = false;
    return add({.kind = Kind::Softmax}, "softmax").network_;
}

NetworkBuilder& NetworkBuilder::add(NetLayer layer, const std::string& description) {
    const NetLayer& below = network_.layers[top_];
    if (layer.inputs.empty()) {
        layer.inputs = {top_};
    }
    layer.channels = layer.channels > 0 ? layer.channels : below.channels;
    for (const std::size_t axis : {0, 1}) {
        layer.plane.push_back((below.plane[axis] + 2 * layer.padding - layer.kernel[axis]) / layer.stride +
                              1);
    }
    top_ = std::ssize(network_.layers);
    layer.name = fmt::format("{} {}", top_, description);
    network_.layers.push_back(std::move(layer));
    return *this;
}

/// As torchvision's in evaluation mode, where each batch normalisation folds into the convolution before it.
Network resnet(const Shape& plane, const Shape& blocks, bool bottleneck, Index last_stride) {
    NetworkBuilder builder(plane);
    builder.convolve(64, 7, 2, 3).max_pool(3, 2, 1);
    for (Index group = 0; group < std::ssize(blocks); ++group) {
        for (Index block = 0; block < blocks[group]; ++block) {
            builder.residual(64 * power_of_two(group), group > 0 && block == 0 ? 2 : 1, bottleneck);
        }
        if (4 * power_of_two(group) == last_stride) {
            return builder.so_far();
        }
    }
    return builder.average_all().classify(1000);
}

// clang-format off
Network model_named(const std::string& name, const Shape& plane, Index last_stride) {
    if (name == "resnet18") {
        return resnet(plane, {2, 2, 2, 2}, false, last_stride);
    }
    if (name == "resnet50") {
        return resnet(plane, {3, 4, 6, 3}, true, last_stride);
    }
    if (name == "small-resnet") {
        NetworkBuilder builder(plane);
        builder.convolve(8, 3, 2, 1).residual(8, 1, false).residual(4, 2, true).residual(4, 1, true);
        return last_stride > 0 ? builder.so_far() : builder.average_all().classify(10);
    }
    if (name == "alexnet") {
        return NetworkBuilder(224)
            .convolve(64, 11, 4, 2).max_pool(3, 2)
            .convolve(192, 5).max_pool(3, 2)
            .convolve(384, 3).convolve(256, 3).convolve(256, 3).max_pool(3, 2)
            .dense(4096).dense(4096).classify(1000);
    }
    if (name == "overfeat") {
        return NetworkBuilder(231)
            .convolve(96, 11, 4, 0).max_pool(2, 2)
            .convolve(256, 5, 1, 0).max_pool(2, 2)
            .convolve(512, 3).convolve(1024, 3).convolve(1024, 3).max_pool(2, 2)
            .dense(3072).dense(4096).classify(1000);
    }
    if (name == "vgg-a") {
        return NetworkBuilder(231)
            .convolve(64, 3).max_pool(2, 2)
            .convolve(128, 3).max_pool(2, 2)
            .convolve(256, 3).convolve(256, 3).max_pool(2, 2)
            .convolve(512, 3).convolve(512, 3).max_pool(2, 2)
            .convolve(512, 3).convolve(512, 3).max_pool(2, 2)
            .dense(4096).dense(4096).classify(1000);
    }
    if (name == "inception") {
        return NetworkBuilder(224)
            .convolve(64, 7, 2, 3).max_pool(3, 2, 1)
            .convolve(64, 1).convolve(192, 3).max_pool(3, 2, 1)
            .inception(64, 96, 128, 16, 32, 32).inception(128, 128, 192, 32, 96, 64).max_pool(3, 2, 1)
            .inception(192, 96, 208, 16, 48, 64).inception(160, 112, 224, 24, 64, 64)
            .inception(128, 128, 256, 24, 64, 64).inception(112, 144, 288, 32, 64, 64)
            .inception(256, 160, 320, 32, 128, 128).max_pool(3, 2, 1)
            .inception(256, 160, 320, 32, 128, 128).inception(384, 192, 384, 48, 128, 128)
            .average_pool(7, 1).classify(1000);
    }
    return NetworkBuilder(22)
        .convolve(12, 5, 2, 1).max_pool(3, 2, 1)
        .inception(16, 6, 16, 3, 5, 7)
        .average_pool(3, 1).max_pool(2, 1)
        .dense(20).classify(10);
}
// clang-format on

}  // namespace

Network network_of(const Settings& settings, const Shape& input) {
    const Index last_stride = parse_number<Index>(settings.get<std::string>("stride")).value_or(0);
    return {
        model_named(settings.get<std::string>("model"), {input.end() - 2, input.end()}, last_stride).layers,
        static_cast<std::uint32_t>(settings.get<Index>("seed"))};
}

bool is_resnet(const Settings& settings) {
    return settings.get<std::string>("model").find("resnet") != std::string::npos;
}

}  // namespace scatterscope
