#include "engine/steps/spatial_axes.h"

#include "engine/core/errors.h"

namespace scatterscope {

Parameter dims_parameter() {
    return {.key = "dims",
            .label = "Dimensions",
            .help = "How many of the last axes to act on; 3 is for volumes",
            .kind = Parameter::Kind::Integer,
            .default_value = Index{2},
            .minimum = 1,
            .maximum = 3,
            .advanced = true};
}

Shape spatial_lengths(const Settings& settings, const Shape& input) {
    const Index dims = settings.get<Index>("dims");
    if (std::ssize(input) < dims + 2) {
        throw Refusal("dims=3 needs a volume, BxCxDxHxW; use dims=1 or dims=2 on images", "dims");
    }
    return {input.end() - dims, input.end()};
}

Signature with_spatial_axes(Signature input, const std::vector<NewAxis>& axes) {
    auto changed = input.axes.end() - std::ssize(axes);
    if (changed->role == Axis::Role::Path) {
        throw Refusal("dims=3 would mix scattering paths; use dims=1 or dims=2 after scatter", "dims");
    }
    for (const auto& [length, placement] : axes) {
        *changed = changed->resampled(length, placement);
        ++changed;
    }
    return input;
}

}  // namespace scatterscope
