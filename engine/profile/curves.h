#pragma once

#include "engine/profile/run_set.h"

namespace scatterscope {

/// Timed runs that differ only in one swept key, in the order of its values. A repeat starts another.
struct Curve {
    struct Point {
        double x;
        const RunSet::Entry* entry;
        std::size_t column = 0;  ///< In the sweep's `values`.
    };

    std::string label;
    std::vector<Point> points;
};

/// Where one back end overtakes another, interpolated between the two values on either side.
struct Crossing {
    double x;
    double ms;
    double images;  ///< In the batch there.
    std::string winner;
    std::string loser;
};

struct SweepCurves {
    SweepCurves(const RunSet& run_set, const std::string& key);

    std::vector<Curve> curves;
    std::vector<std::string> values;  ///< In order.
    bool numeric;                     ///< If they are not all numbers, x counts through them.
    std::vector<Crossing> crossings;
};

}  // namespace scatterscope
