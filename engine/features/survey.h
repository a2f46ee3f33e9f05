#pragma once

#include <optional>

#include "engine/features/features.h"

namespace scatterscope {

/// The shape that a table's rows must have, and a file that gives it.
struct UsualRow {
    RowShape shape{};
    std::string file;                   ///< Empty if a model asks for the shape.
    std::optional<double> sample_rate;  ///< Of signals, where it may be 0.
    std::vector<std::string> channel_names;
    std::optional<VoxelSize> voxels;  ///< Of volumes, where it may be unknown.

    /// Why another file's rows cannot stand beside it, and what would let them. Nothing if they can.
    [[nodiscard]] std::optional<Refusal> mismatch(const RowShape& other_shape,
                                                  const std::string& other_file) const;
};

struct Survey {
    std::optional<UsualRow> usual;  ///< Nothing if no image could be read.
    Index least_rows = 0;           ///< A file that was not read counts as one.
    std::array<Index, 2> size{};    ///< The median of the images' rows and columns. A signal has one row.
};

/// Reads a few images from all over a folder, before hours are spent on it. Refuses steps that fit none of
/// them, and images of which many give unlike rows.
Survey survey(const FeatureRequest& wanted, const Listing& listing, const Job& job);

}  // namespace scatterscope
