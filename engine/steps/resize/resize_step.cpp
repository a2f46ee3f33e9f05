#include "engine/steps/resize/resize_step.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/core/errors.h"
#include "engine/core/text.h"

namespace scatterscope {
namespace {

constexpr std::array mode_names{"nearest", "nearest-exact", "linear", "cubic", "area"};

Interpolation interpolation(const Settings& settings) {
    return value_named<Interpolation>(settings.get<std::string>("mode"), mode_names)
        .value_or(Interpolation::Linear);
}

std::vector<Parameter> resize_parameters() {
    using enum Parameter::Kind;
    const Parameter::Condition when_smooth{"with mode=linear or mode=cubic", [](const Settings& settings) {
                                               const Interpolation mode = interpolation(settings);
                                               return mode == Interpolation::Linear ||
                                                      mode == Interpolation::Cubic;
                                           }};
    return {
        declare("size", "M × N", "The size to resize to: M rows by N columns",
                {.kind = AxisSizes,
                 .minimum = 1,
                 .maximum = longest_axis,
                 .applies = {"without scale",
                             [](const Settings& settings) { return !settings.is_set("scale"); }}}),
        declare("scale", "Scale", "A factor on each length, in place of size",
                {.kind = AxisFactors, .minimum = 1e-9, .maximum = 1e9, .advanced = true}),
        declare("mode", "Interpolation", "The interpolation, as in PyTorch",
                {.kind = Choice,
                 .default_value = std::string("linear"),
                 .choices = {mode_names.begin(), mode_names.end()}}),
        declare("align_corners", "Align corners",
                "Align the centres of the corner pixels instead of their outer edges",
                {.default_value = false, .applies = when_smooth, .advanced = true}),
        declare("antialias", "Antialias",
                "Widen the kernel when shrinking, so that fine detail does not alias",
                {.default_value = false, .applies = when_smooth}),
        declare("recompute_scale", "Recompute scale",
                "Sample by the ratio of the rounded sizes instead of the given scale",
                {.default_value = false,
                 .applies = {"with scale", [](const Settings& settings) { return settings.is_set("scale"); }},
                 .advanced = true}),
        dims_parameter(),
    };
}

Index scaled_length(Index length, double scale) {
    const double scaled = std::floor(static_cast<double>(length) * scale);
    if (scaled < 1 || scaled > longest_axis) {
        throw Refusal(fmt::format("scale={} turns a length of {} into {}; use a scale from {:.6g} to {:.6g}",
                                  scale, length, scaled, 1 / static_cast<double>(length),
                                  longest_axis / static_cast<double>(length)),
                      "scale");
    }
    return static_cast<Index>(scaled);
}

std::vector<AxisResize> resized_axes(const Settings& settings, const Shape& input) {
    const bool by_scale = settings.is_set("scale");
    if (!by_scale && !settings.is_set("size")) {
        throw Refusal("size or scale is needed, as in size=224x224 or scale=0.5", "size");
    }
    const Shape lengths = spatial_lengths(settings, input);
    const Index dims = std::ssize(lengths);
    std::vector<AxisResize> axes;
    for (Index index = 0; index < dims; ++index) {
        AxisResize axis{.inputs = lengths[index],
                        .mode = interpolation(settings),
                        .align_corners = settings.get<bool>("align_corners"),
                        .antialias = settings.get<bool>("antialias")};
        if (by_scale) {
            const double scale = settings.per_axis<Factors>("scale", dims)[index];
            axis.outputs = scaled_length(axis.inputs, scale);
            axis.scale = settings.get<bool>("recompute_scale") ? 0 : scale;
        } else {
            axis.outputs = settings.per_axis<Sizes>("size", dims)[index];
        }
        axes.push_back(axis);
    }
    return axes;
}

Signature resize_output(const Settings& settings, Signature input) {
    std::vector<NewAxis> axes;
    for (const AxisResize& axis : resized_axes(settings, input.shape())) {
        const double ratio = axis.ratio();
        Placement placement = Placement::of_cells(ratio);
        if (axis.align_corners && axis.outputs > 1) {
            placement.first = 0;
        } else if (axis.mode == Interpolation::Nearest) {
            // Shrinking takes the first sample of each cell.
            placement.first = std::min(placement.first, 0.0);
        }
        axes.push_back(
            {axis.outputs, ratio > 0 ? placement : Placement::of_cells(static_cast<double>(axis.inputs))});
    }
    return with_spatial_axes(std::move(input), axes);
}

double resize_flops(const Settings& settings, const Shape& input) {
    auto samples = static_cast<double>(element_count(input));
    double total = 0;
    for (const AxisResize& axis : resized_axes(settings, input)) {
        samples *= static_cast<double>(axis.outputs) / static_cast<double>(axis.inputs);
        total += axis.copies() ? 0 : 2 * samples * axis.nominal_taps();
    }
    return total;
}

}  // namespace

const StepDefinition& resize_step() {
    static const StepDefinition definition{
        .name = "resize",
        .title = "Resize",
        .help = "Interpolates to a new size, as torch.nn.functional.interpolate does",
        .role = StepRole::Geometry,
        .masks = MaskPolicy::Follows,
        .resizes = true,
        .parameters = resize_parameters(),
        .starting_settings = "antialias=true",
        .output = resize_output,
        .flops = resize_flops,
        .traits = [](const Settings& /*settings*/) { return StepTraits{.linear = true}; }};
    return definition;
}

ResizeGeometry resize_geometry(const Settings& settings, const Shape& input, Layout layout) {
    std::vector<AxisResize> axes = resized_axes(settings, input);
    ResizeGeometry geometry;
    geometry.stack(input, std::ssize(axes), layout);
    axes.insert(axes.begin(), geometry.axes.size() - axes.size(), AxisResize{});
    std::ranges::transform(axes, geometry.axes.begin(), axis_taps);
    return geometry;
}

double resize_table_bytes(const Settings& settings, const Shape& input) {
    double bytes = 0;
    for (const AxisResize& axis : resized_axes(settings, input)) {
        bytes += static_cast<double>(axis.outputs) *
                 (sizeof(AxisTaps::Span) + (axis.nominal_taps() + 1) * sizeof(double));
    }
    return bytes;
}

}  // namespace scatterscope
