#pragma once

#include "engine/steps/covariance/moments.h"
#include "engine/steps/step.h"

namespace scatterscope {

const StepDefinition& covariance_step();

/// What the settings of a covariance come to, whatever the image's size.
struct CovarianceLayout {
    explicit CovarianceLayout(const Settings& settings, Index channels = 1);

    [[nodiscard]] Index modulus_count() const { return fields * bank.wavelet_count(); }
    /// How many meet the wavelets of this scale. See moments.h.
    [[nodiscard]] Index signal_count(Index scale) const {
        return fields * (1 + bank.orientations * (scale + 1));
    }
    [[nodiscard]] Index signal_count() const { return fields + modulus_count(); }
    [[nodiscard]] Index product_count() const;

    [[nodiscard]] Index field_entry_count() const;
    [[nodiscard]] Index entry_count() const;
    [[nodiscard]] std::vector<Path> entries() const;

    FilterBank bank;
    bool isotropic;
    bool smooth_border;  ///< Whether it is of the periodic component.
    bool cross;
    Index fields;  ///< The channels that are described together, or 1.
};

/// The arrays behind a `MomentTables`.
struct MomentLists {
    explicit MomentLists(const CovarianceLayout& layout);

    static double estimated_bytes(const CovarianceLayout& layout);

    /// `place` returns where a list lies for whoever will read it.
    template <class Place>
    [[nodiscard]] MomentTables tables(const Place& place) const {
        MomentTables placed = counts;
        placed.by_wavelet = place(by_wavelet);
        placed.powers = place(powers);
        placed.terms = place(terms);
        placed.entry_of = place(entry_of);
        return placed;
    }

    [[nodiscard]] MomentTables on_host() const {
        return tables([](const auto& list) { return list.data(); });
    }

    MomentTables counts;  ///< Without its lists.
    std::vector<WaveletMoments> by_wavelet;
    std::vector<int> powers;
    std::vector<Term> terms;
    std::vector<int> entry_of;
};

}  // namespace scatterscope
