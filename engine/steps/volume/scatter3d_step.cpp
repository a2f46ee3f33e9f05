#include "engine/steps/volume/scatter3d_step.h"

#include <fmt/ranges.h>

#include <numbers>
#include <set>

#include "engine/steps/volume/voxels.h"

namespace scatterscope {
namespace {

/// Keeps offsets within a volume to 32 bits.
constexpr Index most_voxels = power_of_two(30);
constexpr Index most_along_a_side = 16384;

void require_volumes(const Signature& input) {
    if (!input.paths.empty()) {
        throw Refusal("the input must be volumes, BxCxDxHxW, so it cannot follow scattering");
    }
    if (!input.is_volume()) {
        const std::string cause = "the input must be volumes, BxCxDxHxW, not " + format_shape(input.shape());
        throw input.axes[0].length * input.axes[1].length > 1 && !input.is_signal()
            ? Refusal(cause, Remedy{"axes", {"dhw"}, " if its pages are the slices of a volume"})
            : Refusal(cause);
    }
}

void require_harmonics_fit(const HarmonicLayout& layout, const Shape& sides) {
    const Index shortest = std::ranges::min(sides);
    if (const Index needed = power_of_two(layout.scales - 1); shortest < needed) {
        throw Refusal(
            fmt::format("J={} is too large for a {} volume; use J up to {}, or resize it to at least "
                        "{} voxels a side",
                        layout.scales - 1, format_shape(sides), floor_log2(shortest), needed),
            "J");
    }
    const Index longest = std::ranges::max(sides);
    if (element_count(sides) > most_voxels || longest > most_along_a_side) {
        throw Refusal(
            fmt::format("a {} volume is too large; resize it to at most 1024³ voxels, and {} a side",
                        format_shape(sides), most_along_a_side));
    }
    if (const double width = layout.filter(layout.scales - 1, 0, 0).width;
        width > static_cast<double>(longest)) {
        throw Refusal(fmt::format("the coarsest wavelets are {:g} voxels wide, which is more than a {} "
                                  "volume; lower sigma or J",
                                  width, format_shape(sides)),
                      "sigma");
    }
    const std::set distinct(layout.powers.begin(), layout.powers.end());
    if (distinct.size() < layout.powers.size() || std::ssize(distinct) > most_powers) {
        throw Refusal(fmt::format("powers must differ, and there may be {} at most", most_powers), "powers");
    }
}

/// Voxels of no known size are taken as cubes, which an earlier step may have made them on purpose.
void warn_if_stretched(Signature& input) {
    std::array<double, 3> sides{};
    std::ranges::transform(std::span(input.axes).last(3), sides.begin(),
                           [](const Axis& axis) { return axis.placement.spacing; });
    if (!VoxelSize::of(input).known() && std::ranges::max(sides) > 1.1 * std::ranges::min(sides)) {
        input.warnings.push_back(
            fmt::format("the earlier steps stretch each voxel to {:.3g} of the input's, and scatter3d takes "
                        "it as a cube; with dims=3, they can change all three sides alike",
                        fmt::join(sides, " × ")));
    }
}

Signature scatter3d_output(const Settings& settings, Signature input) {
    require_volumes(input);
    require_cubic_voxels(input);
    warn_if_stretched(input);
    const HarmonicLayout layout(settings);
    require_harmonics_fit(layout, input.lengths(Axis::Role::Space));
    for (Axis& axis : std::span(input.axes).last(3)) {
        axis = axis.averaged();
    }
    input.add_paths(layout.paths());
    return input;
}

/// Each filter takes a product, a complex FFT and a square, and each modulus with children one more FFT.
double scatter3d_flops(const Settings& settings, const Shape& input) {
    const HarmonicLayout layout(settings);
    const auto voxels = static_cast<double>(input[2] * input[3] * input[4]);
    const Index filters = layout.moduli_of_a_degree() * layout.degrees * layout.degrees;
    const Index spectra =
        (layout.smooth_border ? 2 : 1) + (layout.order > 1 ? (layout.scales - 1) * layout.degrees : 0);
    const double each = static_cast<double>(filters + spectra) * 5 * std::log2(voxels) +
                        static_cast<double>(6 * filters + 2 * layout.path_count());
    return each * static_cast<double>(element_count(input));
}

double factorial(Index number) {
    return std::tgamma(static_cast<double>(number + 1));
}

/// 1 · 3 · … · `odd`
double odd_factorial(Index odd) {
    return factorial(odd + 1) / factorial((odd + 1) / 2) / static_cast<double>(power_of_two((odd + 1) / 2));
}

}  // namespace

const StepDefinition& scatter3d_step() {
    using enum Parameter::Kind;
    static const StepDefinition definition{
        .name = "scatter3d",
        .title = "Scattering",
        .help = "The solid harmonic scattering of each whole volume, as in Kymatio's HarmonicScattering3D",
        .role = StepRole::Transform,
        .space_axes = 3,
        .parameters =
            {declare("J", "Scales J", "The coarsest scale, counted from 0; 2^J voxels must fit in each side",
                     {.kind = Integer, .default_value = Index{2}, .minimum = 0, .maximum = 10}),
             declare("L", "Degrees L", "The highest degree of the spherical harmonics, counted from 0",
                     {.kind = Integer, .default_value = Index{3}, .minimum = 0, .maximum = 12}),
             declare("sigma", "Finest width", "The width of the finest wavelets' Gaussian, in voxels",
                     {.kind = Real, .default_value = 1.0, .minimum = 0.1, .maximum = 100, .advanced = true}),
             declare("powers", "Powers", "The powers of each modulus that are averaged",
                     {.kind = Numbers, .default_value = Factors{0.5, 1, 2}, .minimum = 0.001, .maximum = 8}),
             declare("order", "Order", "The most wavelets along a path",
                     {.kind = Integer, .default_value = Index{2}, .minimum = 1, .maximum = 2}),
             declare("border", "Border",
                     "Smooth away the jumps between opposite faces, or take the volume as periodic",
                     {.kind = Choice,
                      .default_value = std::string("smooth"),
                      .choices = {"smooth", "periodic"}})},
        .output = scatter3d_output,
        .flops = scatter3d_flops,
        .traits =
            [](const Settings& settings) {
                const HarmonicLayout layout(settings);
                return StepTraits{.global = true,
                                  .periodic = !layout.smooth_border,
                                  .scatters_volumes = true,
                                  .path_count = layout.path_count()};
            },
        .paths = [](const Settings& settings, Index /*count*/) { return HarmonicLayout(settings).paths(); }};
    return definition;
}

HarmonicLayout::HarmonicLayout(const Settings& settings)
    : scales(settings.get<Index>("J") + 1),
      degrees(settings.get<Index>("L") + 1),
      sigma(settings.get<double>("sigma")),
      powers(settings.get<Factors>("powers")),
      order(settings.get<Index>("order")),
      smooth_border(settings.get<std::string>("border") == "smooth") {}

HarmonicFilter HarmonicLayout::filter(Index j, Index degree, Index m) const {
    using std::numbers::pi;
    const auto l = static_cast<double>(degree);
    const Index turns = std::abs(m);
    const double of_degree = degree % 2 == 0 ? 2 * pi * std::sqrt(l + 0.5) * odd_factorial(degree + 1)
                                             : std::pow(2, (l + 3) / 2) * std::sqrt(pi * (2 * l + 1)) *
                                                   factorial((degree + 1) / 2);
    const double orthonormal = std::sqrt((2 * l + 1) / (m == 0 ? 4 * pi : 2 * pi) *
                                         factorial(degree - turns) / factorial(degree + turns));
    return {sigma * static_cast<double>(power_of_two(j)), static_cast<int>(degree), static_cast<int>(m),
            degree == 0 ? 1 : std::pow(2 * pi, 1.5) / of_degree * orthonormal * odd_factorial(2 * turns - 1)};
}

std::vector<Path> HarmonicLayout::paths() const {
    std::vector<Path> all;
    const auto add = [&](const Shape& chosen, Index degree_count) {
        for (Index degree = 0; degree < degree_count; ++degree) {
            for (const double power : powers) {
                Path& path = all.emplace_back(Path{.power = power});
                for (const Index j : chosen) {
                    path.wavelets.push_back({.j = j, .l = degree});
                }
            }
        }
    };
    add({}, 1);
    for (Index j = 0; j < scales; ++j) {
        add({j}, degrees);
    }
    for (Index j1 = 0; has_children(j1); ++j1) {
        for (Index j2 = j1 + 1; j2 < scales; ++j2) {
            add({j1, j2}, degrees);
        }
    }
    return all;
}

}  // namespace scatterscope
