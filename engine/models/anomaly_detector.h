#pragma once

#include "engine/study/statistics.h"

namespace scatterscope {

using Halves = std::array<std::vector<Index>, 2>;

/// The first rows and the last. Neighbouring patches overlap, so they must not be dealt out in turn.
Halves unbroken_halves(Index rows);

/// How far a row lies from some others: along their principal components, and away from all of those. The two
/// parts count alike, since in a plain Mahalanobis distance the many faint directions would drown the few
/// strong ones.
struct AnomalyDetector {
    AnomalyDetector() = default;

    /// Each of the two `halves` is measured from the other, to find how far new rows of the same kind lie.
    /// The limit is `margin` times that.
    AnomalyDetector(const DataSet& data, const Halves& halves, double margin, int threads, const Job& job);

    /// The same on the features' logarithms, which show what has faded as the plain features show what has
    /// grown.
    static AnomalyDetector of_logarithms(DataSet data, const Halves& halves, double margin, int threads,
                                         const Job& job);

    /// Over 1 for a row that is unlike the rest.
    [[nodiscard]] double score(std::span<const double> features) const;

    std::vector<double> floors;  ///< If it takes ln(|x| + floor) of each feature first.
    Scaling scaling;
    std::vector<double> directions;  ///< One after another.
    std::vector<double> variances;   ///< Along each, and then that of the rest.
    double limit = 1;                ///< The distance whose score is 1.
};

}  // namespace scatterscope
