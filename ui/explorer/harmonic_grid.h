#pragma once

#include <functional>

#include "engine/steps/step.h"
#include "ui/viewer/heat_map.h"

namespace scatterscope::ui {

/// Of the steps' `scatter3d`. Empty if they have none.
std::vector<Path> harmonic_paths(const std::vector<Step>& steps);

/// As in "j1" or "j0→j2".
QString scales_in_words(const Path& path);

/// Of the paths that are `shown`, with a row for each scale or pair of scales, and a column for each degree
/// and power. There is a value for every path, and a cell's id is its path's position.
Grid harmonic_grid(const std::vector<Path>& paths, const std::vector<double>& values,
                   const std::function<bool(const Path&)>& shown);

}  // namespace scatterscope::ui
