#pragma once

#include <filesystem>

#include "engine/core/text.h"
#include "engine/features/label_table.h"
#include "engine/features/reduction.h"
#include "engine/io/input.h"

namespace scatterscope {

/// Folders of images, or files, to be turned into a table with a row for each image or page.
struct FeatureRequest {
    std::vector<std::filesystem::path> inputs;
    std::filesystem::path table;  ///< Ends in .csv or .npy.
    Request request;
    InputOptions options;
    Reduction reduction = Reduction::Mean;
    Shard shard;
    double log_floor = default_log_floor;
    LabelOptions labels;

    /// Every file that is read by its own name, so that none is written over.
    [[nodiscard]] std::vector<std::filesystem::path> sources() const {
        std::vector<std::filesystem::path> files = inputs;
        files.insert(files.end(), {options.mask, labels.table});
        return files;
    }
};

/// What messages call the input of one row.
inline const char* input_noun(const std::vector<Step>& steps) {
    return input_noun(transformed_axes(steps));
}

struct FeatureReport {
    Index rows = 0;
    Index columns = 0;
    Index resumed_files = 0;
    std::vector<std::string> skipped;  ///< Each names a file and says why.
    std::vector<std::string> notes;    ///< What else the user should know, such as the files not taken.
    bool worth_resuming = false;       ///< A file was out of reach or too large, so the rows are kept.
    std::string voxel_size;            ///< Of all its volumes, if that is known.
};

/// Writes the table and its description. An image that cannot be read or computed, or whose row is unlike the
/// others, is skipped. If the run is stopped or killed, its finished files are kept, and the same request
/// goes on from them. Refuses another request that would lose them.
FeatureReport extract_features(const FeatureRequest& wanted, const Job& job);

/// Joins every shard of one run, given in any order, into the table that the whole run would have written.
FeatureReport merge_features(const std::vector<std::filesystem::path>& parts,
                             const std::filesystem::path& table, const Job& job);

}  // namespace scatterscope
