#pragma once

#include "engine/steps/step.h"
#include "engine/steps/volume/harmonic_filter.h"

namespace scatterscope {

const StepDefinition& scatter3d_step();

inline constexpr Index most_powers = 8;

/// What the settings of `scatter3d` come to, whatever the volume's size.
///
/// Its moduli are numbered: the input, then U[j,ℓ], then U[j1,j2,ℓ]. Each has a coefficient for each power.
struct HarmonicLayout {
    explicit HarmonicLayout(const Settings& settings);

    [[nodiscard]] HarmonicFilter filter(Index j, Index degree, Index m) const;

    [[nodiscard]] Index modulus(Index j, Index degree) const { return 1 + j * degrees + degree; }
    [[nodiscard]] Index modulus(Index j1, Index j2, Index degree) const {
        return modulus(scales + j1 * scales - j1 * (j1 + 1) / 2 + j2 - j1 - 1, degree);
    }
    [[nodiscard]] bool has_children(Index j) const { return order > 1 && j + 1 < scales; }

    /// How often each degree's filters are applied.
    [[nodiscard]] Index moduli_of_a_degree() const { return order > 1 ? scales * (scales + 1) / 2 : scales; }
    [[nodiscard]] Index path_count() const {
        return (1 + moduli_of_a_degree() * degrees) * std::ssize(powers);
    }
    [[nodiscard]] std::vector<Path> paths() const;

    Index scales;   ///< J + 1
    Index degrees;  ///< L + 1
    double sigma;
    std::vector<double> powers;
    Index order;
    bool smooth_border;  ///< Whether the filters take the periodic component.
};

}  // namespace scatterscope
