#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "engine/core/job.h"

namespace scatterscope {

/// The images under a folder, by their paths from it, in the order of those paths' bytes.
///
/// Hidden files and folders are passed over, and so are files that are images by neither name nor content,
/// and tables of features. A folder that cannot be read is listed as if it were an image, so that it gets
/// reported.
std::vector<std::string> list_images(const std::filesystem::path& folder, const Job& job);

/// The name of the folder that holds a listed file; empty at the top.
std::string label_of(const std::string& file);

}  // namespace scatterscope
