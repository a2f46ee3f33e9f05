#pragma once

#include "engine/analysis/motion.h"
#include "ui/explorer/map_set.h"

namespace scatterscope::ui {

/// One channel of a baseline, A, beside the same of the current result, B, which may have been moved.
struct Comparison {
    /// It computes, so it belongs on a worker.
    Comparison(const MapSet& baseline, const MapSet& current, const Motion& motion, const Job& job);

    /// What was scattered, and the current map. Each is A, B and then B − A, which is empty if their sizes
    /// differ.
    std::array<Exhibit, 3> inputs;
    std::array<Exhibit, 3> maps;

    QString sides;    ///< What A and B are.
    QString verdict;  ///< How far the pixels and the coefficients are apart.
};

}  // namespace scatterscope::ui
