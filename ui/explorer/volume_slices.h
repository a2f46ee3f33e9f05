#pragma once

#include "ui/explorer/map_set.h"
#include "ui/viewer/sliced_volume.h"

namespace scatterscope::ui {

/// Of the page and the channel that the view shows, at the input's contrast.
SlicedVolume input_slices(const std::shared_ptr<const LoadedImage>& volume, const ViewSettings& view);

/// What the steps made of that channel or, if they scatter it, the modulus of the current path. It is
/// computed, so this belongs on a worker. Its colours are left to the caller.
SlicedVolume made_slices(const MapSet& maps, const Job& job);

/// As in "width 2 voxels (1.4 mm)". `scattered` is the volume that it filters.
QString width_in_words(double voxels, const Signature& scattered);

}  // namespace scatterscope::ui
