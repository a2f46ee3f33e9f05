#include "engine/steps/volume/voxels.h"

#include <span>

namespace scatterscope {

std::string describe_voxels(const Signature& volume) {
    if (!volume.is_volume() || volume.columns().unit == "px") {
        return {};
    }
    const auto axes = std::span(volume.axes).last(3);
    return fmt::format("{:.4g} × {:.4g} × {:.4g} {}", axes[0].placement.spacing, axes[1].placement.spacing,
                       axes[2].placement.spacing, axes[2].unit);
}

void require_cubic_voxels(const Signature& volume) {
    const auto spacing = [](const Axis& axis) { return axis.placement.spacing; };
    const auto [least, most] = std::ranges::minmax(std::span(volume.axes).last(3), {}, spacing);
    if (const std::string sides = describe_voxels(volume);
        !sides.empty() && spacing(most) > 1.01 * spacing(least)) {
        throw Refusal("the wavelets need cubic voxels, and these are " + sides);
    }
}

}  // namespace scatterscope
