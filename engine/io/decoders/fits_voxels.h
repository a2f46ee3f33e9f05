#pragma once

#include "engine/io/decoders/fits_handle.h"
#include "engine/io/input.h"

namespace scatterscope {

/// A FITS image as volumes. Their depth is the first axis past the second that has several planes.
struct Cube {
    /// Of the current unit.
    Cube(fitsfile* file, const Shape& lengths);

    Slices slices{Slices::Kind::Stack, 1};
    VoxelSize voxels;
};

}  // namespace scatterscope
