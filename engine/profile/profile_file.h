#pragma once

#include <filesystem>

#include "engine/io/staged_files.h"
#include "engine/profile/run_set.h"

namespace scatterscope {

/// A `scatterscope-profile` document.
void stage_profile(StagedFiles& files, const std::filesystem::path& path, const Profile& profile);

/// Refuses one that is damaged or newer.
Profile read_profile(const std::filesystem::path& path);

/// A Chrome trace of the shown runs' timelines: a process for each run, and a thread for each of its tracks.
/// Refuses if none has a timeline.
void stage_trace(StagedFiles& files, const std::filesystem::path& path, const RunSet& run_set);

}  // namespace scatterscope
