#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/steps/scatter/cascade.h"
#include "engine/steps/scatter/filter_bank.h"

namespace scatterscope {

/// Of scattering, for images and for signals.
constexpr Index most_paths = 1'000'000;

/// The wavelets that a coefficient map has been through, in order.
struct Path {
    std::vector<Wavelet> wavelets;

    // An entry of a covariance has these too.
    std::string_view statistic;  ///< As in "C01".
    std::string_view part;       ///< "re", "im" or nothing.
    bool isotropic = false;      ///< Its orientations then count from the first wavelet's.
    Shape channels;              ///< The one or two that it is of, if channels are described together.

    /// For a volume, of the modulus that is averaged. Each wavelet's `l` is then its degree.
    double power = 0;

    [[nodiscard]] Index order() const { return std::ssize(wavelets); }

    /// As in "S2_j0_l3_j1_l1", "S2_n12_n3", "S2_j0_j2_l1_q0.5" or "C01_c0_c1_j0_l1_j2_l3_re".
    [[nodiscard]] std::string name() const;

    bool operator==(const Path&) const = default;
};

/// The paths of a transform, along which scales only grow. They come in Kymatio's order: S0, S1 by (j1, l1),
/// S2 by (j1, l1, j2, l2), and so on.
struct PathOrder {
    FilterBank bank;
    Index order = 0;

    [[nodiscard]] Index count() const { return first_of_order(order + 1); }
    [[nodiscard]] Cascade cascade(Index oversampling) const;
    [[nodiscard]] std::vector<Path> list() const;

    /// The number of paths with fewer wavelets than this.
    [[nodiscard]] Index first_of_order(Index wavelets) const;

    /// Of the path through the wavelets with these scales and orientations.
    [[nodiscard]] Index index(const Shape& scales, const Shape& orientations) const;

    bool operator==(const PathOrder&) const = default;
};

}  // namespace scatterscope
