#pragma once

#include "engine/features/rows.h"

namespace scatterscope {

/// Rows in memory.
struct GatheredRows {
    TableDescription description;
    std::vector<float> values;  ///< Row by row.
    double ms_per_image = 0;    ///< Of computing, without reading or set-up. Zero for a table.
};

struct GatherOptions {
    bool gaussian = false;  ///< Each image gives way to its Gaussian surrogate.

    /// If there is one, only the `kept` values that it makes of each row are held, and never the features.
    std::function<void(std::span<const double> features, std::span<float> kept)> condense;
    Index kept = 0;
};

/// Refuses if no image gives a row. The request's table is not used.
GatheredRows gather_rows(const FeatureSource& source, const GatherOptions& options, const Job& job);

}  // namespace scatterscope
