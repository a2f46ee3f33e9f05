#pragma once

#include <algorithm>
#include <cmath>
#include <tuple>

#include "engine/steps/scatter/paths.h"

namespace scatterscope::ui {

/// The path of a volume that is in view, in terms that outlast a change of the settings.
struct HarmonicChoice {
    static constexpr Index none = -1;

    /// It must have a wavelet.
    static HarmonicChoice of(const Path& path) {
        return {path.wavelets.front().j, path.order() > 1 ? path.wavelets.back().j : none,
                path.wavelets.front().l, path.power};
    }

    /// The position of the nearest of some paths of `scatter3d`, which is never of order 0.
    [[nodiscard]] Index among(const std::vector<Path>& paths) const {
        const auto distance = [this](const Path& path) {
            const HarmonicChoice own = path.order() > 0 ? of(path) : *this;
            return std::tuple(path.order() == 0, std::abs(own.scale - scale),
                              (own.second_scale == none) != (second_scale == none),
                              std::abs(own.second_scale - second_scale), std::abs(own.degree - degree),
                              std::abs(own.power - power));
        };
        return std::ranges::min_element(paths, {}, distance) - paths.begin();
    }

    Index scale = 1;
    Index second_scale = none;
    Index degree = 1;
    double power = 1;

    bool operator==(const HarmonicChoice&) const = default;
};

}  // namespace scatterscope::ui
