#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <vector>

#include "engine/io/input.h"
#include "engine/pipeline/executor.h"

namespace scatterscope {

/// Where a result came from.
struct Provenance {
    std::vector<std::filesystem::path> inputs;
    InputOptions options;
    std::filesystem::path output_gradient;  ///< Empty without a backward pass.
    VoxelSize voxels;                       ///< Of the inputs as they were read, if they are volumes.

    /// Every file that was read, so that none is written over. Those that were not given are empty.
    [[nodiscard]] std::vector<std::filesystem::path> sources() const;
};

/// Adds the keys that say how the inputs were read.
void describe_reading(const InputOptions& options, nlohmann::ordered_json& json);

/// A `scatterscope-array` document.
nlohmann::ordered_json describe_array(const Result& result, const Provenance& provenance);

/// Refuses the results of two inputs if they differ in more than their batch.
void require_stackable(const Shape& later, const std::filesystem::path& later_input, const Shape& earlier,
                       const std::filesystem::path& earlier_input);

/// Refuses targets for `export_array` before any work is spent on them.
void require_array_target(const std::filesystem::path& array, const Provenance& provenance,
                          const std::filesystem::path& indices = {});

/// Writes the array, its description and, given a path, its indices; or none of them.
void export_array(const Result& result, const Provenance& provenance, const std::filesystem::path& array,
                  const Job& job, const std::filesystem::path& indices = {});

/// Writes what `export_array` would for a request that comes in parts or gives frames in order, and holds
/// only one part at a time. The inputs' results are stacked, and their signature is returned, with the
/// warnings.
Signature stream_array(const Request& request, const Provenance& provenance,
                       const std::filesystem::path& array, const Job& job);

}  // namespace scatterscope
