#pragma once

#include <span>

#include "engine/steps/covariance/moments.h"
#include "engine/steps/step.h"

namespace scatterscope {

const StepDefinition& covariance_step();

/// What the settings of a covariance come to, whatever the image's size.
struct CovarianceLayout {
    explicit CovarianceLayout(const Settings& settings);

    [[nodiscard]] Index product_count() const;
    [[nodiscard]] Index entry_count() const;
    [[nodiscard]] std::vector<Path> entries() const;

    FilterBank bank;
    bool isotropic;
    bool smooth_border;  ///< Whether it is of the periodic component.
};

/// The arrays behind a `MomentTables`.
struct MomentLists {
    explicit MomentLists(const CovarianceLayout& layout);

    static double estimated_bytes(const CovarianceLayout& layout);

    /// `place` returns where a list lies for whoever will read it.
    template <class Place>
    [[nodiscard]] MomentTables tables(const Place& place) const {
        return {wavelets,
                static_cast<int>(products.size()),
                static_cast<int>(terms.size()) / terms_per_entry,
                terms_per_entry,
                place(products),
                place(terms),
                place(entry_of),
                place(uses),
                place(use_starts)};
    }

    [[nodiscard]] MomentTables on_host() const {
        return tables([](const auto& list) { return list.data(); });
    }

    int wavelets;
    int terms_per_entry;
    std::vector<Product> products;
    std::vector<int> terms;
    std::vector<int> entry_of;
    std::vector<ProductUse> uses;
    std::vector<int> use_starts;
};

/// Puts a plane's mean and standard deviation among its moments.
template <class T>
void measure_spread(std::span<const T> plane, const MomentTables& tables, double* moments) {
    // Counting from the first pixel makes the deviation of a constant plane exactly zero.
    double sum = 0;
    double squares = 0;
    for (const T value : plane) {
        const double offset = static_cast<double>(value) - plane.front();
        sum += offset;
        squares += offset * offset;
    }
    const auto count = static_cast<double>(plane.size());
    moments[tables.mean()] = plane.front() + sum / count;
    moments[tables.deviation()] = std::sqrt((squares - sum * sum / count) / (count - 1));
}

}  // namespace scatterscope
