#pragma once

#include <dcmtk/dcmdata/dctk.h>

#include <string>
#include <vector>

#include "engine/io/decoders/raster.h"

namespace scatterscope {

/// Registers DCMTK's codecs and silences its log, once. It comes before any file is loaded.
void start_dcmtk();

/// Leaves plain pixels in `data`, except that it returns the frames of JPEG 2000, which DCMTK cannot decode.
/// Refuses frames whose own headers give another number, size, depth or colour model than the file's, since
/// the decoders would trust one or the other.
std::vector<std::string> decompress(DcmDataset& data, const Raster::Size& declared);

}  // namespace scatterscope
