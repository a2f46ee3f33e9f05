#include "engine/steps/scatter/scatter_step.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/core/errors.h"
#include "engine/core/text.h"

namespace scatterscope {
namespace {

constexpr double most_scales = 16;
constexpr double most_orientations = 256;
constexpr Index longest_side = power_of_two(24);
constexpr std::array border_names{"reflect", "zero", "periodic"};

std::vector<Parameter> scatter_parameters() {
    using enum Parameter::Kind;
    return {
        declare("J", "Scales J",
                "The number of scales; maps are averaged over 2^J pixels, which must fit in the image",
                {.kind = Integer, .default_value = Index{2}, .minimum = 1, .maximum = most_scales}),
        declare("L", "Angles L", "The number of orientations at each scale",
                {.kind = Integer, .default_value = Index{8}, .minimum = 1, .maximum = most_orientations}),
        declare("order", "Order", "The most wavelets along a path",
                {.kind = Integer, .default_value = Index{2}, .maximum = 3}),
        declare("sigma", "Width σ", "The deviation of the finest wavelets' envelope, in pixels",
                {.kind = Real,
                 .default_value = FilterBank().sigma,
                 .minimum = 0.2,
                 .maximum = 10,
                 .advanced = true}),
        declare("xi", "Frequency ξ", "The frequency of the finest wavelets, in units of pi radians a pixel",
                {.kind = Real,
                 .default_value = FilterBank().xi,
                 .minimum = 0.01,
                 .maximum = 1,
                 .advanced = true}),
        declare("slant", "Slant",
                "The envelope's width across the edges over its length along them; 4/L unless given",
                {.kind = Real, .minimum = 0.01, .maximum = 10, .advanced = true}),
        declare(
            "average", "Average",
            "Over 2^J pixels, which gives maps, or over the whole image, which gives a number for each path",
            {.kind = Choice,
             .default_value = std::string("local"),
             .choices = {"local", "global"},
             .advanced = true}),
        declare("border", "Border", "What lies beyond the image's edges",
                {.kind = Choice,
                 .default_value = std::string("reflect"),
                 .choices = {border_names.begin(), border_names.end()},
                 .advanced = true}),
        declare("oversampling", "Oversampling", "Halves every stride this many times, up to J",
                {.kind = Integer, .default_value = Index{0}, .maximum = most_scales, .advanced = true}),
        declare("pre_pad", "Already padded", "Take the input as already padded",
                {.default_value = false, .advanced = true}),
        declare("tile", "Tiles",
                "Computes a large image in overlapping tiles of about this side, which is quicker and needs "
                "little memory; a map's rms error is under 3e-3 of the image's standard deviation",
                {.kind = ChoiceOrInteger,
                 .default_value = std::string("off"),
                 .minimum = 16,
                 .maximum = longest_side,
                 .choices = {"off", "auto"},
                 .advanced = true}),
    };
}

PathOrder path_order(const Settings& settings) {
    FilterBank bank{settings.get<Index>("J"), settings.get<Index>("L"), settings.get<double>("sigma"),
                    settings.get<double>("xi")};
    bank.slant = settings.is_set("slant") ? settings.get<double>("slant") : bank.slant;
    return {bank, settings.get<Index>("order")};
}

bool is_global(const Settings& settings) {
    return settings.get<std::string>("average") == "global";
}

Border border(const Settings& settings) {
    return value_named<Border>(settings.get<std::string>("border"), border_names).value_or(Border::Reflect);
}

void require_fit(const Settings& settings, const Shape& plane) {
    const Index scales = settings.get<Index>("J");
    const Index cell = power_of_two(scales);
    const Index shortest = std::ranges::min(plane);
    const std::string size = format_shape(plane);
    require_scales_fit(scales, plane);
    if (settings.get<Index>("oversampling") > scales) {
        throw Refusal(fmt::format("oversampling must be from 0 to J, which is {}", scales), "oversampling");
    }
    const bool divisible = plane[0] % cell == 0 && plane[1] % cell == 0;
    if (border(settings) == Border::Periodic) {
        if (!divisible) {
            throw Refusal(
                fmt::format(
                    "a periodic border needs sides that are multiples of 2^J = {}, not {}; resize to {}x{}",
                    cell, size, plane[0] / cell * cell, plane[1] / cell * cell),
                "border");
        }
    } else if (settings.get<bool>("pre_pad") && (!divisible || shortest < 3 * cell)) {
        throw Refusal(
            fmt::format("pre_pad needs sides that are multiples of 2^J = {} and at least {}, not {}", cell,
                        3 * cell, size),
            "pre_pad");
    }
}

ScatterAxis scatter_axis(const Settings& settings, Index length) {
    const Index cell = power_of_two(settings.get<Index>("J"));
    const Index samples_per_cell = power_of_two(settings.get<Index>("oversampling"));
    ScatterAxis axis{.inputs = length, .border = border(settings)};
    const bool periodic = axis.border == Border::Periodic;
    axis.padded = periodic || settings.get<bool>("pre_pad") ? length : (length / cell + 2) * cell;
    axis.given_padding = !periodic && settings.get<bool>("pre_pad") ? cell : 0;
    axis.cut = periodic || is_global(settings) ? 0 : samples_per_cell;
    axis.outputs = is_global(settings) ? 1 : axis.padded / cell * samples_per_cell - 2 * axis.cut;
    return axis;
}

Signature scatter_output(const Settings& settings, Signature input) {
    input.require_images();
    const ScatterGeometry geometry = scatter_geometry(settings, input.shape());
    const Index stride = geometry.output_stride(0);
    for (auto axis = input.axes.end() - 2; const ScatterAxis& along : {geometry.rows, geometry.columns}) {
        const Placement local{static_cast<double>(along.cut * stride - along.padding_before()),
                              static_cast<double>(stride)};
        *axis = is_global(settings) ? axis->averaged() : axis->resampled(along.outputs, local);
        ++axis;
    }
    input.add_paths(geometry.paths.list());
    return input;
}

StepTraits scatter_traits(const Settings& settings) {
    return {.global = is_global(settings),
            .periodic = border(settings) == Border::Periodic,
            .tiled = settings.value("tile") != Value(std::string("off")),
            .path_count = path_order(settings).count(),
            .cascade = path_order(settings)};
}

CascadeWork scatter_work(const Settings& settings, const Shape& input) {
    ScatterGeometry geometry = scatter_geometry(settings, input);
    return {std::move(geometry.cascade),
            {geometry.rows.padded, geometry.columns.padded},
            geometry.output_level,
            is_global(settings)};
}

}  // namespace

const StepDefinition& scatter_step() {
    static const StepDefinition definition{
        .name = "scatter",
        .title = "Scattering",
        .help = "The 2-D wavelet scattering transform, equal to Kymatio's Scattering2D",
        .role = StepRole::Transform,
        .space_axes = 2,
        .masks = MaskPolicy::Honours,
        .parameters = scatter_parameters(),
        .starting_settings = "J=3",
        .output = scatter_output,
        .flops = flops_of_cascade<scatter_work>,
        .traits = scatter_traits,
        .paths = [](const Settings& settings, Index /*count*/) { return path_order(settings).list(); },
        .work = scatter_work};
    return definition;
}

void require_scales_fit(Index scales, const Shape& plane) {
    const Index cell = power_of_two(scales);
    const auto [shortest, longest] = std::ranges::minmax(plane);
    const std::string size = format_shape(plane);
    if (shortest < cell) {
        const Index largest = floor_log2(shortest);
        const std::string lower = largest >= 1 ? fmt::format("use J from 1 to {}, or ", largest) : "";
        throw Refusal(
            fmt::format("J={} is too large for a {} image; {}resize it to at least {} pixels a side", scales,
                        size, lower, cell),
            "J");
    }
    if (longest > longest_side) {
        throw Refusal(fmt::format("a {} image is too large; resize it to at most {} pixels a side", size,
                                  longest_side));
    }
}

ScatterGeometry scatter_geometry(const Settings& settings, const Shape& input, bool masked) {
    const Shape plane(input.end() - 2, input.end());
    require_fit(settings, plane);
    const Average global = masked ? Average::Masked : Average::Global;
    const PathOrder paths = path_order(settings);
    if (paths.count() > most_paths) {
        throw Refusal(fmt::format("J={} and L={} make {} paths, and the most is {}; lower L, J or order",
                                  paths.bank.scales, paths.bank.orientations, paths.count(), most_paths),
                      "L");
    }
    const Index oversampling = settings.get<Index>("oversampling");
    return {.paths = paths,
            .cascade = paths.cascade(oversampling),
            .output_level = paths.bank.scales - oversampling,
            .rows = scatter_axis(settings, plane[0]),
            .columns = scatter_axis(settings, plane[1]),
            .average = is_global(settings) ? global : Average::Local};
}

}  // namespace scatterscope
