#pragma once

#include <string>
#include <vector>

#include "engine/core/shape.h"
#include "engine/io/decoders/tiff_file.h"

namespace scatterscope {

/// Which of a TIFF file's pages are channels of one image, as OME, ImageJ or tifffile describes them.
struct TiffChannels {
    struct Place {
        Index image;
        Index channel;
    };

    /// By the current directory's description. Refuses one that does not fit the file's `pages`.
    TiffChannels(const TiffFile& file, Index pages);

    Index count = 1;
    std::vector<Place> places;  ///< Of each page.
    std::string warning;
};

}  // namespace scatterscope
