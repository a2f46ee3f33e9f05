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
    };

    /// Leaves out thumbnails, masks and a slide's smaller levels.
    explicit TiffPages(const TiffFile& file);

    std::vector<Stack> stacks;
    Index count = 0;
    std::string warning;
};

}  // namespace scatterscope
