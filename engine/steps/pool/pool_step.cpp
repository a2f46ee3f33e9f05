#include "engine/steps/pool/pool_step.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/core/errors.h"

namespace scatterscope {
namespace {

// Small enough that the product of three kernel lengths fits an Index.
constexpr double largest_kernel = 2e6;
constexpr double largest_step = 1e9;

bool is_average(const Settings& settings) {
    return settings.get<std::string>("mode") == "avg";
}

bool is_sliding(const Settings& settings) {
    return !settings.is_set("size");
}

std::vector<Parameter> pool_parameters() {
    using enum Parameter::Kind;
    const Parameter::Condition when_sliding{"without size", is_sliding};
    const Parameter::Condition when_sliding_max{
        "with mode=max and without size",
        [](const Settings& settings) { return is_sliding(settings) && !is_average(settings); }};
    const Parameter::Condition when_sliding_average{
        "with mode=avg and without size",
        [](const Settings& settings) { return is_sliding(settings) && is_average(settings); }};
    return {
        declare("mode", "Mode", "Take the largest value of each window, or its average",
                {.kind = Choice, .default_value = std::string("max"), .choices = {"max", "avg"}}),
        declare("kernel", "Kernel", "The size of the window",
                {.kind = AxisSizes, .minimum = 1, .maximum = largest_kernel, .applies = when_sliding}),
        declare("size", "Adaptive size", "The output size of adaptive pooling, in place of kernel",
                {.kind = AxisSizes, .minimum = 1, .maximum = longest_axis, .advanced = true}),
        declare("stride", "Stride", "The distance between windows",
                {.kind = AxisSizes,
                 .default_from = "kernel",
                 .minimum = 1,
                 .maximum = largest_step,
                 .applies = when_sliding}),
        declare("padding", "Padding", "Samples added on each side, at most half the kernel",
                {.kind = AxisSizes,
                 .default_value = Sizes{0},
                 .maximum = largest_kernel / 2,
                 .applies = when_sliding,
                 .advanced = true}),
        declare("dilation", "Dilation", "The distance between the samples of a window",
                {.kind = AxisSizes,
                 .default_value = Sizes{1},
                 .minimum = 1,
                 .maximum = largest_step,
                 .applies = when_sliding_max,
                 .advanced = true}),
        declare("ceil_mode", "Round size up", "Keep a last window that overhangs the input",
                {.default_value = false, .applies = when_sliding, .advanced = true}),
        declare("count_include_pad", "Count padding", "Count the padding in the divisor of an average",
                {.default_value = true, .applies = when_sliding_average, .advanced = true}),
        declare("divisor", "Divisor", "A fixed divisor for every average",
                {.kind = Integer,
                 .minimum = 1,
                 .maximum = largest_step,
                 .applies = when_sliding_average,
                 .advanced = true}),
        dims_parameter(),
    };
}

void require_fit(const AxisPool& axis, const Shape& lengths) {
    if (axis.padding > axis.kernel / 2) {
        throw Refusal(fmt::format("padding={} is more than half of kernel={}; use a padding from 0 to {}",
                                  axis.padding, axis.kernel, axis.kernel / 2),
                      "padding");
    }
    if (axis.outputs() < 1) {
        const Index overhang = axis.ceil_mode ? axis.stride - 1 : 0;
        const Index largest = (axis.inputs + 2 * axis.padding + overhang - 1) / axis.dilation + 1;
        const std::string dilated = axis.dilation > 1 ? fmt::format(" with dilation={}", axis.dilation) : "";
        throw Refusal(fmt::format("kernel={}{} is larger than the {} map; use a kernel from 1 to {}",
                                  axis.kernel, dilated, format_shape(lengths), largest),
                      "kernel");
    }
}

std::vector<AxisPool> pooled_axes(const Settings& settings, const Shape& input) {
    if (is_sliding(settings) && !settings.is_set("kernel")) {
        throw Refusal("kernel or size is needed, as in kernel=2 or size=7x7", "kernel");
    }
    const Shape lengths = spatial_lengths(settings, input);
    const Index dims = std::ssize(lengths);
    std::vector<AxisPool> axes;
    for (Index index = 0; index < dims; ++index) {
        const auto on_axis = [&](std::string_view key) { return settings.per_axis<Sizes>(key, dims)[index]; };
        if (!is_sliding(settings)) {
            axes.push_back({.inputs = lengths[index], .adaptive_outputs = on_axis("size")});
            continue;
        }
        axes.push_back({.inputs = lengths[index],
                        .kernel = on_axis("kernel"),
                        .stride = on_axis("stride"),
                        .padding = on_axis("padding"),
                        .dilation = on_axis("dilation"),
                        .ceil_mode = settings.get<bool>("ceil_mode"),
                        .count_include_pad = settings.get<bool>("count_include_pad")});
        require_fit(axes.back(), lengths);
    }
    return axes;
}

Signature pool_output(const Settings& settings, Signature input) {
    std::vector<NewAxis> axes;
    for (const AxisPool& axis : pooled_axes(settings, input.shape())) {
        const Placement sliding{static_cast<double>(axis.dilation * (axis.kernel - 1) - 2 * axis.padding) / 2,
                                static_cast<double>(axis.stride)};
        const double ratio = static_cast<double>(axis.inputs) / static_cast<double>(axis.outputs());
        axes.push_back({axis.outputs(), axis.adaptive_outputs > 0 ? Placement::of_cells(ratio) : sliding});
    }
    return with_spatial_axes(std::move(input), axes);
}

StepTraits pool_traits(const Settings& settings) {
    const bool whole = settings.get<Index>("dims") == 2 && !is_sliding(settings) &&
                       std::ranges::max(settings.get<Sizes>("size")) == 1;
    return {.linear = is_average(settings),
            .selects = !is_average(settings),
            .global = whole && is_average(settings)};
}

double pool_flops(const Settings& settings, const Shape& input) {
    const std::vector<AxisPool> axes = pooled_axes(settings, input);
    auto total = static_cast<double>(leading_count(input, std::ssize(axes)));
    for (const AxisPool& axis : axes) {
        const Index window =
            axis.adaptive_outputs > 0 ? ceil_div(axis.inputs, axis.adaptive_outputs) : axis.kernel;
        total *= static_cast<double>(axis.outputs()) * static_cast<double>(window);
    }
    return total;
}

}  // namespace

const StepDefinition& pool_step() {
    static const StepDefinition definition{.name = "pool",
                                           .title = "Pooling",
                                           .help = "Max or average pooling, by PyTorch's rules",
                                           .role = StepRole::Geometry,
                                           .masks = MaskPolicy::Follows,
                                           .parameters = pool_parameters(),
                                           .starting_settings = "kernel=2",
                                           .output = pool_output,
                                           .flops = pool_flops,
                                           .traits = pool_traits};
    return definition;
}

PoolGeometry pool_geometry(const Settings& settings, const Shape& input, Layout layout) {
    std::vector<AxisPool> axes = pooled_axes(settings, input);
    PoolGeometry geometry;
    geometry.stack(input, std::ssize(axes), layout);
    axes.insert(axes.begin(), geometry.axes.size() - axes.size(), AxisPool{});
    std::ranges::transform(axes, geometry.axes.begin(), axis_windows);
    geometry.average = is_average(settings);
    if (const auto* const divisor = std::get_if<Index>(&settings.value("divisor"))) {
        geometry.fixed_divisor = *divisor;
    }
    return geometry;
}

VolumeGeometry<AxisTaps> PoolGeometry::taps() const {
    VolumeGeometry<AxisTaps> result{.volumes = volumes, .channels = channels};
    for (std::size_t index = 0; index < axes.size(); ++index) {
        // A fixed divisor is applied once, on the last axis.
        const Index divisor = index + 1 == axes.size() ? fixed_divisor : std::min<Index>(fixed_divisor, 1);
        result.axes[index] = average ? axes[index].average_taps(divisor) : axes[index].maximum_taps();
    }
    return result;
}

double pool_table_bytes(const Settings& settings, const Shape& input) {
    double bytes = 0;
    for (const AxisPool& axis : pooled_axes(settings, input)) {
        bytes += static_cast<double>(axis.outputs()) * sizeof(AxisWindows::Window);
    }
    return bytes;
}

}  // namespace scatterscope
