#pragma once

#include <filesystem>

#include "engine/system/memory.h"

namespace scatterscope::os {

/// The tightest limits of the process's control groups and their parents, as Docker and Slurm set them.
/// Each is infinite if there is none.
struct GroupLimits {
    /// Reads versions 1 and 2 from `proc` and `sys` under `root`.
    static GroupLimits read(const std::filesystem::path& root = "/");

    double memory_bytes;
    double cores;  ///< The CPU quota, which need not be whole.
};

}  // namespace scatterscope::os
