#pragma once

#include <filesystem>

#include "engine/io/staged_files.h"
#include "engine/profile/lineup.h"

namespace scatterscope {

/// A Chrome trace, with a track for each run. Its calls are laid end to end, and then its stages.
void stage_trace(StagedFiles& files, const std::filesystem::path& path, const Lineup& lineup);

}  // namespace scatterscope
