#pragma once

#include <string>
#include <vector>

#include "engine/io/decoders/tiff_file.h"
#include "engine/io/input.h"

namespace scatterscope {

/// Which of a TIFF file's pages are channels of one image, and which are slices of one volume, as OME, ImageJ
/// or tifffile describes them.
struct TiffChannels {
    struct Place {
        Index image;
        Index channel;
    };

    /// By the current directory's description. Refuses one that does not fit the file's `pages`.
    TiffChannels(const TiffFile& file, Index pages, const InputOptions& options);

    Index count = 1;
    std::vector<Place> places;  ///< Of each page.
    std::string warning;
    Slices slices{Slices::Kind::Stack};  ///< These two are only for options that read volumes.
    VoxelSize voxels;
};

}  // namespace scatterscope
