#include "engine/steps/signature.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "engine/core/errors.h"

namespace scatterscope {

Signature::Signature(const Shape& shape) {
    for (const Index length : shape) {
        axes.push_back(axes.size() < 2 ? Axis{axes.empty() ? Axis::Role::Batch : Axis::Role::Channel, length}
                                       : Axis{Axis::Role::Space, length, {}, "px"});
    }
}

Shape Signature::shape() const {
    Shape all(axes.size());
    std::ranges::transform(axes, all.begin(), &Axis::length);
    return all;
}

Shape Signature::lengths(Axis::Role role) const {
    Shape found;
    for (const Axis& axis : axes) {
        found.insert(found.end(), axis.role == role ? 1 : 0, axis.length);
    }
    return found;
}

Index Signature::planes_per_channel() const {
    return leading_count(lengths(Axis::Role::Space), 2) * element_count(lengths(Axis::Role::Path));
}

void Signature::require_images() const {
    if (!paths.empty() || lengths(Axis::Role::Space).size() != 2) {
        throw Refusal(fmt::format("the input must be images, BxCxHxW, not {}{}", format_shape(shape()),
                                  paths.empty() ? "" : ", so it cannot follow scattering"));
    }
}

void Signature::add_paths(std::vector<Path> made) {
    paths = std::move(made);
    axes.insert(axes.begin() + 2, {Axis::Role::Path, std::ssize(paths)});
}

void Signature::warn_of_means() {
    if (!filled_file.empty()) {
        warnings.push_back(fmt::format("'{}' has holes that were filled, and means over them are biased; {}",
                                       std::exchange(filled_file, {}),
                                       Remedy{"non_finite", {"mask"}}.text()));
    }
}

}  // namespace scatterscope
