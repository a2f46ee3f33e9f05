#pragma once

#include <string>
#include <vector>

#include "engine/core/installation.h"
#include "engine/core/tensor.h"
#include "engine/steps/signature.h"

namespace scatterscope {

/// What a FITS image says beside its pixels.
struct FitsHeader {
    std::vector<std::string> cards;  ///< Without those about how the pixels are stored.
    Shape lengths;                   ///< As FITS numbers its axes: columns, rows, and then the planes'.
    double white = 1;                ///< What its samples were divided by.
};

/// Images that were made from those of a FITS file, and will lie where they did.
struct FitsResult {
    const Tensor& images;
    const FitsHeader& source;
    bool flipped = true;                  ///< Whether row 0 is the file's last, as it was in the source.
    std::array<Placement, 2> placements;  ///< Of its rows and its columns, on the source's.
    Index first_plane = 0;                ///< Of the source's, if it has only some of them.
    std::vector<std::string> history;
};

}  // namespace scatterscope

/// The FITS module's second entry point. It refuses coordinates that it cannot move with the pixels.
extern "C" void scatterscope_encode_fits(const scatterscope::FitsResult& result, std::string& file);

namespace scatterscope {

inline std::string encode_fits(const FitsResult& result) {
    std::string file;
    load_module<decltype(scatterscope_encode_fits)>(
        "fits", "scatterscope_encode_fits", "use .npy, because the module for FITS did not load")(result,
                                                                                                  file);
    return file;
}

}  // namespace scatterscope
