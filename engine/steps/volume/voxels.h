#pragma once

#include <string>

#include "engine/steps/signature.h"

namespace scatterscope {

/// A volume's voxels along its depth, its rows and its columns, as in "2.5 × 0.7 × 0.7 mm". Empty if their
/// size is not known.
std::string describe_voxels(const Signature& volume);

/// Refuses voxels whose size is known, and which are not cubes.
void require_cubic_voxels(const Signature& volume);

}  // namespace scatterscope
