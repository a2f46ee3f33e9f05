#pragma once

#include <dcmtk/dcmdata/dctk.h>

#include <string>
#include <vector>

#include "engine/io/decoders/raster.h"

namespace scatterscope {

enum class DicomCoding : std::uint8_t { Plain, RunLengths, Jpeg, Jpeg2000 };

/// Each compressed frame, with its fragments joined. Refuses frames whose own headers give another number,
/// size, depth or colour model than the file's, since the decoders would trust one or the other.
std::vector<std::string> compressed_frames(DcmDataset& data, DicomCoding coding,
                                           const Raster::Size& declared);

}  // namespace scatterscope
