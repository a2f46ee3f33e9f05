#pragma once

#include <string>
#include <vector>

#include "engine/core/shape.h"
#include "engine/io/decoders/tiff_file.h"

namespace scatterscope {

/// Where a TIFF file's pages lie. ImageJ, MetaMorph and tifffile can give a whole stack one directory, with
/// the other pages' pixels straight after the first's.
struct TiffPages {
    struct Stack {
        std::uint64_t directory;
        Index pages;
        Index page_bytes;
        std::uint64_t mask = 0;  ///< The directory of GDAL's internal mask for it, if any.
    };

    /// Leaves out thumbnails and a slide's smaller levels.
    explicit TiffPages(const std::filesystem::path& path);

    std::vector<Stack> stacks;
    Index count = 0;
    std::string warning;
};

}  // namespace scatterscope
