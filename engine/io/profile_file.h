#pragma once

#include <filesystem>

#include "engine/io/staged_files.h"
#include "engine/profile/profile.h"

namespace scatterscope {

/// A `scatterscope-profile` document.
void stage_profile(StagedFiles& files, const std::filesystem::path& path, const Profile& profile);

/// Refuses one that is damaged or newer.
Profile read_profile(const std::filesystem::path& path);

}  // namespace scatterscope
