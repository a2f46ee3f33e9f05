#pragma once

#include <filesystem>
#include <vector>

#include "engine/io/input.h"

namespace scatterscope {

/// Whether a folder has no subfolders, and holds slices that belong together. It looks at only a few headers,
/// so reading may yet refuse it, as for a missing slice.
bool is_dicom_series(const std::filesystem::path& folder);

/// The slices in a folder as pages, in the order of their positions. A refusal calls the folder "it".
Image decode_dicom_series(const std::filesystem::path& folder, const InputOptions& options);

}  // namespace scatterscope

// The DICOM module's entry points for those two.
extern "C" bool scatterscope_share_a_series(const std::vector<std::filesystem::path>& files);
extern "C" void scatterscope_decode_series(const std::vector<std::filesystem::path>& files,
                                           const scatterscope::InputOptions& options,
                                           scatterscope::Image& image);
